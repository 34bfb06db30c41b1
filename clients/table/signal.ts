import { useLayoutEffect, useState } from "preact/hooks";

/** A value that lives outside any component. */
export class Signal<T> {
  readonly listeners = new Set<() => void>();

  constructor(public value: T) {}

  set(value: T): void {
    this.value = value;
    for (const listener of [...this.listeners]) listener();
  }
}

/** Its value, and a new render whenever it is set. */
export function useSignal<T>(signal: Signal<T>): T {
  const [, render] = useState({});
  const seen = signal.value;
  useLayoutEffect(() => {
    const listener = () => render({});
    signal.listeners.add(listener);
    if (signal.value !== seen) listener();
    return () => void signal.listeners.delete(listener);
  }, [signal]);
  return seen;
}
