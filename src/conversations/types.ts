import type { ProcessId } from '../status/records.ts';

export type ReportType =
  | 'start'
  | 'turn-start'
  /** The agent goes on by itself, which is work but no new turn. */
  | 'resumed'
  | 'turn-end'
  | 'compaction'
  | 'subagent-start'
  | 'subagent-end'
  | 'model'
  | 'end';

/** What a hook's payload says about a conversation, in cao's words. */
export interface Report {
  type: ReportType;
  id: string | undefined;
  /** The same in every hook that reports this turn. */
  turn?: string;
  model?: string;
  transcript?: string;
  folder?: string;
}

/** One line of a conversation's log. This is a stored format: add to it, and change nothing. */
export interface LogRecord {
  at: string;
  type: ReportType;
  /** The agent whose hook fired. */
  agent: string;
  /** The agent that the payload or its transcript's path points to. */
  evidence?: string;
  hint?: string;
  /** The hook came from `cao hooks install`, and not from a launch. */
  installed?: boolean;
  turn?: string;
  model?: string;
  transcript?: string;
  /** The transcript's size as a turn began. */
  offset?: number;
  worktree?: string;
  process?: ProcessId;
}

export interface Conversation {
  /** Undefined until the first turn. */
  owner?: string;
  /** The owner, or the best guess until there is one. */
  provider: string;
  turns: number;
  /** The agent's id for the newest turn. */
  turn?: string;
  working: boolean;
  model?: string;
  transcript?: string;
  offset?: number;
  worktree?: string;
  process?: ProcessId;
  startedAt: string;
  lastActive: string;
  endedAt?: string;
}
