import { loadConfig, type ProviderSettings } from '../config/config.ts';
import type { Context } from '../config/context.ts';
import { findProgram } from '../system/files.ts';
import { providerNamed, providers } from './index.ts';
import type { Environment, Provider } from './provider.ts';

/** The provider with `providers.<id>` of the config built into its launch. `--env` beats the config's variables. */
function configured(provider: Provider, settings: ProviderSettings | undefined, flags: Environment): Provider {
  if (!settings) return provider;
  const { command: [name, ...lead] = [], args = [] } = settings;
  const env = { ...settings.env, ...flags };
  const install = `cao config set providers.${provider.id}.command PATH`;
  const program = name === undefined ? provider.program : { name, install };
  return {
    ...provider,
    program: 'name' in program ? { ...program, name: findProgram(program.name, env.PATH) ?? program.name } : program,
    launch: async (request) => {
      const plan = await provider.launch({
        ...request,
        env: { ...request.env, ...env },
        home: env.HOME || request.home,
      });
      return { ...plan, args: [...lead, ...plan.args, ...args], env: { ...env, ...plan.env } };
    },
  };
}

/** A provider as this user has set it up. Whatever launches an agent gets its provider here. */
export async function loadProvider(name: string, context: Context): Promise<Provider> {
  const provider = providerNamed(name);
  return configured(provider, (await loadConfig(context)).providers[provider.id], context.env);
}

export async function loadProviders(context: Context): Promise<Provider[]> {
  const config = await loadConfig(context);
  return providers.map((provider) => configured(provider, config.providers[provider.id], context.env));
}
