// biome-ignore-all lint/suspicious/noTemplateCurlyInString: profiles name their variables this way
import { once } from 'node:events';
import { renameSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { eventually } from '../support/eventually.ts';
import { sandbox, withDemo, withMock } from '../support/fixtures.ts';

const HOME = '../home/.aws/cli-agent-orchestrator';
const CONFIG = '../home/.config/cao/config.yaml';

test("the config's provider, command, arguments and variables reach the agent", async () => {
  const box = withMock();
  renameSync(`${box.bin}/claude`, `${box.bin}/else where`);
  box.write(CONFIG, '# Mine.\nproviders:\n  claude:\n    env: {A: config}\n');
  await box.ok('config', 'set', 'provider', 'claude');
  await box.ok('config', 'set', 'providers.claude.command', `env WRAPPED=1 "${box.bin}/else where"`);
  await box.ok('config', 'set', 'providers.claude_code.args', '--extra "two words"');
  await box.ok('config', 'set', 'providers.claude.env.B', '007');
  await box.ok('launch', '--auto-approve', '--env', 'A=flag', '--', '--last');
  const [{ args, env }] = box.mockLog('start');
  expect([args.slice(-3), env]).toMatchObject([
    ['--extra', 'two words', '--last'],
    { WRAPPED: '1', A: 'flag', B: '007' },
  ]);
  expect(await box.ok('config', 'get', 'providers.claude.env.B')).toBe('007');
  expect(await box.ok('config', 'list')).toContain('providers.claude_code.env.B = ***');

  const before = box.read(CONFIG);
  expect(before).toMatch(/^# Mine\./);
  for (const words of ['provider nope', 'providers.nope.args x', 'notfy x', 'roles.a fs_raed', 'provider.x y'])
    expect((await box.cao('config', 'set', ...words.split(' '))).exitCode, words).toBe(2);
  expect(box.read(CONFIG)).toBe(before);
  await box.ok('config', 'unset', 'provider');
  expect((await box.cao('config', 'get', 'provider')).exitCode).toBe(1);
});

test("a repo's files are skipped aloud until a yes on a terminal, and again once they change", async () => {
  const box = sandbox();
  box.write('.cao/config.yaml', 'provider: demo\n');
  const skipped = { exitCode: 2, stderr: expect.stringContaining('.cao/config.yaml was skipped') };
  expect(await box.cao('launch')).toMatchObject(skipped);
  expect(await box.ok('config', 'get', 'provider', '--trust-repo')).toBe('demo');
  expect(await box.cao('launch')).toMatchObject(skipped);

  const pane = await box.openSession('cao config list; read x');
  const shows = (text) => eventually(async () => (await box.screens()).includes(text), text);
  await shows('Trust them');
  await box.tmux('send-keys', '-t', pane, 'y', 'Enter');
  await shows('provider = demo');
  await box.ok('config', 'set', '--repo', 'notify', 'true');
  expect(await box.cao('launch')).toMatchObject({ exitCode: 0, stderr: '' });
  box.write('.cao/agents/new.md', 'New.');
  expect(await box.cao('launch')).toMatchObject(skipped);
});

test('--yolo beats --allowed-tools, which beats the profile', async () => {
  const box = sandbox();
  const launch = (...flags) => box.json('launch', '--provider', 'demo', '--agents', 'reviewer', ...flags);
  const tools = ['--allowed-tools', 'fs_read,fs_write', '--allowed-tools', 'web_fetch'];
  expect((await launch(...tools)).terminals[0].allowed_tools).toEqual(['fs_read', 'fs_write', 'web_fetch']);
  expect((await launch(...tools, '--yolo')).terminals[0].allowed_tools).toEqual(['*']);
  expect((await launch('--allowed-tools', 'bash')).error.message).toContain('"bash" names no tool');
});

test('a profile is created, installed with a provider, launched and removed', async () => {
  const box = sandbox();
  const path = await box.ok('profile', 'create', 'mine', '-t', 'reviewer');
  expect((await box.cao('profile', 'create', 'mine')).exitCode).toBe(2);
  expect(await box.ok('profile', 'validate', path)).toBe(`${path} is valid.`);
  box.write('mine.md', box.read('mine.md').replace('role:', '# Kept.\nskills: [${SKILL}]\nrole:'));
  await box.ok('install', 'mine.md', '--provider', 'mock_cli', '--env', 'SKILL=secret');
  expect(box.read(`${HOME}/agent-store/mine.md`)).toMatch(/# Kept\.\nskills: \[ ?\$\{SKILL\} ?\]/);
  expect([await box.ok('env', 'get', 'SKILL'), await box.ok('env', 'list')]).toEqual(['secret', 'SKILL=***']);
  expect(statSync(box.path(`${HOME}/.env`)).mode & 0o777).toBe(0o600);
  expect((await box.json('launch', '--agents', 'mine')).terminals).toMatchObject([{ name: 'mine', provider: 'demo' }]);

  box.write('mine.md', '---\nrole: nope\n---\n');
  expect(await box.cao('profile', 'validate', 'mine.md')).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/^\[error\]/),
  });
  for (const source of ['mine.md', 'nowhere']) expect((await box.cao('install', source)).exitCode).toBe(2);
  expect(await box.ok('profile', 'show', 'mine')).toMatch(/provider: +demo.*delegates: +\(none\)/s);
  expect((await box.cao('profile', 'remove', 'mine')).exitCode).toBe(2);
  await box.ok('profile', 'remove', 'mine', '-y');
  expect(await box.ok('profile', 'list')).not.toContain('mine');
});

