import { accessSync, constants, existsSync, mkdirSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { CaoError } from '../errors.ts';
import { gitCommonDir } from '../git/common-dir.ts';
import { digest } from '../status/text.ts';
import { disk, ifPresent, PRIVATE_FOLDER, replaceFile } from '../system/files.ts';
import { stateHome } from '../system/home.ts';

const FORMAT = '1';

/** State that is in a folder named `~`, from an XDG_STATE_HOME that was taken as written, stays there. */
export function userState(): string {
  const written = process.env.XDG_STATE_HOME;
  return written?.startsWith('~') && existsSync(written) ? resolve(written) : stateHome();
}

function locate(): string {
  const { CAO_STATE_DIR } = process.env;
  if (CAO_STATE_DIR) return resolve(CAO_STATE_DIR);
  return join(gitCommonDir(process.cwd()) ?? userState(), 'cao');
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

/**
 * Where launch files go. They can hold keys, so it is outside the git dir, which CI uploads and caches. The temporary
 * folder is the last resort: it is swept while agents run, and some refuse to put their helpers in it.
 */
export const launchRoot = (): string => userFolder('cao-launches');

/** A folder in the user's state folder, or the temporary folder where that cannot be written. */
export function userFolder(name: string): string {
  const folder = join(userState(), name);
  try {
    mkdirSync(folder, PRIVATE_FOLDER);
    accessSync(folder, constants.W_OK);
    return realpathSync(folder);
  } catch {
    return realpathSync(tmpdir());
  }
}

const rootIndex = (): string => join(userState(), 'cao-roots');

/** The state folder of every repo in which this user has launched a terminal, starting with the current one. */
export function stateRoots(): string[] {
  const noted = disk.list(rootIndex()).flatMap((name) => disk.read(join(rootIndex(), name)) ?? []);
  const readable = noted.filter((root) => root && disk.read(join(root, 'version'))?.trim() === FORMAT);
  return [...new Set([stateRoot(), ...readable.sort()].map((root) => ifPresent(() => realpathSync(root)) ?? root))];
}

export function noteRoot(root: string): void {
  const path = join(rootIndex(), digest(root));
  try {
    mkdirSync(rootIndex(), PRIVATE_FOLDER);
    if (!existsSync(path)) replaceFile(path, root);
  } catch {
    // With no home to write in, all but --global still works.
  }
}

export function createRoot(root: string): void {
  for (const folder of ['terminals', 'live']) mkdirSync(join(root, folder), PRIVATE_FOLDER);
  if (!existsSync(join(root, 'version'))) replaceFile(join(root, 'version'), `${FORMAT}\n`);
}
