import { useEffect, useState } from "preact/hooks";
import { say } from "../words.ts";
import { Icon } from "./icons.tsx";

/** A page on plain http has no `navigator.clipboard`. */
async function copy(text: string, button: HTMLElement): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const area = Object.assign(document.createElement("textarea"), {
      value: text,
      readOnly: true,
      className: "unseen",
    });
    // Beside the button, since nothing outside an open dialog can be selected.
    button.after(area);
    area.select();
    const copied = document.execCommand("copy");
    area.remove();
    button.focus();
    return copied;
  }
}

export function Copy({ text, children, class: look }: { text: string; children: string; class?: string }) {
  const [copied, setCopied] = useState<boolean>();
  useEffect(() => {
    const timer = setTimeout(() => setCopied(undefined), 2500);
    return () => clearTimeout(timer);
  }, [copied]);
  const outcome = copied ? say("Copied", "Copié") : say("The browser would not copy", "Le navigateur refuse de copier");
  return (
    <button
      type="button"
      class={look}
      onClick={async ({ currentTarget }) => setCopied(await copy(text, currentTarget))}
    >
      <Icon name={copied ? "check" : "copy"} />
      <span aria-live="polite">{copied === undefined ? children : outcome}</span>
    </button>
  );
}

/** Text to take away, selected whole at a touch. */
export function Takeaway({ label, text, rows = 3 }: { label: string; text: string; rows?: number }) {
  return (
    <textarea
      class="takeaway"
      aria-label={label}
      readOnly
      rows={rows}
      value={text}
      onFocus={({ currentTarget }) => currentTarget.select()}
    />
  );
}
