// npm run chaos -- [--messages N] [--terminals N] [--seed N] [--rate 0..1] [--agents claude,codex] [--busy] [--keep DIR]
// docs/reliability.md has the method.
import { cpSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { runChaos } from './chaos.ts';
import { demoFleet, realFleet } from './fleets.ts';
import { tableOf } from './table.ts';

const text = { type: 'string' };
const { values } = parseArgs({
  options: {
    messages: text,
    terminals: text,
    seed: text,
    rate: text,
    agents: text,
    keep: text,
    busy: { type: 'boolean' },
  },
});
const agents = values.agents?.split(',');
const defaults = { messages: agents ? 200 : 2000, terminals: agents ? agents.length * 2 : 20, seed: 1, rate: 0.3 };
const options = Object.fromEntries(
  Object.entries(defaults).map(([name, usual]) => [name, Number(values[name] ?? usual)]),
);
const wrong = Object.keys(options).find((name) => !(options[name] >= 0));
if (wrong) throw new Error(`--${wrong} takes a number, and got "${values[wrong]}".`);

const fleet = agents ? await realFleet(agents) : demoFleet();
const { box } = fleet;
for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => box.dispose().finally(() => process.exit(130)));
try {
  const loadCores = () => {
    for (let core = 0; core < availableParallelism(); core++) box.run('sh', ['-c', 'while :; do :; done']);
  };
  const result = await runChaos(fleet, { ...options, onLaunched: values.busy ? loadCores : undefined });
  console.log(tableOf(result));
  if (values.keep) {
    cpSync(box.path('.git/cao'), values.keep, { recursive: true });
    writeFileSync(`${values.keep}/facts.json`, JSON.stringify(result.facts, null, 1));
    writeFileSync(`${values.keep}/screens.txt`, await box.screens());
  }
  process.exitCode = Number(result.violations.length > 0);
} finally {
  await box.dispose();
}
process.exit();