test('install fetches only from an allowed host, and follows no redirect', async () => {
  const asked = [];
  const server = createServer(({ url }, response) => {
    asked.push(url);
    if (url === '/moved.md') response.writeHead(302, { location: '/remote.md' }).end();
    else if (url === '/page.md') response.writeHead(200, { 'content-type': 'text/html' }).end('<html>');
    else if (url === '/large.md') response.end('x'.repeat(2 ** 21));
    else response.writeHead(url === '/remote.md' ? 200 : 404).end('Fetched.');
  }).listen(0, '127.0.0.1');
  onTestFinished(() => server.close());
  await once(server, 'listening');
  const box = sandbox();
  const install = (name) => box.cao('install', `http://127.0.0.1:${server.address().port}/${name}`);
  expect((await install('remote.md')).stderr).toContain('CAO_PROFILE_ALLOWED_HOSTS');
  box.env.CAO_PROFILE_ALLOWED_HOSTS = '127.0.0.1';
  for (const name of ['remote.md?x=1', 'moved.md', 'page.md', 'large.md', 'gone.md'])
    expect((await install(name)).exitCode, name).toBe(2);
  expect(asked).toEqual(['/moved.md', '/page.md', '/large.md', '/gone.md']);
  expect((await install('remote.md')).exitCode).toBe(0);
  expect(box.read(`${HOME}/agent-store/remote.md`)).toBe('Fetched.');
});

test('skills are added, replaced only with --force, and removed', async () => {
  const box = sandbox();
  await box.ok('init');
  box.write('s/SKILL.md', '---\nname: sql\ndescription: Joins\n---\nBody');
  box.write('s/more/notes.txt', 'More');
  await box.ok('skills', 'add', 's');
  expect((await box.cao('skills', 'add', 's')).exitCode).toBe(2);
  await box.ok('skills', 'add', `${HOME}/skills/sql`, '--force');
  expect(box.read(`${HOME}/skills/sql/more/notes.txt`)).toBe('More');
  expect(JSON.parse(await box.ok('skills', 'list', '--json'))).toEqual([{ name: 'sql', description: 'Joins' }]);
  expect((await box.cao('skills', 'remove', '..')).exitCode).toBe(5);
  await box.ok('skills', 'remove', 'sql');
  expect(await box.ok('skills', 'list')).toBe('');
});

test('session and info speak of a session by its first terminal', async () => {
  const box = await withDemo('--session-name', 'team', '--agents', 'developer,reviewer');
  const [first, second] = box.id.split('\n');
  await box.ok('session', 'send', 'cao-team', 'one');
  const reply = await box.ok('session', 'send', 'team', 'two');
  expect(JSON.parse(await box.ok('session', 'status', 'team', '--workers', '--json'))).toMatchObject({
    conductor: { id: first, status: 'completed', last_output: reply },
    workers: [{ id: second, agent_profile: 'reviewer', status: 'idle' }],
  });
  expect(await box.ok('session', 'send', 'team', 'x', '--terminal', second, '--async')).toBe(`${second}.1`);
  expect(await box.ok('session', 'list')).toMatch(new RegExp(`cao-team +${first} +completed +2`));
  expect(await box.ok('info', { env: { CAO_SESSION_NAME: 'cao-team' } })).toContain('Active terminals: 2');
});
