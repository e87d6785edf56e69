import { join } from 'node:path';
import { MARKER } from '../../system/self.ts';
import { KEEP_COLOUR, OWN_SERVER, runsUnasked } from '../common.ts';
import type { LaunchPlan, LaunchRequest } from '../provider.ts';

function plugin({ mcpServers, terminalId }: LaunchRequest): string {
  const servers = Object.entries(mcpServers).map(([name, { timeoutMs: _, ...server }]) => [
    name,
    'command' in server ? { ...server, env: { ...server.env, [MARKER]: terminalId } } : server,
  ]);
  return JSON.stringify({ name: 'cao', mcpServers: Object.fromEntries(servers) });
}

function unmetOf(request: LaunchRequest): string[] {
  const { mcpServers, trustRepo, workingDirectory, disk } = request;
  const timed = Object.keys(mcpServers).filter((name) => mcpServers[name]?.timeoutMs !== undefined);
  const approvesRepo =
    Object.keys(mcpServers).length > 0 && !trustRepo && disk.exists(join(workingDirectory, '.cursor', 'mcp.json'));
  return [
    timed.length > 0 && `it has no setting for an MCP timeout, so it may cut long calls to ${timed.join(', ')} short`,
    OWN_SERVER in mcpServers && !runsUnasked(request) && "it may ask before it runs cao's own tools",
    approvesRepo && "approving the profile's MCP servers also approves those in the repo's .cursor/mcp.json",
  ].filter((what) => typeof what === 'string');
}

export function launch(request: LaunchRequest): LaunchPlan {
  const { model, folder } = request;
  const hasServers = Object.keys(request.mcpServers).length > 0;
  return {
    args: [
      ...(runsUnasked(request) ? ['--force'] : []),
      ...(model ? ['--model', model] : []),
      ...(hasServers ? ['--plugin-dir', join(folder, 'plugin'), '--approve-mcps'] : []),
    ],
    env: KEEP_COLOUR,
    files: hasServers ? { 'plugin/plugin.json': plugin(request) } : {},
    // Its backend rejects every request that is made with --system-prompt.
    preamble: request.prompt,
    unmet: unmetOf(request),
    agentHome: join(request.home, '.cursor'),
    namesConversation: false,
  };
}
