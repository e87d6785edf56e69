const EXIT_CODES = {
  usage: 2,
  ambiguous: 2,
  needs_answer: 3,
  not_signed_in: 4,
  launch_failed: 4,
  api_error: 4,
  agent_exited: 4,
  interrupted: 4,
  delivery_failed: 4,
  delivery_unknown: 4,
  not_found: 5,
  check_failed: 6,
  timeout: 124,
  not_installed: 1,
  reply_incomplete: 1,
  state: 1,
  internal: 1,
} as const;

export type ErrorCode = keyof typeof EXIT_CODES;

export interface Failure {
  code: ErrorCode;
  message: string;
}

interface CaoErrorOptions {
  cause?: unknown;
  exitCode?: number;
  /** Lines shown under the message, such as the agent's last screen. */
  detail?: string;
}

/** A failure that the user can act on: its message gives the cause and the next step. */
export class CaoError extends Error implements Failure {
  readonly code: ErrorCode;
  readonly exitCode: number;
  readonly detail: string | undefined;

  constructor(code: ErrorCode, message: string, { cause, exitCode, detail }: CaoErrorOptions = {}) {
    super(message, { cause });
    this.code = code;
    // A stored turn can have a code that a later release added.
    this.exitCode = exitCode ?? EXIT_CODES[code] ?? 1;
    this.detail = detail;
  }
}

const SEVERITY = [130, 4, 1, 6, 124, 3];

/** The one exit code that stands for several turns. */
export const worstExitCode = (codes: number[]): number => SEVERITY.find((code) => codes.includes(code)) ?? 0;

export const errnoOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
