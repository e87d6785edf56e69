import { LAUNCHED, type Latch } from './latch.ts';
import type { Delivery, Entry, Outcome, Pane, ProcessId } from './records.ts';

export type HookEntry = Extract<Entry, { type: 'hook' }>;

export interface Turn {
  number: number;
  /** Names the file that holds the message. */
  body: string;
  raw: boolean;
  phase: 'queued' | 'pasting' | 'pasted' | 'began' | 'ended' | 'withdrawn';
  queuedAt: string;
  startedAt?: string;
  endedAt?: string;
  delivery?: Delivery;
  interruptWanted?: boolean;
  outcome?: Outcome;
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
  courier: ProcessId | null;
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
  courier: null,
  shutDown: false,
  lastActive: null,
};

export const isOpen = ({ phase }: Turn): boolean => phase !== 'ended' && phase !== 'withdrawn';

export const isTyped = (turn: Turn): boolean => isOpen(turn) && turn.phase !== 'queued';

export const sameProcess = (one: ProcessId | null, other: ProcessId | null): boolean =>
  one?.pid === other?.pid && one?.started === other?.started;
