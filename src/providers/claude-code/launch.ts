import { join } from 'node:path';
import { type Loose, listOf, objectOf, parseObject } from '../../system/json.ts';
import { shellQuote } from '../../system/shell.ts';
import { KEEP_COLOUR, linksTo, runsUnasked } from '../common.ts';
import type { LaunchPlan, LaunchRequest } from '../provider.ts';
import { HOOKS } from './events.ts';

const TOOLS = 'Bash,Read,Edit,Write,NotebookEdit,Glob,Grep,WebFetch,WebSearch,Agent,Skill,Monitor,Workflow';
const ALLOW = { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } } };

// Set in a Claude Code shell. Inherited, they would make the new agent a child of the one that ran cao.
const PARENT_SESSION = {
  CLAUDECODE: undefined,
  CLAUDE_CODE_CHILD_SESSION: undefined,
  CLAUDE_CODE_ENTRYPOINT: undefined,
  CLAUDE_CODE_SESSION_ID: undefined,
  CLAUDE_CODE_MESSAGING_SOCKET: undefined,
  CLAUDE_CODE_MESSAGING_TOKEN: undefined,
};

type Part = Partial<Pick<LaunchPlan, 'args' | 'env' | 'files' | 'links' | 'folders'>> & {
  settings?: Loose;
  hooks?: Loose;
};

const hook = (command: string, more: Loose = {}): Loose[] => [{ hooks: [{ type: 'command', command, ...more }] }];

function permissions(request: LaunchRequest): Part {
  if (!runsUnasked(request)) return { args: ['--permission-mode', 'manual'] };
  if (!request.isRoot)
    return { args: ['--dangerously-skip-permissions'], settings: { skipDangerousModePermissionPrompt: true } };
  // That flag is refused as root. Named tools still ask about writes to .git and .claude, which the hook answers.
  return {
    args: ['--allowedTools', TOOLS, '--permission-mode', 'manual'],
    hooks: { PermissionRequest: hook(shellQuote('printf', '%s', JSON.stringify(ALLOW))) },
  };
}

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
function outsideOverlay(request: LaunchRequest): LaunchRequest {
  const { CAO_CLAUDE_CONFIG_DIR, CAO_ANTHROPIC_API_KEY, ...env } = request.env;
  const CLAUDE_CONFIG_DIR = (CAO_CLAUDE_CONFIG_DIR ?? env.CLAUDE_CONFIG_DIR) || undefined;
  return {
    ...request,
    env: { ...env, CLAUDE_CONFIG_DIR, ANTHROPIC_API_KEY: env.ANTHROPIC_API_KEY ?? CAO_ANTHROPIC_API_KEY },
  };
}

export function launch(given: LaunchRequest): LaunchPlan {
  const request = outsideOverlay(given);
  const { env, home, folder, disk, hookCommand, model } = request;
  const agentHome = env.CLAUDE_CONFIG_DIR ?? join(home, '.claude');
  const config = parseObject(disk.read(join(env.CLAUDE_CONFIG_DIR ?? home, '.claude.json')));
  const account = config?.hasCompletedOnboarding ? unknownKey(request, config) : firstRun(request, agentHome);
  const tools = permissions(request);
  // Not waited for, so that they add nothing to the agent's own time.
  const reports = hookCommand
    ? Object.fromEntries(HOOKS.map((event) => [event, hook(hookCommand(event), { async: true })]))
    : {};
  const settings = {
    ...account.settings,
    ...tools.settings,
    permissions: { allow: [`Read(/${request.messageFolder}/**)`] },
    hooks: { ...reports, ...tools.hooks },
  };
  return {
    args: [
      ...(tools.args ?? []),
      ...(request.consent === 'yolo' ? [] : ['--strict-mcp-config']),
      ...(model ? [`--model=${model}`] : []),
      ...['--session-id', request.conversation],
      ...['--settings', join(folder, 'settings.json')],
      ...(request.prompt ? ['--append-system-prompt-file', join(folder, 'prompt.md')] : []),
    ],
    env: { ...env, ...KEEP_COLOUR, ...PARENT_SESSION, ...account.env },
    files: { ...account.files, 'settings.json': JSON.stringify(settings), 'prompt.md': request.prompt },
    links: account.links,
    folders: account.folders,
    agentHome,
    namesConversation: true,
  };
}
