import { existsSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { disk } from '../system/files.ts';

const isGitDir = (path: string): boolean =>
  existsSync(join(path, 'HEAD')) && ['objects', 'commondir'].some((name) => existsSync(join(path, name)));

function gitDirAt(folder: string): string | undefined {
  const dotGit = join(folder, '.git');
  const isLink = statSync(dotGit, { throwIfNoEntry: false })?.isFile();
  const linked = isLink ? disk.read(dotGit)?.match(/^gitdir: (.+?)\r?$/m)?.[1] : undefined;
  return [resolve(folder, linked ?? dotGit), folder].find(isGitDir);
}

/**
 * The git folder that all worktrees of a repo share. This follows git's own files instead of running git, which
 * would be a third of the cost of `cao status`, and which refuses a checkout that another user owns.
 */
export function gitCommonDir(folder: string): string | undefined {
  const gitDir = gitDirAt(folder);
  if (gitDir) return resolve(gitDir, disk.read(join(gitDir, 'commondir'))?.trim() ?? '.');
  return dirname(folder) === folder ? undefined : gitCommonDir(dirname(folder));
}
