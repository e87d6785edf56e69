import type { Loose } from '../../system/json.ts';
import { grantedTools, OWN_SERVER, runsUnasked } from '../common.ts';
import type { Grants, LaunchRequest, McpServer } from '../provider.ts';

const TOOLS: Record<keyof Grants, string[]> = {
  read: ['read_file'],
  list: ['list_directory', 'glob', 'grep_search'],
  write: ['write_file', 'edit'],
  shell: ['run_shell_command', 'monitor'],
  web: ['web_fetch'],
};

/**
 * When a call times out or fails, it reconnects, looks the tool up by the server's name, and runs it up to three times
 * more. It files tools under a name with "_" for ":", so with this name the look-up finds nothing to run again.
 */
const serverKey = (name: string): string => `${name}:`;

function serverConfig({ timeoutMs: timeout, ...server }: McpServer, trust: boolean): Loose {
  if ('command' in server) return { ...server, timeout, trust };
  return { [server.type === 'http' ? 'httpUrl' : 'url']: server.url, headers: server.headers, timeout, trust };
}

export const mcpConfig = ({ mcpServers }: LaunchRequest): Loose => ({
  mcpServers: Object.fromEntries(
    Object.entries(mcpServers).map(([name, server]) => [serverKey(name), serverConfig(server, name === OWN_SERVER)]),
  ),
});

/** Which tools it is offered, and whether they run unasked. */
export function toolArgs(request: LaunchRequest): string[] {
  const { limits, consent, mcpServers, terminalId } = request;
  // An empty list would allow everything, so neither is ever empty.
  const servers = [terminalId, ...Object.keys(mcpServers).map(serverKey)];
  const granted = ['todo_write', ...(limits ? grantedTools(limits, TOOLS) : [])];
  const excluded = [
    // With this, MCP tools are hidden until it is called.
    'tool_search',
    // It is for its own subagents, and has the name of one of cao's.
    ...(limits || Object.hasOwn(mcpServers, OWN_SERVER) ? ['send_message'] : []),
    // The allow-list does not cover these. A skill can bring hooks, which run commands.
    ...(limits ? ['agent', 'task_stop', ...(limits.shell ? [] : ['skill'])] : []),
  ];
  return [
    `--approval-mode=${runsUnasked(request) ? 'yolo' : 'default'}`,
    `--exclude-tools=${excluded.join(',')}`,
    ...(limits ? [`--core-tools=${granted.join(',')}`] : []),
    ...(consent === 'yolo' ? [] : [`--allowed-mcp-server-names=${servers.join(',')}`]),
  ];
}
