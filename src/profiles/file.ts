import { parse as parsePath } from 'node:path';
import { parseDocument } from 'yaml';
import * as z from 'zod/mini';
import { CaoError, messageOf } from '../errors.ts';
import { readText } from '../system/read-text.ts';
import { DEVELOPER_TOOLS, type Profile } from './profile.ts';

const FRONT_MATTER = /^\s*---[ \t]*\n([\s\S]*?)^(?:---|\.\.\.)[ \t]*$/m;
const WORD = z.nullish(z.string());
const TEXTS = z._default(z.record(z.string(), z.string()), {});
const SERVER = z.union([
  z.object({
    command: z.string(),
    args: z._default(z.array(z.string()), []),
    env: TEXTS,
    timeout: z.optional(z.number()),
  }),
  z.object({ type: z.enum(['http', 'sse']), url: z.string(), headers: TEXTS, timeout: z.optional(z.number()) }),
]);
const FIELDS = z.looseObject({
  name: WORD,
  provider: WORD,
  model: WORD,
  role: WORD,
  allowedTools: z.nullish(z.array(z.string())),
  mcpServers: z.nullish(z.record(z.string(), SERVER)),
});
const EXPECTED: Record<string, string> = { allowedTools: 'a list of words', mcpServers: 'a map of servers' };

const ROLES = new Map([
  ['developer', DEVELOPER_TOOLS],
  ['reviewer', ['@builtin', 'fs_read', 'fs_list', '@cao-mcp-server']],
  ['supervisor', ['@cao-mcp-server', 'fs_read', 'fs_list']],
]);

function readFields(path: string, yaml: string): z.infer<typeof FIELDS> {
  const document = parseDocument(yaml, { prettyErrors: false });
  const [error] = document.errors;
  if (error) {
    const line = yaml.slice(0, error.pos[0]).split('\n').length + 1;
    throw new CaoError('usage', `${path}:${line}: ${error.message}. Mend the profile's front matter.`);
  }
  let value: unknown;
  try {
    value = document.toJS() ?? {};
  } catch (cause) {
    throw new CaoError('usage', `${path}: ${messageOf(cause)}. Mend the profile's front matter.`, { cause });
  }
  const result = FIELDS.safeParse(value);
  if (result.success) return result.data;
  const field = result.error.issues[0]?.path[0]?.toString();
  const problem = field
    ? `"${field}" must be ${EXPECTED[field] ?? 'text'}`
    : 'the front matter must be "key: value" lines';
  throw new CaoError('usage', `${path}: ${problem}. Mend the profile.`);
}

export function parseProfile(path: string, source: string): Profile {
  const text = source.replace(/\r\n?/g, '\n');
  const opens = /^\s*---[ \t]*\n/.test(text);
  const header = opens ? text.match(FRONT_MATTER) : null;
  if (opens && !header)
    throw new CaoError('usage', `${path}: the front matter never ends. Close it with a "---" line.`);
  const fields = readFields(path, header?.[1] ?? '');
  const { name, provider, model, role, allowedTools, mcpServers } = fields;

  const tools = allowedTools ?? ROLES.get(role ?? 'developer');
  if (!tools)
    throw new CaoError('usage', `${path}: no role is named "${role}". Use one of: ${[...ROLES.keys()].join(', ')}.`);
  const servers = Object.entries(mcpServers ?? {}).map(([key, { timeout, ...server }]) => [
    key,
    { ...server, timeoutMs: timeout },
  ]);
  return {
    name: name || parsePath(path).name,
    prompt: text.slice((header?.index ?? 0) + (header?.[0].length ?? 0)).trim(),
    provider: provider ?? undefined,
    model: model ?? undefined,
    allowedTools: tools,
    mcpServers: Object.fromEntries(servers),
    fields,
  };
}

export const readProfile = async (path: string): Promise<Profile> =>
  parseProfile(path, await readText(path, 'profile'));
