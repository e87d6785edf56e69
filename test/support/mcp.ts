import { createInterface } from 'node:readline';

/** Starts `cao ARGS` in the sandbox and speaks MCP to it. `call` returns a tool's result, parsed where it is JSON. */
export async function mcpClient(box, { env, args = ['mcp-server'] } = {}) {
  const server = box.cao(...args, { env, stdin: 'pipe', buffer: false });
  const pending = new Map();
  createInterface({ input: server.stdout }).on('line', (line) => pending.get(JSON.parse(line).id)?.(JSON.parse(line)));
  const write = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  function request(method, params) {
    const id = pending.size + 1;
    write({ id, method, params });
    return new Promise((resolve) => pending.set(id, resolve));
  }
  await request('initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'test', version: '1' },
  });
  write({ method: 'notifications/initialized' });
  async function call(name, input = {}) {
    const [{ text }] = (await request('tools/call', { name, arguments: input })).result.content;
    return /^(\{|\[[{\]])/.test(text) ? JSON.parse(text) : text;
  }
  return { server, request, call };
}
