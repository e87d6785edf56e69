import { CaoError } from '../errors.ts';
import { claudeCode } from './claude-code/index.ts';
import { codex } from './codex/index.ts';
import { copilotCli } from './copilot-cli/index.ts';
import { cursorCli } from './cursor-cli/index.ts';
import { demo } from './demo/index.ts';
import { geminiCli } from './gemini-cli/index.ts';
import { hermes } from './hermes/index.ts';
import { kimiCli } from './kimi-cli/index.ts';
import { kiroCli } from './kiro-cli/index.ts';
import { opencodeCli } from './opencode-cli/index.ts';
import type { Provider } from './provider.ts';
import { qCli } from './q-cli/index.ts';
import { qwenCode } from './qwen-code/index.ts';

export const providers: Provider[] = [
  claudeCode,
  codex,
  geminiCli,
  copilotCli,
  opencodeCli,
  kimiCli,
  qwenCode,
  kiroCli,
  qCli,
  cursorCli,
  hermes,
  demo,
];

const ALIASES = new Map([['mock_cli', demo.id]]);

/** By id, by the part of it before `_`, or by an alias. */
export function builtInNamed(name: string): Provider | undefined {
  const wanted = ALIASES.get(name) ?? name.toLowerCase();
  return providers.find(({ id }) => id === wanted || id.split('_')[0] === wanted);
}

/** A provider as it is built in. `loadProvider` gives it as the user has set it up. */
export function providerNamed(name: string, others: string[] = []): Provider {
  const provider = builtInNamed(name);
  if (provider) return provider;
  const known = [...new Set([...providers.map(({ id }) => id), ...others])].join(', ');
  throw new CaoError('usage', `No provider is named ${JSON.stringify(name)}. Use one of: ${known}.`);
}
