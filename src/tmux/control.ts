import { type ChildProcessByStdio, spawn } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { unmarkedEnv } from '../system/self.ts';
import { argumentsFor, type Server } from './run.ts';

export interface ControlListener {
  /** A line that tmux sent unasked, such as `%output %3 …`. */
  notified(line: string): void;
  closed(): void;
}

/** A tmux client in control mode: commands and news of one session over one pipe, with no terminal. */
export class ControlClient {
  readonly #child: ChildProcessByStdio<Writable, Readable, null>;
  readonly #listener: ControlListener;
  readonly #waiting: ((lines: string[] | undefined) => void)[] = [];
  #block: { stamp: string; lines: string[] } | undefined;
  #isClosed = false;

  constructor(server: Server, session: string, listener: ControlListener) {
    this.#listener = listener;
    const { TMUX: _, ...env } = unmarkedEnv();
    // -E keeps this process's variables out of the session.
    const args = ['-C', ...argumentsFor(server, [['attach-session', '-E', '-t', `=${session}`]])];
    this.#child = spawn(server.program, args, { env, stdio: ['pipe', 'pipe', 'ignore'] });
    let rest = '';
    this.#child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
      const lines = (rest + chunk).split('\n');
      rest = lines.pop() ?? '';
      for (const line of lines) this.#read(line);
    });
    this.#child.stdin.on('error', () => this.close());
    this.#child.on('error', () => this.close()).on('close', () => this.close());
  }

  /** The lines that a command prints; undefined if it failed. It is parsed by tmux, so it must hold no user's text. */
  run(command: string): Promise<string[] | undefined> {
    if (this.#isClosed) return Promise.resolve(undefined);
    this.#child.stdin.write(`${command}\n`);
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#child.stdin.end();
    for (const resolve of this.#waiting.splice(0)) resolve(undefined);
    this.#listener.closed();
  }

  #read(line: string): void {
    const block = this.#block;
    if (!block) {
      if (line.startsWith('%begin ')) this.#block = { stamp: line.slice('%begin '.length), lines: [] };
      else this.#listener.notified(line);
    } else if (line === `%end ${block.stamp}` || line === `%error ${block.stamp}`) {
      this.#block = undefined;
      // The last flag is 1 for a command that came through the pipe, and 0 for the attach itself or a hook.
      if (block.stamp.endsWith(' 1')) this.#waiting.shift()?.(line.startsWith('%end') ? block.lines : undefined);
    } else block.lines.push(line);
  }
}
