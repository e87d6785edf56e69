import { spawn } from 'node:child_process';
import { CaoError, errnoOf } from '../errors.ts';
import { findProgram } from '../system/files.ts';
import { unmarkedEnv } from '../system/self.ts';

const ANSWER_LIMIT_MS = 30_000;

export interface Server {
  program: string;
  /** A path, or a name in tmux's own folder. Undefined for the user's default server. */
  socket?: string;
}

export type Command = string[];

export interface Result {
  ok: boolean;
  stdout: string;
  stderr: string;
}

const notInstalled = (cause?: unknown): CaoError =>
  new CaoError('not_installed', 'tmux was not found. Install it with `apt install tmux` or `brew install tmux`.', {
    cause,
  });

/** The server that new terminals go on. */
export function launchServer(): Server {
  const program = findProgram('tmux');
  if (!program) throw notInstalled();
  return { program, socket: process.env.CAO_TMUX_SOCKET || undefined };
}

export function argumentsFor({ socket }: Server, commands: Command[]): string[] {
  // tmux takes an argument that ends in ";" as the end of a command.
  const words = commands.flatMap((command) => [';', ...command.map((word) => word.replace(/;$/, '\\;'))]).slice(1);
  // Without -u, and with no UTF-8 locale, tmux prints "_" for everything outside ASCII.
  return ['-u', ...(socket ? [socket.includes('/') ? '-S' : '-L', socket] : []), ...words];
}

/** Runs commands in one call; tmux stops at the first that fails. Loading execa would double the cost of a poll. */
export function tryTmux(server: Server, commands: Command[], input?: string): Promise<Result> {
  return new Promise((resolve, reject) => {
    const child = spawn(server.program, argumentsFor(server, commands), {
      env: unmarkedEnv(),
      stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
    });
    const timer = setTimeout(() => {
      child.kill('SIGKILL');
      reject(new CaoError('internal', 'The tmux server does not answer. See whether `tmux list-sessions` does.'));
    }, ANSWER_LIMIT_MS);
    const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
    child.stdout?.on('data', (chunk: Buffer) => stdout.push(chunk));
    child.stderr?.on('data', (chunk: Buffer) => stderr.push(chunk));
    // A tmux that fails closes its input early; its exit code and message tell why.
    child.stdin?.on('error', () => undefined).end(input);
    child.on('error', (error) => {
      clearTimeout(timer);
      reject(errnoOf(error) === 'ENOENT' ? notInstalled(error) : error);
    });
    child.on('close', (code) => {
      clearTimeout(timer);
      resolve({
        ok: code === 0,
        stdout: Buffer.concat(stdout).toString(),
        stderr: Buffer.concat(stderr).toString().trim(),
      });
    });
  });
}

export const serverIsGone = ({ stderr }: Result): boolean =>
  /no server running|server exited|lost server|error connecting .*\((No such file|Connection refused)/.test(stderr);

export const targetIsGone = (result: Result): boolean =>
  serverIsGone(result) || /can't find|no current|no such (pane|window|session)/.test(result.stderr);

export const failure = ({ stderr }: Result): CaoError =>
  new CaoError(
    'internal',
    `tmux failed: ${stderr || 'it gave no reason'}. See whether \`tmux new-session\` works here (3.2 or later).`,
  );

/** For commands on something that may have closed: that is no failure, since the next capture shows it. */
export async function tmux(server: Server, commands: Command[], input?: string): Promise<string> {
  const result = await tryTmux(server, commands, input);
  if (!result.ok && !targetIsGone(result)) throw failure(result);
  return result.stdout;
}

/** The pane option that holds a terminal's id. Pane ids alone are not enough: a restarted server reuses them. */
export const OWNER_OPTION = '@cao_terminal';

export interface PaneAddress {
  server: Server;
  pane: string;
  owner: string;
  /** It holds a plain program, so a capture joins the lines that tmux wrapped, and shows the cursor on a blank one. */
  lineByLine?: boolean;
}
