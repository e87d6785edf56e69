import type { Grants } from '../providers/provider.ts';

const WORDS: Record<keyof Grants, string[]> = {
  read: ['fs_read', 'fs_*'],
  list: ['fs_list', 'fs_*'],
  write: ['fs_write', 'fs_*'],
  shell: ['execute_bash'],
  web: ['web_fetch'],
};

const DEEDS: Record<keyof Grants, string> = {
  read: 'read files',
  list: 'list or search files',
  write: 'create or change files',
  shell: 'run commands',
  web: 'use the web',
};

const KINDS = Object.keys(WORDS) as (keyof Grants)[];

/** What these words grant; undefined if they withhold nothing. */
export function limitsOf(allowedTools: string[]): Grants | undefined {
  const has = (kind: keyof Grants): boolean => allowedTools.some((word) => word === '*' || WORDS[kind].includes(word));
  if (KINDS.every(has)) return undefined;
  return { read: has('read'), list: has('list'), write: has('write'), shell: has('shell'), web: has('web') };
}

/** For the agent's prompt: it then knows why a tool is missing, and it is the only limit where none is enforced. */
export function describeLimits(grants: Grants): string {
  const denied = KINDS.filter((kind) => !grants[kind]).map((kind) => DEEDS[kind]);
  return `In this role you must not ${denied.join(', ')}, by any tool or subagent. If a task needs that, say so.`;
}
