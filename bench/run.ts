// Usage: npm run bench [-- PART...], where a part is a provider's id or one of the names below.
import { cpus } from 'node:os';
import { benchAgents } from './agents.ts';
import { benchHook } from './hook.ts';
import { benchStatus } from './status.ts';

const PARTS = { status: benchStatus, hook: benchHook };
const DEFAULT_AGENTS = ['claude_code', 'codex', 'gemini_cli'];

const wanted = process.argv.length > 2 ? process.argv.slice(2) : [...Object.keys(PARTS), ...DEFAULT_AGENTS];
console.log(`${cpus().length} cores, ${cpus()[0].model}, ${process.platform} ${process.arch}\n`);
for (const [name, run] of Object.entries(PARTS)) if (wanted.includes(name)) await run();
await benchAgents(wanted);
