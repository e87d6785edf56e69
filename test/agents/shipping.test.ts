import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { findProgram } from '../../src/system/files.ts';
import { claudeCode } from '../lab/agents/claude-code.ts';
import { codex } from '../lab/agents/codex.ts';
import { Lab } from '../lab/lab.ts';
import { tool } from '../lab/model/server.ts';
import { eventually } from '../support/eventually.ts';
import { mcpClient } from '../support/mcp.ts';
import { readmeExamples } from '../support/readme.ts';
import { PROJECT, Sandbox } from '../support/sandbox.ts';
import { startServer } from '../support/server.ts';

// An install from git unpacks all the build tools, and builds.
vi.setConfig({ testTimeout: 300_000 });

/** The checkout as it is now, in a repository of its own: building in the real one would disturb the other tests. */
let source: Sandbox;
beforeAll(() => {
  source = new Sandbox();
  const filter = (path) => !['.git', 'node_modules', 'dist', 'fixtures'].includes(relative(PROJECT, path));
  cpSync(PROJECT, source.repo, { recursive: true, filter });
  source.git('add', '.');
  source.git('commit', '-qm', 'Add the source');
  symlinkSync(join(PROJECT, 'node_modules'), source.path('node_modules'));
});
afterAll(() => source.dispose());

/** There is no network here, so npm gets the user's settings and with them the cache that `npm ci` has filled. */
function withNpm(script, cwd, prefix = source.path('../prefix')) {
  const env = { npm_config_offline: 'true', npm_config_audit: 'false', npm_config_prefix: prefix };
  // `npm run` puts the checkout's build tools on the PATH, which would hide an install that lacks its own.
  const PATH = process.env.PATH.split(':').filter((folder) => !folder.endsWith('node_modules/.bin'));
  return execa('sh', ['-ec', script], { cwd, env: { ...env, PATH: PATH.join(':') } });
}

/** A lab with no cao. A global install into `lab.root` puts one on its PATH. */
async function emptyLab(agent) {
  const lab = await Lab.open({ agents: [agent] });
  onTestFinished(() => lab.dispose());
  // The lab's own Node is newer than the oldest that the package allows.
  symlinkSync(process.execPath, join(lab.bin, 'node'));
  rmSync(join(lab.bin, 'cao'));
  return lab;
}

/** In this turn the agent runs the installed cao both as a hook and as its MCP server. */
async function expectRealTurn(lab, agent) {
  await lab.ok('launch', '--provider', agent.id, '--name', 'dev', '--auto-approve');
  const turn = await lab.ok('send', 'dev', '--async', `[[hold:go]] ${tool('find_profiles', { query: 'reviewer' })}`);
  await eventually(async () => (await lab.json('explain', 'dev')).hooks.length > 0, 'a hook');
  lab.model.open('go');
  expect(await lab.json('wait', turn)).toMatchObject([
    { state: 'completed', reply: expect.stringMatching(/^RESULT .*built-in/s) },
  ]);
  await lab.ok('shutdown', 'dev');
}

test('the packed tarball installs with nothing else, and its three names work under Node', async () => {
  const lab = await emptyLab(codex);
  await withNpm('sh bin/release.sh package', source.repo);
  const tarball = source.path(`dist/release/cao-${manifest.version}.tgz`);
  await withNpm(`npm install --global --cache ${lab.root}/empty-cache ${tarball}`, lab.home, lab.root);

  const installed = join(lab.root, 'lib/node_modules/cao');
  expect(readdirSync(installed).sort()).toEqual(['LICENSE', 'README.md', 'dist', 'package.json', 'schemas']);
  const bundled = readFileSync(`${installed}/dist/THIRD-PARTY-NOTICES.txt`, 'utf8').match(/(?<=^=+\n)\S+/gm);
  expect(bundled).toEqual(expect.arrayContaining(['commander', 'preact', 'cross-spawn', '@xterm/headless']));
  expect(bundled).not.toContain('vitest');

  await expectRealTurn(lab, codex);
  const server = await startServer(lab, { command: ['cao-server'] });
  expect(await server.ok('GET', '/')).toContain('<script');
  const client = await mcpClient({ cao: (options) => lab.run('cao-mcp-server', [], options) }, { args: [] });
  expect(await client.call('find_profiles', { query: 'reviewer' })).toContainEqual(
    expect.objectContaining({ name: 'reviewer' }),
  );
});

test("the README's install from a git URL builds by itself", async () => {
  const lab = await emptyLab(claudeCode);
  await withNpm(readmeExamples().Install.join('\n'), source.repo, lab.root);
  await expectRealTurn(lab, claudeCode);
});

test("a release's binary needs no Node", async () => {
  const lab = await emptyLab(claudeCode);
  await withNpm('sh bin/release.sh binary && sh bin/release.sh checksums', source.repo);
  await withNpm('shasum -c SHA256SUMS', source.path('dist/release'));
  const name = `cao-${manifest.version}-${process.platform}-${process.arch}`;
  await execa('tar', ['-xzf', source.path(`dist/release/${name}.tar.gz`), '--strip-components=1', `${name}/cao`], {
    cwd: lab.bin,
  });

  // Claude Code is itself a native program.
  lab.env.PATH = lab.path('../few');
  mkdirSync(lab.env.PATH);
  const programs = {
    cao: join(lab.bin, 'cao'),
    claude: join(process.env.CAO_TEST_AGENTS, 'node_modules/.bin/claude'),
    ...Object.fromEntries(['tmux', 'git', 'sh'].map((each) => [each, findProgram(each)])),
  };
  for (const [each, path] of Object.entries(programs)) symlinkSync(path, join(lab.env.PATH, each));
  await expectRealTurn(lab, claudeCode);
});
