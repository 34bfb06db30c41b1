/** Web Storage, which may be full or forbidden: the page then remembers until it is closed. */

type Place = "localStorage" | "sessionStorage";

const unsaved = new Map<string, string>();

export function kept(name: string, place: Place = "localStorage"): string | undefined {
  try {
    return unsaved.get(name) ?? window[place].getItem(`arbitre.page.${name}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function keep(name: string, value: string, place: Place = "localStorage"): void {
  try {
    window[place].setItem(`arbitre.page.${name}`, value);
    unsaved.delete(name);
  } catch {
    unsaved.set(name, value);
  }
}

export function isSaved(name: string): boolean {
  return !unsaved.has(name);
}
