import { expect, test } from 'vitest';
import { AGENTS } from '../lab/agents/index.ts';
import { say, shell } from '../lab/model/server.ts';
import { byName, elementsOf, taskFile } from '../support/runs.ts';
import { cells, FULL, labFor } from './matrix.ts';

const ALL = cells({ from: 1, others: false });
const PATIENT = ['--ready-timeout', '0'];

test.for(ALL)(
  '$title: after kill-server it resumes its conversation, its limits and its inbox',
  { timeout: 300_000 },
  async (cell) => {
    const lab = await labFor(cell);
    await lab.ok(
      'launch',
      `Remember pelican ${say('noted')}`,
      ...cell.flags,
      '--agents',
      'reviewer',
      '--auto-approve',
      ...PATIENT,
    );
    await lab.ok('send', 'dev', 'Busy [[hold:never]]', '--async');
    const busy = await lab.heard('Busy');
    const queued = await lab.ok('send', 'dev', `Queued ${say('delivered')}`, '--async');
    const { conversation_id } = await lab.terminal('dev');
    await lab.tmux('kill-server');
    await lab.ok('resume', ...PATIENT);
    // An agent may join the unanswered message to the next.
    lab.model.open('never');
    expect(await lab.ok('wait', queued)).toBe('delivered');
    const [request, ...again] = lab.model.turnsWith('Queued');
    expect(again).toEqual([]);
    expect(request.raw).toMatch(/pelican.*noted/s);
    expect(request.tools.toSorted()).toEqual(busy.tools.toSorted());
    expect(await lab.terminal('dev')).toMatchObject({ conversation_id });
    expect(await lab.ok('resume', 'dev')).toBe('');
    const turn = await lab.json('send', 'dev', `Write ${shell('touch escaped')} ${say('over')}`);
    expect(turn.reply_source).not.toBe('screen');
    expect(lab.git('status', '--porcelain')).toBe('');
  },
);

const MEND = `test -f mended.txt || { echo 'No file. ${shell('echo done > mended.txt')}'; exit 1; }`;

test.for(FULL ? ALL : [])("$title: a check's output has the fault mended", async (cell) => {
  const lab = await labFor(cell);
  const check = `sh ${lab.write('../check.sh', MEND)}`;
  const result = await lab.json('run', 'Go', ...cell.flags, '--auto-approve', '--worktree', '--check', check);
  expect(result).toMatchObject({ state: 'passed', attempts: 2, changed: true });
});

test('a file over three vendors, with checks, a chain and a failure', async () => {
  const vendors = AGENTS.slice(0, 3);
  const lab = await labFor(ALL[0], vendors);
  const [one, two, three] = vendors.map(({ id }) => id);
  const write = (name) => `Go ${shell(`echo ${name} > ${name}.txt`)} ${say(`wrote <${name}>`)}`;
  const fill = { name: 'fill', provider: [one, two, three], matrix: { n: [1, 2] }, message: write('fill') };
  const tasks = taskFile(lab, {
    defaults: { worktree: true },
    tasks: [
      { name: 'mend', provider: [one, two, three], message: 'Go', check: `sh ${lab.write('../check.sh', MEND)}` },
      { name: 'next', provider: two, needs: `mend-${one}`, message: write('next') },
      {
        name: 'never',
        provider: one,
        needs: 'next',
        message: 'After {{needs.next.reply}}',
        check: 'false',
        attempts: 2,
      },
      { name: 'last', provider: three, needs: 'never', message: 'Go' },
      ...(FULL ? [fill] : []),
    ],
  });
  const { exitCode, stdout } = await lab.cao(
    'run',
    ...tasks,
    '--jobs',
    '3',
    '--auto-approve',
    '--json',
    '--junit',
    '../j.xml',
  );
  const results = JSON.parse(stdout);
  expect(byName(results, ({ state, attempts, changed }) => [state, attempts, changed])).toMatchObject({
    ...Object.fromEntries(vendors.map(({ id }) => [`mend-${id}`, ['passed', 2, true]])),
    next: ['passed', 1, true],
    never: ['unmet', 2, false],
    last: ['skipped', 0, false],
  });
  expect(exitCode).toBe(6);
  expect(lab.git('diff', '--name-only', 'main', 'cao/never')).toBe('mended.txt\nnext.txt\n');
  expect(lab.model.turnsWith('After wrote <next>')).toHaveLength(1);
  const totals = { tests: FULL ? '12' : '6', failures: '1', errors: '0', skipped: '1' };
  expect(elementsOf(lab.read('../j.xml'))[1]).toMatchObject(totals);
}, 300_000);
