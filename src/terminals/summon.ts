import { isOpen, type Task, type TerminalState } from '../status/state.ts';
import { isDone } from '../status/tasks.ts';
import { isAlive } from '../system/processes.ts';
import { MARKER, selfCommand, unmarkedEnv } from '../system/self.ts';
import { startDetached } from '../system/spawn.ts';
import { useStandby } from './standby.ts';
import type { Terminal } from './terminal.ts';

export const isAwaited = ({ waiter }: Task): boolean => waiter !== null && isAlive(waiter);

/** The tasks that are done, with nobody there to take their results. */
export const dueTasks = (state: TerminalState): Task[] =>
  state.tasks.filter((task) => isDone(state, task) && !isAwaited(task));

/** One that died with no turn open may still have owed a notice. */
export function needsCourier(state: TerminalState): boolean {
  const { courier, shutDown, turns } = state;
  if (courier && isAlive(courier)) return false;
  return (courier !== null && !shutDown) || turns.some(isOpen) || dueTasks(state).length > 0;
}

/** Starts a courier if there is work and none is alive. If two processes do so at once, one courier loses and exits. */
export function summonCourier(terminal: Terminal): boolean {
  if (!needsCourier(terminal.journal.state)) return false;
  if (useStandby(terminal.root, terminal.launch.id)) return true;
  const command = [...selfCommand(), 'courier', terminal.root, terminal.launch.id] as const;
  // Started inside a terminal it must be no child of ours, or that terminal's shutdown would end it.
  startDetached(process.env[MARKER] ? ['/bin/sh', '-c', '"$@" &', 'sh', ...command] : [...command], unmarkedEnv());
  return true;
}
