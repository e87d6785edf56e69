import { CaoError } from '../errors.ts';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const cancelled = (): CaoError =>
  new CaoError('interrupted', 'The run was stopped by a signal. Its work so far is kept.', { exitCode: 130 });

/** Runs `work` with a signal that aborts when the time is up or `outer` does. Its reason is the error to report. */
export async function limited<T>(
  limitMs: number,
  outer: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const cancel = (): void => controller.abort(cancelled());
  const expire = (): void =>
    controller.abort(
      new CaoError('timeout', `The task was not done after ${limitMs / 1000} s. Raise its timeout if it needs longer.`),
    );
  const timer = limitMs > 0 && limitMs <= LONGEST_TIMER_MS ? setTimeout(expire, limitMs) : undefined;
  outer.addEventListener('abort', cancel);
  if (outer.aborted) cancel();
  try {
    return await work(controller.signal);
  } finally {
    clearTimeout(timer);
    outer.removeEventListener('abort', cancel);
  }
}
