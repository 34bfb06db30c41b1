import { useEffect, useState } from "preact/hooks";
import { language } from "../words.ts";

export interface Fetched<T> {
  /** The last answer. It stays while the next is on its way, and goes if that one fails. */
  value?: T;
  error?: Error;
  loading: boolean;
}

/**
 * Read something, again whenever `inputs` (compared as JSON) or the language change. Return nothing from `load` to
 * ask nothing. Give a `delay` in milliseconds for what follows typing, such as odds.
 */
export function useFetched<T>(
  load: (signal: AbortSignal) => Promise<T> | undefined | false,
  inputs: unknown[],
  delay = 0,
): Fetched<T> {
  const asked = JSON.stringify([language.value, inputs]);
  const [answer, setAnswer] = useState<{ value?: T; error?: Error; to?: string }>({});
  useEffect(() => {
    const stopper = new AbortController();
    const timer = setTimeout(async () => {
      try {
        const value = await (load(stopper.signal) || undefined);
        if (!stopper.signal.aborted) setAnswer({ value, to: asked });
      } catch (error) {
        if (!stopper.signal.aborted) setAnswer({ error: error as Error, to: asked });
      }
    }, delay);
    return () => {
      clearTimeout(timer);
      stopper.abort();
    };
  }, [asked]);
  return { value: answer.value, error: answer.error, loading: answer.to !== asked };
}
