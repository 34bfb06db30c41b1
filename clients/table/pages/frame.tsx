/** What every page has: the bar at the top, with the language and the theme. */

import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { Die } from "../kit/dice.tsx";
import { Icon } from "../kit/icons.tsx";
import { Signal, useSignal } from "../signal.ts";
import { keep, kept } from "../storage.ts";
import { language, say, setLanguage } from "../words.ts";

const system = matchMedia("(prefers-color-scheme: dark)");
const dark = new Signal(false);

function applyTheme(): void {
  dark.set((kept("theme") ?? (system.matches ? "dark" : "light")) === "dark");
  document.documentElement.dataset.theme = dark.value ? "dark" : "light";
}
system.addEventListener("change", applyTheme);
applyTheme();

export function TopBar({ title, children }: { title?: string; children?: ComponentChildren }) {
  const isDark = useSignal(dark);
  const other = language.value === "fr" ? "en" : "fr";
  useEffect(() => void (document.title = title ? `${title} · Arbitre` : "Arbitre"), [title]);
  return (
    <header class="top felt">
      <a class="brand" href="#/" title={say("All tables", "Toutes les tables")}>
        <span aria-hidden="true">
          <Die face={5} role="wild" />
        </span>
        <span class={children ? "unseen" : undefined}>Arbitre</span>
      </a>
      {children}
      <div class="settings">
        <button class="quiet small" lang={other} title={say("Français", "English")} onClick={() => setLanguage(other)}>
          {other.toUpperCase()}
        </button>
        <button
          class="quiet small"
          aria-label={isDark ? say("Light theme", "Thème clair") : say("Dark theme", "Thème sombre")}
          onClick={() => {
            keep("theme", isDark ? "light" : "dark");
            applyTheme();
          }}
        >
          <Icon name={isDark ? "sun" : "moon"} />
        </button>
      </div>
    </header>
  );
}

/** A page with one thing to say. */
export function Interlude({ title, error, children }: { title: string; error?: string; children?: ComponentChildren }) {
  return (
    <>
      <TopBar />
      <main class="interlude stack">
        <h1>{title}</h1>
        {error && (
          <p class="refusal" role="alert">
            {error}
          </p>
        )}
        {children}
        {error && <a href="#/">{say("Back to the start", "Retour à l'accueil")}</a>}
      </main>
    </>
  );
}
