import { readFileSync } from 'node:fs';
import { mcpClient } from '../test/support/mcp.ts';
import { Sandbox } from '../test/support/sandbox.ts';
import { median, ms, printTable, runSync, timed, times } from './measure.ts';

const STARTS = 31;
const HANDOFFS = 15;
const INITIALIZE = {
  jsonrpc: '2.0',
  id: 1,
  method: 'initialize',
  params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'bench', version: '1' } },
};

async function initialize(box) {
  const start = performance.now();
  const server = Bun.spawn([`${box.bin}/cao`, 'mcp-server'], { cwd: box.cwd, env: box.env, stdin: 'pipe' });
  server.stdin.write(`${JSON.stringify(INITIALIZE)}\n`);
  await server.stdout.getReader().read();
  const elapsed = performance.now() - start;
  server.stdin.end();
  await server.exited;
  return elapsed;
}

export async function benchMcp() {
  const box = new Sandbox();
  try {
    const cao = (...args) => runSync(box, `${box.bin}/cao`, args);
    const [version, starts, direct, handoffs] = [[], [], [], []];
    for (let run = 0; run < STARTS; run++) {
      version.push(await timed(() => cao('--version')));
      starts.push(await initialize(box));
    }
    const id = await box.ok('launch', '--provider', 'demo');
    const { call, request, server } = await mcpClient(box, { env: { CAO_TERMINAL_ID: id } });
    const schema = JSON.stringify((await request('tools/list')).result.tools).length;
    for (let run = 0; run < HANDOFFS; run++) {
      direct.push(await timed(() => cao('launch', 'hello', '--provider', 'demo', '--name', 'direct')));
      cao('shutdown', 'direct');
      handoffs.push(
        await timed(async () => {
          const { output } = await call('handoff', { agent_profile: 'developer', message: 'hello' });
          if (output !== 'You said: hello') throw new Error('The handoff returned the wrong reply.');
        }),
      );
    }
    const peak =
      process.platform === 'linux' &&
      readFileSync(`/proc/${server.pid}/status`, 'utf8').match(/VmHWM:\s*(\d+)/)[1] / 1024;
    printTable(
      ['Median', 'Beside', 'MCP server', 'Difference'],
      [
        [
          'answer to initialize, beside cao --version',
          ms(median(version)),
          ms(median(starts)),
          times(median(starts), median(version)),
        ],
        [
          'handoff, beside launch and turn',
          ms(median(direct)),
          ms(median(handoffs)),
          ms(median(handoffs) - median(direct)),
        ],
        [`peak memory, after ${HANDOFFS} handoffs`, '', peak ? `${peak.toFixed(0)} MiB` : 'not measured', ''],
        ['tool schema', '', `${schema} bytes`, ''],
      ],
    );
  } finally {
    await box.dispose();
  }
}
