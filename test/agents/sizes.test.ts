import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import type { Lab } from '../lab/lab.ts';
import { say } from '../lab/model/server.ts';
import { cells, openLab } from './matrix.ts';

const SIZES = [
  [40, 30],
  [60, 24],
  [80, 24],
  [200, 12],
];

// With no hooks, so that the screen has to tell.
describe.for(cells({ from: 1, hooks: [false], others: false }))('$title', (cell) => {
  let lab: Lab;
  const send = (message, ...flags) => lab.cao('send', 'dev', '--timeout', '30', message, ...flags);
  const resize = async (columns, rows) =>
    lab.tmux('resize-window', '-t', (await lab.terminal('dev')).pane, '-x', String(columns), '-y', String(rows));

  beforeAll(async () => {
    lab = await openLab(cell);
    await lab.ok('launch', '--ask', ...cell.flags);
  });
  afterEach(async ({ task }) => {
    if (task.result?.state !== 'fail') return;
    console.log((await lab.cao('explain', 'dev')).stdout, await lab.screen('dev'));
    await lab.cao('interrupt', 'dev');
  });
  afterAll(() => lab.dispose());

  test.for(SIZES)('after a resize to %ix%i in mid-turn, status and dialogs are right', async ([columns, rows]) => {
    const gate = `[[pause:size${columns}]]`;
    const turn = await lab.ok('send', 'dev', '--async', `[[lines:3]] ${gate}`);
    await lab.heard(gate, ({ paused }) => paused);
    await resize(columns, rows);
    expect((await lab.cao('wait', turn, '--timeout', '2')).exitCode).toBe(124);
    expect(await lab.json('explain', 'dev')).toMatchObject({ status: 'processing', screen_status: 'processing' });
    lab.model.open(`size${columns}`);
    expect(await lab.ok('wait', turn, '--timeout', '30')).toMatch(/^line 1 of[\s\S]*line 3 of the reply$/);

    const file = `f${columns}.txt`;
    expect((await send(`${cell.agent.askedTouch(file)} ${say('Touched')}`)).exitCode).toBe(3);
    expect(await lab.terminal('dev')).toMatchObject({ status: 'waiting_user_answer', reason: 'permission' });
    await lab.ok('answer', 'dev', 'yes');
    expect(await lab.ok('wait', 'dev', '--timeout', '30')).toBe('Touched');
    expect([lab.read(`${lab.cwd}/${file}`), await lab.ok('status', '-q')]).toEqual(['', 'completed']);

    const failed = await send(`A long message. ${'It wraps over many lines. '.repeat(20)}[[fail:400]]`, '--json');
    expect(JSON.parse(failed.stdout).error.code).toBe('api_error');
  });
});
