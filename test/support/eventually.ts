import { setTimeout as sleep } from 'node:timers/promises';

/** The first truthy result of `check`. `what` names what was waited for, and may be a function. */
export async function eventually(check, what, limitMs = 45_000) {
  const deadline = performance.now() + limitMs;
  for (;;) {
    const result = await check();
    if (result) return result;
    if (performance.now() > deadline)
      throw new Error(`Gave up waiting for ${typeof what === 'function' ? await what() : what}`);
    await sleep(25);
  }
}
