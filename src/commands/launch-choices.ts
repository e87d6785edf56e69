import { CaoError } from '../errors.ts';
import { loadProfile } from '../profiles/profile.ts';
import { providerNamed, providers } from '../providers/index.ts';
import type { Consent, Provider } from '../providers/provider.ts';
import { findProgram } from '../system/files.ts';
import { type Agent, commandOf } from '../terminals/launch.ts';
import { onTerminal, print } from './shared/print.ts';

export interface ChoiceOptions {
  agents: string;
  provider?: string;
  autoApprove?: boolean;
  yolo?: boolean;
  ask?: boolean;
}

const ask = async (question: string): Promise<string> => (await import('./shared/prompt.ts')).ask(question);

async function defaultProvider(path: string | undefined): Promise<Provider> {
  if (process.env.CAO_PROVIDER) return providerNamed(process.env.CAO_PROVIDER);
  const usable = providers.filter(({ program }) => 'run' in program || findProgram(program.name, path));
  const [only, ...others] = usable.filter(({ program }) => 'name' in program);
  if (only && others.length === 0) return only;
  const ids = usable.map(({ id }) => id);
  if (!onTerminal())
    throw new CaoError(
      'usage',
      `No provider was chosen. Pass --provider, or set CAO_PROVIDER, to one of: ${ids.join(', ')}.`,
    );
  print.note(ids.map((id, index) => `  ${index + 1}. ${id}`).join('\n'));
  const answer = await ask('Which provider? ');
  return usable[Number(answer) - 1] ?? providerNamed(answer);
}

export async function chooseAgents(options: ChoiceOptions, path: string | undefined): Promise<Agent[]> {
  const agents: Agent[] = [];
  let fallback: Provider | undefined;
  for (const name of options.agents.split(',')) {
    const profile = await loadProfile(name.trim());
    const named = options.provider ?? profile.provider;
    if (named === undefined) fallback ??= await defaultProvider(path);
    const provider = named === undefined && fallback ? fallback : providerNamed(named ?? '');
    // A missing agent is reported before anyone is asked for consent.
    commandOf(provider, path);

    agents.push({ profile, provider });
  }
  return agents;
}

export async function chooseConsent(options: ChoiceOptions, agents: Agent[], folder: string): Promise<Consent> {
  if (options.yolo) return 'yolo';
  if (options.autoApprove) return 'auto-approve';
  if (options.ask) return 'ask';
  if (!onTerminal()) return 'none';
  const tools = agents.map(
    ({ profile, provider }) => `Tools:  ${profile.allowedTools.join(', ')} (${profile.name} on ${provider.id})`,
  );
  print.note([`Folder: ${folder}`, ...tools].join('\n'));
  if (/^(y|yes|)$/i.test(await ask('Trust this folder, and let these tools run unasked? [Y/n] ')))
    return 'auto-approve';
  throw new CaoError('interrupted', 'Nothing was started. With --ask, the agent asks before it changes anything.', {
    exitCode: 1,
  });
}
