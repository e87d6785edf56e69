import { existsSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { disk } from '../system/files.ts';

const isGitDir = (path: string): boolean =>
  existsSync(join(path, 'HEAD')) && ['objects', 'commondir'].some((name) => existsSync(join(path, name)));

function gitDirAt(folder: string): string | undefined {
  const dotGit = join(folder, '.git');
  const isLink = statSync(dotGit, { throwIfNoEntry: false })?.isFile();
  const linked = isLink ? disk.read(dotGit)?.match(/^gitdir: (.+?)\r?$/m)?.[1] : undefined;
  return [resolve(folder, linked ?? dotGit)].find(isGitDir);
}

const upFrom = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...upFrom(dirname(folder))];

/** A folder on the way up to the checkout's root that git would take for a repository. Any commit can hold one. */
export function embeddedRepository(folder: string): string | undefined {
  const folders = upFrom(resolve(folder));
  const root = folders.findIndex(gitDirAt);
  return folders.slice(0, Math.max(root, 0)).find(isGitDir);
}

/**
 * The git folder that all worktrees of a repo share. This follows git's own files instead of running git, which
 * would be a third of the cost of `cao status`, and which refuses a checkout that another user owns.
 */
export function gitCommonDir(folder: string): string | undefined {
  const folders = upFrom(folder);
  const checkout = folders.find(gitDirAt);
  const gitDir = checkout ? gitDirAt(checkout) : folders.find(isGitDir);
  return gitDir && resolve(gitDir, disk.read(join(gitDir, 'commondir'))?.trim() ?? '.');
}
