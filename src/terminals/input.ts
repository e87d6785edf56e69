import { existsSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { InputPlan } from '../providers/provider.ts';
import type { Turn } from '../status/state.ts';
import { PRIVATE_FILE } from '../system/files.ts';
import { preambleFor } from './preamble.ts';
import { providerOf, type Terminal } from './terminal.ts';

/** No paste can carry these: ESC can end it early, and agents drop or rewrite the rest. */
export const CONTROL_CHARACTERS = /[\x00-\x08\x0b-\x1f\x7f-\x9f]/;

export const messageFolderIn = (launchFolder: string): string => join(launchFolder, 'messages');

export interface Input extends InputPlan {
  /** Where the message goes, when the paste only points to it. */
  file?: string;
  /** It is one of the agent's own commands. */
  command: boolean;
}

export function inputFor(terminal: Terminal, turn: Turn): Input {
  const { workingDirectory, launchFolder } = terminal.launch;
  const message = terminal.readBody(turn.body);
  const command = turn.raw && /^\s*[/!]/.test(message);
  const text = command ? message.trim() : preambleFor(terminal, turn) + message.trimEnd();
  const exists = (path: string): boolean => existsSync(resolve(workingDirectory, path));
  const { input } = providerOf(terminal);
  const direct = CONTROL_CHARACTERS.test(text) ? undefined : input({ text, raw: command, exists });
  if (direct) return { ...direct, command };
  const file = join(messageFolderIn(launchFolder), `${turn.number}.txt`);
  const pointer = `My message is in the file ${file} because it holds characters that cannot be typed here. Read all of it, and respond as if I had written it here.`;
  return { paste: pointer, file, command };
}

export function writeMessageFile(terminal: Terminal, turn: Turn, file: string): void {
  writeFileSync(file, preambleFor(terminal, turn) + terminal.readBody(turn.body), PRIVATE_FILE);
}
