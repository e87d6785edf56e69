import { isOpen } from '../status/state.ts';
import { isAlive, startDetached } from '../system/processes.ts';
import { selfCommand, unmarkedEnv } from '../system/self.ts';
import type { Terminal } from './terminal.ts';

/** Starts a courier if a turn is open and none is alive. If two processes do so at once, one courier loses and exits. */
export function summonCourier(terminal: Terminal): boolean {
  const { turns, courier } = terminal.journal.state;
  if (!turns.some(isOpen) || (courier && isAlive(courier))) return false;
  startDetached([...selfCommand(), 'courier', terminal.root, terminal.launch.id], unmarkedEnv());
  return true;
}
