import { CaoError } from '../../errors.ts';
import { type Pattern, runWith, type ScreenRules } from '../../status/rules.ts';
import { GUARD } from '../common.ts';
import { builtInNamed } from '../index.ts';
import type { Provider } from '../provider.ts';
import { linearRegExp } from './linear.ts';

/** What a running terminal needs of a YAML provider, checked and merged. It is stored, so it holds no variables. */
export interface Definition {
  id: string;
  path: string;
  screen: ScreenRules;
  /** The user's patterns that could backtrack without bound. */
  linear: Pattern[];
  /** For a new agent; an override has none. */
  agent?: { label: string; lineByLine: boolean; enterDelayMs: number; interruptKeys?: string[] };
}

const made = new WeakMap<Definition, Provider>();

function newAgent({ id, path, screen, agent }: Definition): Provider {
  if (!agent) throw new CaoError('state', `This cao has no provider "${id}" for ${path} to override. Upgrade cao.`);
  const { label, lineByLine, enterDelayMs, interruptKeys } = agent;
  return {
    id,
    label,
    program: { name: id, install: `$EDITOR ${path}` },
    testedWith: null,
    enforcement: null,
    signIn: 'Run it by itself, and sign in.',
    launch: () => Promise.reject(new Error(`${id} must be loaded from ${path} to be launched`)),
    screen,
    input: ({ text, raw }) => {
      // Such a program would run each line as it arrived, and take a tab as a wish for completion.
      if (lineByLine && /[\n\t]/.test(text)) return undefined;
      return { paste: !raw && /^\s*[/!]/.test(text) ? GUARD + text : text };
    },
    enterDelayMs,
    interruptKeys,
  };
}

/** Couriers and `status` get their provider here, from the launch's record, and parse no YAML. */
export function definedProvider(definition: Definition): Provider {
  const known = made.get(definition);
  if (known) return known;
  for (const pattern of definition.linear) runWith(pattern, linearRegExp);
  const base = (definition.agent ? undefined : builtInNamed(definition.id)) ?? newAgent(definition);
  const provider = { ...base, screen: definition.screen, definition };
  made.set(definition, provider);
  return provider;
}
