import { LAUNCHED, type Latch } from './latch.ts';
import type { Delivery, Entry, Outcome, Pane, ProcessId } from './records.ts';

export type HookEntry = Extract<Entry, { type: 'hook' }>;

export interface Turn {
  number: number;
  /** Names the file that holds the message. */
  body: string;
  raw: boolean;
  sender?: string;
  hops?: number;
  key?: string;
  phase: 'queued' | 'pasting' | 'pasted' | 'began' | 'ended' | 'withdrawn';
  queuedAt: string;
  startedAt?: string;
  endedAt?: string;
  delivery?: Delivery;
  interruptWanted?: boolean;
  outcome?: Outcome;
  /** It failed untyped, because the agent had exited. A resume queues it again. */
  stranded?: boolean;
}

/** A message from a worker's caller, who is owed one result for it. */
export interface Task {
  key: string;
  /** The process that takes the result itself, for as long as it lives. */
  waiter: ProcessId | null;
  /** It began with a waiter: its worker is shut down once one has taken its result. */
  isHandoff: boolean;
  /** Its own turn, then those in which its workers' questions and results came. The last one's reply is the result. */
  turns: number[];
  /** The keys of the tasks that were given to other workers for this one. */
  awaits: string[];
}

export interface TerminalState {
  pane: Pane | null;
  latch: Latch;
  /** The offset of the newest input or latch move. A capture from before it is out of date. */
  freshFrom: number;
  /** Whether the agent has ever reached its prompt. */
  booted: boolean;
  /** How many dialogs have opened. */
  questions: number;
  conversation: string | null;
  transcript: string | null;
  /** Oldest first: the open turns, and those that ended since the newest was queued. */
  turns: Turn[];
  /** The hooks that fired since the newest paste, while its turn is open. */
  hooks: HookEntry[];
  /** The agent's ids for the last few turns. A hook that it does not wait for can arrive during a later one. */
  endedPrompts: string[];
  /** The courier's time limit for the start-up, while that is its job. */
  startingMs: number | null;
  /** Whether the agent has cao's MCP tools yet. */
  connected: boolean;
  /** The tasks whose results its caller has not had yet. */
  tasks: Task[];
  /** The tasks that it has given to workers and had no result for. */
  delegated: string[];
  /** The keys of the newest messages that had one. */
  keys: string[];
  courier: ProcessId | null;
  /** The process that is starting its dead agent again. */
  resumer: ProcessId | null;
  /** The number of the first turn that this run of the agent gets. */
  firstTurn: number;
  shutDown: boolean;
  lastActive: string | null;
}

export const INITIAL_STATE: TerminalState = {
  pane: null,
  latch: LAUNCHED,
  freshFrom: 0,
  booted: false,
  questions: 0,
  conversation: null,
  transcript: null,
  turns: [],
  hooks: [],
  endedPrompts: [],
  startingMs: null,
  connected: false,
  tasks: [],
  delegated: [],
  keys: [],
  courier: null,
  resumer: null,
  firstTurn: 1,
  shutDown: false,
  lastActive: null,
};

export const isOpen = ({ phase }: Turn): boolean => phase !== 'ended' && phase !== 'withdrawn';

export const lastTurnNumber = ({ turns }: TerminalState): number => turns.at(-1)?.number ?? 0;

export const isKept = (turn: Turn): boolean => isOpen(turn) || turn.stranded === true;

export const isTyped = (turn: Turn): boolean => isOpen(turn) && turn.phase !== 'queued';

/** A message that was taken back does not hide the turn that it was queued behind. */
export const newestTurn = ({ turns }: TerminalState): Turn | undefined =>
  turns.findLast(({ phase }) => phase !== 'withdrawn') ?? turns.at(-1);

/** Nothing is under way, and no worker's result is still to come. */
export const isQuiet = ({ turns, delegated, shutDown }: TerminalState): boolean =>
  shutDown || (!turns.some(isOpen) && delegated.length === 0);

export const sameProcess = (one: ProcessId | null, other: ProcessId | null): boolean =>
  one?.pid === other?.pid && one?.started === other?.started;
