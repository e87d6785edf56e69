import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { CaoError, errnoOf } from '../errors.ts';
import { disk, ifPresent } from '../system/files.ts';

/** `path` from `base`, with a leading `~` as the home folder. */
export const pathFrom = (base: string, path: string): string =>
  resolve(
    base,
    path.replace(/^~(?=\/|$)/, () => homedir()),
  );

/** The Python CAO's folder, so that its users' profiles, skills and variables are found. */
export const caoHome = (...parts: string[]): string =>
  join(pathFrom('.', process.env.CAO_HOME_DIR || '~/.aws/cli-agent-orchestrator'), ...parts);

export const userConfig = (...parts: string[]): string =>
  join(pathFrom('.', process.env.XDG_CONFIG_HOME || '~/.config'), 'cao', ...parts);

export const userState = (name: string): string =>
  join(pathFrom('.', process.env.XDG_STATE_HOME || '~/.local/state'), name);

function checkoutAbove(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : checkoutAbove(dirname(folder));
}

/** The top of the work tree; outside a repo, the folder itself. */
export const repoRoot = (cwd: string): string => checkoutAbove(resolve(cwd)) ?? resolve(cwd);

export const repoConfig = (cwd: string, ...parts: string[]): string => join(repoRoot(cwd), '.cao', ...parts);

/** A link that loops, or that leads to a device or a pipe, is neither a file nor a folder. */
function kindOf(path: string): 'file' | 'folder' | undefined {
  try {
    const stats = ifPresent(() => statSync(path));
    return stats?.isFile() ? 'file' : stats?.isDirectory() ? 'folder' : undefined;
  } catch (error) {
    if (['ELOOP', 'ENAMETOOLONG'].includes(errnoOf(error) ?? '')) return undefined;
    throw error;
  }
}

export const isFile = (path: string): boolean => kindOf(path) === 'file';

export const isFolder = (path: string): boolean => kindOf(path) === 'folder';

/** The real path of the folder that an agent is to work in. `label` is what the user calls that setting. */
export function workingFolder(label: string, base: string, path: string): string {
  const folder = path && pathFrom(base, path);
  if (!folder.includes('\0') && isFolder(folder)) return realpathSync(folder);
  throw new CaoError('usage', `${label} ${JSON.stringify(folder)} is not a folder. Create it, or check the path.`);
}

export const namesIn = (folder: string): string[] => (isFolder(folder) ? disk.list(folder).sort() : []);
