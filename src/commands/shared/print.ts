import { fstatSync } from 'node:fs';
import { printable } from '../../status/escapes.ts';

const pending: Promise<unknown>[] = [];

function write(stream: NodeJS.WriteStream, text: string): void {
  // A reader that has gone, as `head` does, is no failure of the command.
  if (stream.listenerCount('error') === 0) stream.on('error', () => undefined);
  pending.push(new Promise((resolve) => stream.write(text, resolve)));
}

const asLine = (text: string): string => (text.endsWith('\n') ? text : `${text}\n`);

/** JSON.stringify leaves the C1 controls as they are, and terminals act on them. */
const escapeC1 = (json: string): string =>
  json.replace(/[\x7f-\x9f]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`);

/** Results go to stdout and all else to stderr. Only `styled` lets an escape sequence through. */
export const print = {
  result: (text: string): void => write(process.stdout, asLine(printable(text))),
  styled: (text: string): void => write(process.stdout, asLine(text)),
  json: (value: unknown, after = ''): void =>
    write(process.stdout, asLine(escapeC1(JSON.stringify(value, null, 2)) + after)),
  note: (text: string): void => write(process.stderr, asLine(printable(text))),
};

export function warn(message: string, detail?: string): void {
  print.note(`cao: ${message}${detail ? `\n${detail}` : ''}`);
}

export const flush = (): Promise<unknown> => Promise.all(pending);

/** Whether a person is there: both stdin and stdout are a terminal. */
export const onTerminal = (): boolean =>
  fstatSync(1).isCharacterDevice() && Boolean(process.stdout.isTTY && process.stdin.isTTY);

export const wantsColour = (): boolean => onTerminal() && !process.env.NO_COLOR && process.env.TERM !== 'dumb';

export async function withSpinner<T>(text: string, work: () => Promise<T>): Promise<T> {
  if (!onTerminal() || !process.stderr.isTTY || !process.stderr.columns) return work();
  const { default: ora } = await import('ora');
  const spinner = ora({ text, color: wantsColour() && 'cyan', discardStdin: false }).start();
  return work().finally(() => spinner.stop());
}
