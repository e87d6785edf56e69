import { stringify } from 'smol-toml';
import type { Loose } from '../../system/json.ts';
import { grantedTools, OWN_SERVER, runsUnasked } from '../common.ts';
import type { LaunchRequest } from '../provider.ts';

const TOOLS = {
  read: ['read_file', 'read_many_files'],
  list: ['list_directory', 'glob', 'grep_search'],
  write: ['write_file', 'replace'],
  shell: ['run_shell_command', 'list_background_processes', 'read_background_output'],
  web: ['web_fetch', 'google_web_search'],
};

/** Denies every tool, and then lets the granted ones back in. A denied tool is not offered to the model. */
export function policy(request: LaunchRequest): string {
  const { limits } = request;
  if (!limits) return '';
  const byConsent = runsUnasked(request) ? 'allow' : 'ask_user';
  const granted = [
    { toolName: grantedTools({ ...limits, write: false, shell: false, web: false }, TOOLS), decision: 'allow' },
    { toolName: grantedTools({ ...limits, read: false, list: false }, TOOLS), decision: byConsent },
    { toolName: ['ask_user'], decision: 'ask_user' },
    ...Object.keys(request.mcpServers).map((mcpName) => ({
      mcpName,
      toolName: '*',
      decision: mcpName === OWN_SERVER ? 'allow' : byConsent,
    })),
  ];
  const rules = granted.filter(({ toolName }) => toolName.length > 0).map((rule) => ({ ...rule, priority: 999 }));
  return stringify({ rule: [{ toolName: '*', decision: 'deny', priority: 998 }, ...rules] });
}

export function mcpServers(request: LaunchRequest): Loose {
  const entries = Object.entries(request.mcpServers).map(([name, { timeoutMs, ...server }]) => [
    name,
    { ...server, timeout: timeoutMs, trust: name === OWN_SERVER },
  ]);
  return Object.fromEntries(entries);
}
