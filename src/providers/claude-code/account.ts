import { join } from 'node:path';
import { type Loose, listOf, objectOf, parseObject } from '../../system/json.ts';
import { linksTo } from '../common.ts';
import type { LaunchRequest } from '../provider.ts';
import type { Part } from './part.ts';

/** A first run calls the vendor's servers and asks about themes. A private config that is past all that does not. */
function firstRun({ env, folder, disk }: LaunchRequest, agentHome: string): Part {
  const approved = env.ANTHROPIC_API_KEY ? [env.ANTHROPIC_API_KEY.trim().slice(-20)] : [];
  const config = { hasCompletedOnboarding: true, theme: 'dark', customApiKeyResponses: { approved, rejected: [] } };
  const shared = ['projects', 'sessions'];
  return {
    env: { CLAUDE_CONFIG_DIR: join(folder, 'config'), CAO_CLAUDE_CONFIG_DIR: env.CLAUDE_CONFIG_DIR ?? '' },
    files: { 'config/.claude.json': JSON.stringify(config) },
    links: linksTo(agentHome, 'config', [...shared, ...disk.list(agentHome)], ['.claude.json', 'backups']),
    folders: shared.map((name) => join(agentHome, name)),
  };
}

/** The dialog about a key that it has not met shows the key's end, and saves it. A key from a helper raises none. */
function unknownKey({ env }: LaunchRequest, config: Loose): Part {
  const key = env.ANTHROPIC_API_KEY?.trim();
  const answered = Object.values(objectOf(config.customApiKeyResponses)).flatMap(listOf);
  if (!key || answered.includes(key.slice(-20))) return {};
  return {
    env: { ANTHROPIC_API_KEY: undefined, CAO_ANTHROPIC_API_KEY: key },
    settings: { apiKeyHelper: 'printenv CAO_ANTHROPIC_API_KEY' },
  };
}

/** Undoes what an enclosing cao terminal did to the environment. */
export function outsideOverlay(request: LaunchRequest): LaunchRequest {
  const { CAO_CLAUDE_CONFIG_DIR, CAO_ANTHROPIC_API_KEY, ...env } = request.env;
  const CLAUDE_CONFIG_DIR = (CAO_CLAUDE_CONFIG_DIR ?? env.CLAUDE_CONFIG_DIR) || undefined;
  return {
    ...request,
    env: { ...env, CLAUDE_CONFIG_DIR, ANTHROPIC_API_KEY: env.ANTHROPIC_API_KEY ?? CAO_ANTHROPIC_API_KEY },
  };
}

export function account(request: LaunchRequest, agentHome: string): Part {
  const { env, home, disk } = request;
  const config = parseObject(disk.read(join(env.CLAUDE_CONFIG_DIR ?? home, '.claude.json')));
  return config?.hasCompletedOnboarding ? unknownKey(request, config) : firstRun(request, agentHome);
}
