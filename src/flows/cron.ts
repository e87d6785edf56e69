import { Cron } from 'croner';
import { messageOf } from '../errors.ts';

/** The first time after this one, in local time. Both are milliseconds since the epoch. */
export const nextTime = (schedule: string, after: number): number | undefined =>
  new Cron(schedule).nextRun(new Date(after))?.getTime();

/** The newest time that has come since `after`. It is the same for every server that asks, however many were missed. */
export function dueTime(schedule: string, after: number, now: number): number | undefined {
  const cron = new Cron(schedule);
  let due: Date | undefined;
  for (let next = cron.nextRun(new Date(after)); next && next.getTime() <= now; next = cron.nextRun(next)) {
    if (due && next <= due) break;
    due = next;
  }
  return due?.getTime();
}

export function scheduleProblem(schedule: string): string | undefined {
  const next = 'Use five cron fields, such as "0 9 * * 1-5".';
  if (!/^[\w*,/#-]+(\s+[\w*,/#-]+){4}$/.test(schedule.trim())) return `is not a cron schedule. ${next}`;
  try {
    return nextTime(schedule, Date.now()) === undefined ? 'never comes. Check its day and month.' : undefined;
  } catch (error) {
    return `is not a cron schedule (${messageOf(error).replace(/^CronPattern: /, '')}). ${next}`;
  }
}
