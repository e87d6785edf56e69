import { CaoError } from '../errors.ts';

import type { McpServer } from '../providers/provider.ts';
import type { Loose } from '../system/json.ts';

export interface Profile {
  name: string;
  /** Added to the agent's system prompt. */
  prompt: string;
  provider?: string;
  model?: string;
  allowedTools: string[];
  mcpServers: Record<string, McpServer>;
  delegates?: string[];
 /** The whole front matter. */
  fields: Loose;
}

export const DEVELOPER_TOOLS = ['@builtin', 'fs_*', 'execute_bash', 'web_fetch', '@cao-mcp-server'];

const DEVELOPER: Profile = {
  name: 'developer',
  prompt: [
    'You are a software developer working in this repository.',
    'Do what each message asks, follow the conventions of the code around you, and check your work by running it.',
    'Your last message of a turn is handed to whoever sent the task, often a script or another agent, so make it',
    'stand alone: say what you did, what you checked, and what is left.',
  ].join(' '),
  allowedTools: DEVELOPER_TOOLS,
  mcpServers: {},
  fields: {},
};

/** The built-in profile by name, or a Markdown file by path. */
export async function loadProfile(nameOrPath: string): Promise<Profile> {
  if (nameOrPath.replace(/^builtin:/, '') === DEVELOPER.name) return DEVELOPER;
  if (/\/|\.(md|markdown)$/i.test(nameOrPath)) return (await import('./file.ts')).readProfile(nameOrPath);
  const next = `Use "${DEVELOPER.name}", or the path of a Markdown file.`;
  throw new CaoError('usage', `No profile is named ${JSON.stringify(nameOrPath)}. ${next}`);
}
