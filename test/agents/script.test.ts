import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { say, shell } from '../lab/model/server.ts';
import { eventually } from '../support/eventually.ts';
import { cells, FULL, labFor } from './matrix.ts';

const SCRIPT = `set -eu
message=$1; shift
id=$(cao launch --agents developer --auto-approve "$@")
cao status -q "$id"
cao send "$id" "$message"
cao status -q "$id"
cao output "$id" --screen >"$HOME/../screen.txt"
cao shutdown "$id"`;

const KEY = 'sk-test-7f3a9c1e5b2d8046aa17c3e9d5b1f802';

async function runScript(lab, message, flags) {
  const { exitCode, stdout, stderr } = await lab.run('sh', ['-c', SCRIPT, 'script', message, ...flags], {
    env: { CI: 'true' },
  });
  if (exitCode !== 0) throw new Error(`The script exited ${exitCode}: ${stderr}\n${await lab.screens()}`);
  return { exitCode, stdout, stderr };
}

const noneLeft = (lab, kept = []) =>
  eventually(
    () => lab.processes().every(({ pid }) => kept.includes(pid)),
    () => `these to end: ${JSON.stringify(lab.processes())}`,
    2000,
  );

describe.for(cells({ hooks: [true, false] }))('$title', (cell) => {
  test('a script launches, sends and shuts down, and leaves all as it was', async () => {
    const lab = await labFor(cell);
    await lab.openSession('cat');
    await eventually(() => lab.processes().some(({ command }) => command === 'cat'), "the user's own program");
    const kept = lab.processes().map(({ pid }) => pid);
    const things = async () => ({
      settings: cell.agent.settings.map((path) => lab.read(join(lab.home, path))),
      tree: lab.git('status', '--porcelain', '--ignored'),
      tmux: await lab.tmux(...'show -g ; show -gw ; show -s ; showenv -g ; list-buffers ; ls -F #S'.split(' ')),
    });
    const before = await things();

    const message = `Go ${shell(`pwd | tee ${lab.root}/cwd.txt`)} ${say('It is done.')}`;
    expect(await runScript(lab, message, cell.flags)).toMatchObject({
      exitCode: 0,
      stdout: 'idle\nIt is done.\ncompleted',
    });
    expect(lab.read('../cwd.txt')).toBe(`${lab.cwd}\n`);
    expect(lab.model.requests[0].system).toContain('You are a software developer working in this repository.');
    await noneLeft(lab, kept);
    expect(await things()).toEqual(before);
  });
});

describe.for(
  cells({ from: 2, hooks: FULL ? [true, false] : [true], others: false }).filter(({ agent }) => agent.keyVariable),
)('$title, empty HOME', (cell) => {
  const { keyVariable, needsKey = true, firstRun } = cell.agent;

  async function emptyHome(key) {
    const lab = await labFor(cell, []);
    const { env, args = [] } = firstRun(lab.model.url, lab);
    Object.assign(lab.env, env, key && { [keyVariable]: key });
    return { lab, flags: [...cell.flags, '--', ...args] };
  }

  test('the key is enough, and is shown and kept nowhere', async () => {
    const { lab, flags } = await emptyHome(KEY);
    const result = await runScript(lab, `Go [[shell:true]] ${say('It is done.')}`, flags);
    expect(result).toMatchObject({ exitCode: 0, stdout: 'idle\nIt is done.\ncompleted' });
    expect(JSON.stringify(lab.model.requests[0].headers)).toContain(KEY);
    await noneLeft(lab);
    // The end of a key counts too: that is the part that agents show and save.
    const found = await lab.run('grep', ['-rlF', '--exclude-dir=bin', '-D', 'skip', KEY.slice(-16), lab.root]);
    expect([found.exitCode, found.stdout]).toEqual([1, '']);
    expect(result.stderr).not.toContain(KEY.slice(-16));
  });

  test.runIf(needsKey)('with no key it fails and names the variable', async () => {
    const { lab, flags } = await emptyHome();
    const result = await lab.cao('launch', 'Hello', '--auto-approve', '--json', ...flags);
    const { error, turn } = JSON.parse(result.stdout);
    expect([result.exitCode, (error ?? turn.error).code]).toEqual([4, 'not_signed_in']);
    expect(result.stderr).toContain(keyVariable);
  });
});

describe.for(
  cells({ from: 4, hooks: FULL ? [true, false] : [false], others: false }).filter(({ agent }) => agent.asksTrust),
)('$title', (cell) => {
  test('with no consent the trust dialog stays open until it is answered', async () => {
    const lab = await labFor(cell);
    const result = await lab.cao('launch', ...cell.flags);
    expect(result.exitCode).toBe(3);
    expect(result.stderr).toContain('cao answer');
    expect(await lab.terminal('dev')).toMatchObject({ status: 'waiting_user_answer', reason: 'trust' });
    const turn = await lab.ok('send', 'dev', '--async', say('Trusted.'));
    await lab.ok('answer', 'dev', 'yes');
    expect(await lab.json('wait', turn)).toMatchObject([
      { reply: 'Trusted.', reply_source: expect.not.stringMatching('screen') },
    ]);
  });
});
