import { chmodSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { ifPresent, PRIVATE_FOLDER, replaceFile } from '../system/files.ts';

/** Writes a user's file whole or not at all. A link to it, as dotfile managers make, and its mode are kept. */
export function saveFile(path: string, text: string, mode?: number): void {
  const target = ifPresent(() => realpathSync(path)) ?? path;
  const kept = mode ?? ifPresent(() => statSync(target).mode);
  mkdirSync(dirname(target), PRIVATE_FOLDER);
  replaceFile(target, text);
  if (kept !== undefined) chmodSync(target, kept);
}
