import { CaoError } from '../errors.ts';
import { stoppingGit } from '../git/run.ts';

const LONGEST_TIMER_MS = 2 ** 31 - 1;
const LEAST_TO_SAVE_MS = 10_000;

const cancelled = (): CaoError =>
  new CaoError('interrupted', 'The run was stopped by a signal. Its work so far is kept.', { exitCode: 130 });

/**
 * Runs `work` with a signal that aborts when the time is up or `outer` does, and that also stops its git commands.
 * The signal's reason is the error to report.
 */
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
    return await stoppingGit(controller.signal, () => work(controller.signal));
  } finally {
    clearTimeout(timer);
    outer.removeEventListener('abort', cancel);
  }
}

/** Work is saved also after a timeout or a Ctrl-C, so that gets the task's time afresh and heeds no signal. */
export function limitedSave<T>(taskLimitMs: number, save: () => Promise<T>): Promise<T> {
  const limitMs = taskLimitMs && Math.max(taskLimitMs, LEAST_TO_SAVE_MS);
  const late = `git had not saved the work after ${limitMs / 1000} s. The changed files are still in the task's checkout.`;
  return limited(limitMs, new AbortController().signal, (signal) =>
    save().catch((error: unknown) => Promise.reject(signal.aborted ? new CaoError('timeout', late) : error)),
  );
}
