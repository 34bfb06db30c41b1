export type Language = "en" | "fr";
export type Say = (en: string, fr: string) => string;

/** Any language tag will do. The default is the browser's, and all but French get English. */
export function languageOf(tag: string | undefined = globalThis.navigator?.language): Language {
  return /^fr\b/i.test(tag ?? "") ? "fr" : "en";
}

export function speaking(tag?: string): Say {
  return languageOf(tag) === "fr" ? (_, fr) => fr : (en) => en;
}

/** Without what a chat or a mail client leaves around a pasted line, or puts inside it when it wraps. */
export function unpasted(text: string): string {
  return text.replace(/[\s\u00ad\u200b-\u200d\u2060\ufeff]/g, "").replace(/^["'`<«“(]+|["'`>»”).,;]+$/g, "");
}
