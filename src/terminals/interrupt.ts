import { CaoError } from '../errors.ts';
import { isSettled } from '../status/screen.ts';
import { isOpen, isTyped, type Turn } from '../status/state.ts';
import { until } from '../system/poll.ts';
import { clearBox, pressInterrupt } from './keyboard.ts';
import { observe } from './observe.ts';
import { withdraw } from './send.ts';
import { summonCourier } from './summon.ts';
import { current, type Terminal } from './terminal.ts';

const STOP_LIMIT_MS = 20_000;
const RESTORE_LIMIT_MS = 300;

const wouldNotStop = ({ launch }: Terminal): CaoError =>
  new CaoError(
    'timeout',
    `The agent has not stopped. Look at it with \`cao attach ${launch.id}\`, or end it with \`cao shutdown ${launch.id}\`.`,
  );

/** Withdraws a queued turn, or has the courier stop a typed one: only it knows that Esc cannot hit the next turn. */
export async function interruptTurn(terminal: Terminal, turn: Turn): Promise<Turn> {
  if (isOpen(turn) && isOpen(withdraw(terminal, turn))) {
    terminal.journal.append({ type: 'interrupt', turn: turn.number });
    summonCourier(terminal);
    const hasEnded = (): boolean => Boolean(terminal.journal.refresh()) && !isOpen(current(terminal, turn));
    if (!(await until(hasEnded, STOP_LIMIT_MS))) throw wouldNotStop(terminal);
  }
  return current(terminal, turn);
}

/** Stops whatever the agent is doing, and returns the turn if it was one of cao's. */
export async function interruptTerminal(terminal: Terminal): Promise<Turn | undefined> {
  const { reading } = await observe(terminal);
  const { turns, booted } = terminal.journal.refresh();
  // A message just sent to a ready agent is as good as running.
  const turn = turns.find(isTyped) ?? (isSettled(reading.status) && !reading.draft ? turns.find(isOpen) : undefined);
  if (turn) return interruptTurn(terminal, turn);
  // Esc on a start-up dialog would end the agent.
  if (!booted || isSettled(reading.status)) return undefined;

  await pressInterrupt(terminal, reading);
  const stopped = async (): Promise<boolean> =>
    isSettled((await observe(terminal)).reading.status) || terminal.journal.state.turns.some(isTyped);
  if (!(await until(stopped, STOP_LIMIT_MS))) throw wouldNotStop(terminal);
  // Text in a box that was empty a moment ago is the interrupted message, put back by the agent.
  const isRestored = async (): Promise<boolean> =>
    (await observe(terminal)).reading.draft && !terminal.journal.state.turns.some(isTyped);
  if (reading.typed === '' && (await until(isRestored, RESTORE_LIMIT_MS))) await clearBox(terminal);
  return undefined;
}
