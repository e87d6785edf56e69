import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { ProcessId } from '../status/records.ts';
import { disk, PRIVATE_FOLDER, replaceFile } from '../system/files.ts';
import { parseObject } from '../system/json.ts';

/** A worktree that cao made. No other is ever removed. This is a stored format: add to it, and change nothing. */
export interface Worktree {
  id: string;
  /** The git folder that the repo's checkouts share. */
  repo: string;
  path: string;
  branch: string;
  /** Whether cao made the branch too. */
  ownsBranch: boolean;
  /** The commit that it started from. */
  base: string;
  /** The process that made it or took it up last. */
  user: ProcessId;
}

const fileOf = (root: string, id: string): string => join(root, 'worktrees', `${id}.json`);

export function saveWorktree(root: string, worktree: Worktree): void {
  mkdirSync(join(root, 'worktrees'), PRIVATE_FOLDER);
  replaceFile(fileOf(root, worktree.id), JSON.stringify(worktree));
}

export const listWorktrees = (root: string): Worktree[] =>
  disk
    .list(join(root, 'worktrees'))
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => (parseObject(disk.read(join(root, 'worktrees', name))) as Worktree | undefined) ?? []);

export const forgetWorktree = (root: string, { id }: Worktree): void => rmSync(fileOf(root, id), { force: true });
