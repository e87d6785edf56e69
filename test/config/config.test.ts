import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/config.ts';
import { isTrusted, offerTrust } from '../../src/config/trust.ts';
import { readVariables, writeVariables } from '../../src/config/variables.ts';
import { STORE, scratchHome } from '../support/home.ts';

const USER = '.config/cao/config.yaml';

test("the repo's config is over the user's, which is over the Python CAO's settings", async () => {
  const { context, home, warnings } = scratchHome({
    [`${STORE}/settings.json`]:
      '{\n\t"agents": {"roles": {"a": ["fs_read"], "b": ["*"], "reviewer": ["*"]}}, "x": 1\n}',
    [USER]: 'provider: codex\nroles: {b: fs_list}\nproviders:\n  claude: {args: -a -b, env: {A: 1.10, B: user}}',
    'repo/.cao/config.yaml': 'provider: demo\nproviders:\n  claude_code: {command: bin/wrap -x, env: {B: repo}}',
  });
  expect((await loadConfig(context)).provider).toBe('codex');
  expect(warnings).toEqual([expect.stringContaining('config.yaml was skipped')]);
  expect(await loadConfig({ ...context, trustRepo: true })).toEqual({
    provider: 'demo',
    roles: { a: ['fs_read'], b: ['fs_list'] },
    providers: {
      claude_code: { command: [`${home}/repo/bin/wrap`, '-x'], args: ['-a', '-b'], env: { A: '1.10', B: 'repo' } },
    },
    agents: {},
  });
});

test.for([
  ['provider: demo\nprovders: {}', ':2: "provders" is not a known key. Write "providers"'],
  ['roles:\n  audit: [fs_raed]', ':2: "fs_raed" names no tool. Write "fs_read"'],
  ['roles:\n  reviewer: ["*"]', ':2: the role "reviewer" is built in'],
  ['providers:\n  demo:\n    env:\n      a b: c', ':4: "providers.demo.env.a b" cannot be a name'],
])('the config %j is refused', async ([text, message]) => {
  await expect(loadConfig(scratchHome({ [USER]: text }).context)).rejects.toThrow(`config.yaml${message}`);
});

test.for(['config.yaml', 'agents/a.md', 'agents/b/agent.md', 'providers/p.yaml'])(
  'a yes lasts until %s changes',
  async (path) => {
    const { context, write } = scratchHome({ 'repo/.cao/config.yaml': '', 'repo/.cao/agents/a.md': '' });
    expect(await isTrusted(context)).toBe(false);
    (await offerTrust(context.cwd))();
    expect(await isTrusted({ ...context, cwd: `${context.cwd}/.cao` })).toBe(true);
    write(`repo/.cao/${path}`, '# changed');
    expect(await isTrusted(context)).toBe(false);
  },
);

test('a yes does not reach another repo with the same files', async () => {
  const { context, home } = scratchHome({ 'repo/.cao/config.yaml': '', 'other/.cao/config.yaml': '' });
  (await offerTrust(context.cwd))();
  expect(await isTrusted({ ...context, cwd: `${home}/other` })).toBe(false);
});

test("variables are read in python-dotenv's dialect, and any value survives", () => {
  scratchHome({ [`${STORE}/.env`]: `# note\r\nA='it\\'s'\r\nexport B = two words # why\r\nC="x\\ny"\r\nD=gone` });
  const value = `a "b" 'c' \\n $d #e\nF=line`;
  writeVariables({ E: value, D: undefined });
  expect(Object.fromEntries(readVariables())).toEqual({ A: "it's", B: 'two words', C: 'x\ny', E: value });
});
