import { CaoError } from '../errors.ts';
import { claudeCode } from './claude-code/index.ts';
import { codex } from './codex/index.ts';
import { copilotCli } from './copilot-cli/index.ts';
import { demo } from './demo/index.ts';
import { geminiCli } from './gemini-cli/index.ts';
import type { Provider } from './provider.ts';
import { qwenCode } from './qwen-code/index.ts';

export const providers: Provider[] = [claudeCode, codex, geminiCli, copilotCli, qwenCode, demo];

const ALIASES = new Map([['mock_cli', demo.id]]);

/** By id, by the part of it before `_`, or by an alias. */
export function providerNamed(name: string): Provider {
  const wanted = ALIASES.get(name) ?? name;
  const provider = providers.find(({ id }) => id === wanted || id.split('_')[0] === wanted);
  if (provider) return provider;
  const known = providers.map(({ id }) => id).join(', ');
  throw new CaoError('usage', `No provider is named ${JSON.stringify(name)}. Use one of: ${known}.`);
}
