import { readFileSync } from 'node:fs';
import { messageOf } from '../errors.ts';
import { stateRoot } from '../store/root.ts';
import { TerminalStore } from '../store/terminal-store.ts';
import { MARKER } from '../system/self.ts';
import { recordHook } from '../terminals/hook.ts';

function record([provider = '', event = '']: string[]): void {
  const id = process.env[MARKER];
  const terminal = id ? TerminalStore.open(stateRoot(), id) : undefined;
  if (!terminal) return;
  try {
    recordHook(terminal, provider, event, readFileSync(0, 'utf8'));
  } catch (error) {
    terminal.log(`hook ${provider} ${event}: ${messageOf(error)}`);
  }
}

/** Always 0, and nothing on stdout: an agent would act on either. */
export function hook(args: string[]): number {
  try {
    record(args);
  } catch (error) {
    process.stderr.write(`cao hook: ${messageOf(error)}\n`);
  }
  return 0;
}
