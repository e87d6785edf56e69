import { existsSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { CaoError } from '../errors.ts';
import { gitCommonDir } from '../git/common-dir.ts';
import { disk, PRIVATE_FOLDER, replaceFile } from '../system/files.ts';

const FORMAT = '1';

function locate(): string {
  const { CAO_STATE_DIR, XDG_STATE_HOME } = process.env;
  if (CAO_STATE_DIR) return resolve(CAO_STATE_DIR);
  return join(gitCommonDir(process.cwd()) ?? (XDG_STATE_HOME || join(homedir(), '.local', 'state')), 'cao');
}

/** The state folder for the current directory. It need not exist yet. */
export function stateRoot(): string {
  const root = locate();
  const format = disk.read(join(root, 'version'))?.trim();
  if (format && format !== FORMAT) {
    const message = `The state in ${root} has format "${format}", and this cao reads format ${FORMAT}. Upgrade cao.`;
    throw new CaoError('state', message);
  }
  return root;
}

export function createRoot(root: string): void {
  for (const folder of ['terminals', 'live']) mkdirSync(join(root, folder), PRIVATE_FOLDER);
  if (!existsSync(join(root, 'version'))) replaceFile(join(root, 'version'), `${FORMAT}\n`);
}
