import type { Failure } from '../errors.ts';
import type { AgentEvent, Sighting, Usage } from './types.ts';

/** A process, told apart from a later one with the same id by when it started. */
export interface ProcessId {
  pid: number;
  started: string;
}

export interface Pane {
  id: string;
  pid: number;
  socket: string;
}

export type ReplySource = 'hook' | 'transcript' | 'screen';

export interface Outcome {
  state: 'completed' | 'failed' | 'interrupted';
  /** `body` names the file that holds the text. */
  reply?: { body: string; source: ReplySource; complete: boolean };
  error?: Failure;
  usage?: Usage;
}

/** How a message was put to the agent, and where the agent's records stood just before. */
export interface Delivery {
  by: 'paste' | 'file';
  mark: string;
  /** The lines that `mark` covers. What is drawn after them belongs to this turn. */
  extent?: [number, number];
  transcript?: { path: string; offset: number };
}

/** One line of a terminal's journal. This is a stored format: add to it, and change nothing. */
export type Entry =
  | { type: 'started'; pane: Pane }
  /** cao is about to press a key. */
  | { type: 'input' }
  /** `since` is how much of the journal had been read when the capture was taken. */
  | { type: 'seen'; sighting: Sighting; since: number; confirmed: boolean }
  /** `body` holds the event's text, which is left out of the event itself. */
  | { type: 'hook'; event: AgentEvent; body?: string }
  | { type: 'queued'; body: string; raw: boolean }
  | { type: 'withdrawn'; turn: number }
  | { type: 'pasting'; turn: number; courier: ProcessId; delivery: Delivery }
  | { type: 'pasted'; turn: number }
  | { type: 'began'; turn: number }
  | { type: 'conversation'; id?: string; transcript?: string }
  | { type: 'interrupt'; turn: number }
  /** `promptId` is the agent's own id for the turn. */
  | { type: 'ended'; turn: number; outcome: Outcome; sighting?: Sighting; promptId?: string }
  | { type: 'claimed'; courier: ProcessId; replaces: ProcessId | null }
  | { type: 'released'; courier: ProcessId }
  | { type: 'shutdown' };

/** `at` is for display. Order is by offset. */
export type JournalRecord = Entry & { at: string };
