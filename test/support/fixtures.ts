import { onTestFinished } from 'vitest';
import { Sandbox } from './sandbox.ts';

/** A sandbox that lasts as long as the running test. */
export function sandbox(options) {
  const box = new Sandbox(options);
  onTestFinished(() => box.dispose());
  return box;
}

/** A sandbox with a demo terminal named "dev". */
export async function withDemo(...flags) {
  const box = sandbox();
  box.id = await box.ok('launch', '--provider', 'demo', '--name', 'dev', '--auto-approve', ...flags);
  return box;
}
