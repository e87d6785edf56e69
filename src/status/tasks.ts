import type { Origin, ProcessId } from './records.ts';
import { isOpen, isTyped, type Task, type TerminalState } from './state.ts';

const REMEMBERED_KEYS = 200;

const changeTasks = (state: TerminalState, change: (task: Task) => Task | []): TerminalState => ({
  ...state,
  tasks: state.tasks.flatMap(change),
});

/** The task that the running turn belongs to. */
export const runningTask = ({ tasks, turns }: TerminalState): Task | undefined =>
  tasks.find(({ turn }) => turn === turns.find(isTyped)?.number);

/** Whether its result is there to be handed over. */
export const isDone = ({ turns, shutDown }: TerminalState, { turn, awaits }: Task): boolean =>
  shutDown || (awaits.length === 0 && !turns.some((open) => open.number === turn && isOpen(open)));

/** A worker of this terminal has been given a task. The task that it is part of then waits for that result. */
export function delegate(state: TerminalState, key: string): TerminalState {
  if (state.keys.includes(key)) return state;
  const running = runningTask(state);
  const next = changeTasks(state, (task) => (task === running ? { ...task, awaits: [...task.awaits, key] } : task));
  return { ...next, delegated: [...state.delegated, key] };
}

/** A worker's result has come. If it came as a message, the reply to that is now the result of the task that waited. */
export function collect(state: TerminalState, key: string, asTurn?: number): TerminalState {
  const without = (keys: string[]): string[] => keys.filter((other) => other !== key);
  const next = changeTasks(state, (task) =>
    task.awaits.includes(key) ? { ...task, awaits: without(task.awaits), turn: asTurn ?? task.turn } : task,
  );
  return { ...next, delegated: without(state.delegated), keys: [...state.keys, key].slice(-REMEMBERED_KEYS) };
}

export function takeOn(state: TerminalState, { key, task }: Origin, turn: number): TerminalState {
  const next = key === undefined ? state : collect(state, key, turn);
  return task
    ? { ...next, tasks: [...next.tasks, { ...task, isHandoff: task.waiter !== null, turn, awaits: [] }] }
    : next;
}

export const setWaiter = (state: TerminalState, key: string, waiter: ProcessId | null): TerminalState =>
  changeTasks(state, (task) => (task.key === key ? { ...task, waiter } : task));

export const dropTask = (state: TerminalState, key: string): TerminalState =>
  changeTasks(state, (task) => (task.key === key ? [] : task));
