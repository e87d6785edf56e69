import { dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { overlay, type ProviderSettings } from '../../config/config.ts';
import { commandShape } from '../../config/config-file.ts';
import { suggest } from '../../config/spelling.ts';
import { isName, NAME_RULE } from '../../config/words.ts';
import { ARGUMENTS, readYaml, VARIABLES } from '../../config/yaml.ts';
import type { KeyPath, YamlDocument } from '../../config/yaml-document.ts';
import { CaoError } from '../../errors.ts';
import type { Pattern, ScreenRules } from '../../status/rules.ts';
import { KEEP_COLOUR, OWN_SERVER, runsUnasked } from '../common.ts';
import { builtInNamed } from '../index.ts';
import type { LaunchPlan, LaunchRequest, Provider } from '../provider.ts';
import { definedProvider } from './definition.ts';
import { KEYS, screenShapes } from './schema.ts';

export interface OwnProvider {
  provider: Provider;
  /** Its command and variables, which the user's config can override like any provider's. */
  settings: ProviderSettings;
}

const FLAGS = z.partial(z.strictObject({ model: ARGUMENTS, prompt: ARGUMENTS, unasked: ARGUMENTS }));
const PROMPT_FILE = 'prompt.md';

function checkRules(
  { rules = [], layouts = [] }: Partial<Pick<ScreenRules, 'rules' | 'layouts'>>,
  at: KeyPath,
  file: YamlDocument,
): void {
  for (const [index, layout] of layouts.entries()) checkRules(layout, [...at, 'layouts', index], file);
  for (const [index, { id, status, box, when = {} }] of rules.entries()) {
    const fail = (problem: string): Error => file.error([...at, 'rules', index], `the rule "${id}" ${problem}`);
    if (rules.findIndex((other) => other.id === id) < index) throw fail('is given twice. Rename one.');
    if ((status === 'idle' || status === 'completed') && !box && !Object.values(when).some(Boolean))
      throw fail('would call any screen ready. Give it "box: true" or a "when".');
  }
}

function planOf(flags: z.infer<typeof FLAGS>, request: LaunchRequest): LaunchPlan {
  const { model, prompt, folder, mcpServers } = request;
  const values: Record<string, string> = { model: model ?? '', prompt, prompt_file: join(folder, PROMPT_FILE) };
  const words = [model && flags.model, prompt && flags.prompt, runsUnasked(request) && flags.unasked];
  const unmet = [
    model && !flags.model && 'the model is not passed on: its file has no "flags.model"',
    Object.keys(mcpServers).some((name) => name !== OWN_SERVER) && 'its MCP servers are not started',
  ];
  return {
    args: words
      .flatMap((some) => some || [])
      .map((word) => word.replace(/\{(model|prompt|prompt_file)\}/g, (_, name: string) => values[name] ?? '')),
    env: KEEP_COLOUR,
    preamble: flags.prompt ? undefined : prompt,
    files: { [PROMPT_FILE]: prompt },
    unmet: unmet.flatMap((text) => text || []),
    agentHome: folder,
    namesConversation: false,
  };
}

async function readAgent(id: string, path: string): Promise<OwnProvider> {
  if (!isName(id)) throw new CaoError('usage', `${path}: "${id}" cannot name a provider. Use ${NAME_RULE}.`);
  const linear = new Set<Pattern>();
  const shape = z.strictObject({
    label: z.optional(z.string()),
    command: commandShape(dirname(path)),
    install: z.optional(z.string()),
    env: z.optional(VARIABLES),
    flags: z.optional(FLAGS),
    lineByLine: z.optional(z.boolean()),
    enterDelayMs: z.optional(z.number().check(z.gte(0), z.lte(5000))),
    interruptKeys: z.optional(KEYS),
    screen: screenShapes(linear).whole,
  });
  const { value, file } = await readYaml(path, 'provider', shape);
  const { label = id, command, env, flags = {}, lineByLine = false, enterDelayMs = 0, interruptKeys, screen } = value;
  checkRules(screen, ['screen'], file);
  const agent = { label, lineByLine, enterDelayMs, interruptKeys };
  const provider: Provider = {
    ...definedProvider({ id, path, screen, linear: [...linear], agent }),
    program: { name: command[0] ?? id, install: value.install ?? `cao config set providers.${id}.command PATH` },
    launch: async (request) => planOf(flags, request),
  };
  return { provider, settings: { command, env } };
}

/** A rule with a built-in id takes that rule's place, and a new one is tried before all of those. */
async function readOverride({ id, screen: base }: Provider, path: string): Promise<OwnProvider> {
  const linear = new Set<Pattern>();
  const { value, file } = await readYaml(
    path,
    'provider',
    z.strictObject({ screen: screenShapes(linear, base).override }),
  );
  const { rules: own = [], remove = [], ...rest } = value.screen;
  checkRules(value.screen, ['screen'], file);
  const ids = base.rules.map((rule) => rule.id);
  const stray = remove.find((name) => !ids.includes(name));
  if (stray !== undefined)
    throw file.error(['screen', 'remove'], `${id} has no rule "${stray}". ${suggest(stray, ids)}`);
  const kept = base.rules.filter((rule) => !remove.includes(rule.id));
  const rules = [
    ...own.filter((rule) => !kept.some((old) => old.id === rule.id)),
    ...kept.map((old) => own.find((rule) => rule.id === old.id) ?? old),
  ];
  const screen = { ...overlay(base, rest as typeof base), rules };
  return { provider: definedProvider({ id, path, screen, linear: [...linear] }), settings: {} };
}

/** A file named after a built-in provider overrides its screen rules. Any other is a new agent. */
export function readProvider(id: string, path: string): Promise<OwnProvider> {
  const builtIn = builtInNamed(id);
  return builtIn ? readOverride(builtIn, path) : readAgent(id, path);
}
