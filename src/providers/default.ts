import { loadConfig } from '../config/config.ts';
import type { Context } from '../config/context.ts';
import { CaoError } from '../errors.ts';
import { loadProvider, loadProviders } from './load.ts';
import { locateProgram } from './program.ts';
import type { Provider } from './provider.ts';

const refuse = async (usable: Provider[]): Promise<Provider> => {
  const ids = usable.map(({ id }) => id).join(', ');
  throw new CaoError('usage', `No provider was chosen. Pass --provider, or set CAO_PROVIDER, to one of: ${ids}.`);
};

/** For when neither the caller nor the profile names one. `choose` gets the installed ones, if it comes to that. */
export async function defaultProvider(context: Context, choose = refuse): Promise<Provider> {
  const named = process.env.CAO_PROVIDER || (await loadConfig(context)).provider;
  if (named) return loadProvider(named, context);
  const usable = (await loadProviders(context)).filter(
    ({ program }) => 'run' in program || locateProgram(program, context.env.PATH ?? process.env.PATH),
  );
  const [only, ...others] = usable.filter(({ program }) => 'name' in program);
  return only && others.length === 0 ? only : choose(usable);
}
