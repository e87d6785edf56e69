import { expect, test } from 'vitest';
import { say, shell, tool } from '../lab/model/server.ts';
import { installStandIn } from '../stand-ins/install.ts';
import { sandbox } from '../support/fixtures.ts';
import { PROJECT } from '../support/sandbox.ts';

const task = (agent_profile, message) => ({ agent_profile, message });

test.for(['kiro_cli', 'cursor_cli'])('the assign example runs on the %s stand-in', async (provider) => {
  const box = sandbox();
  const agent = installStandIn(box, provider);
  for (const name of ['analysis_lead', 'analyst', 'report_writer'])
    await box.ok('install', `${PROJECT}/examples/assign/${name}.md`);
  const launched = await box.cao(
    'launch',
    '--agents',
    'analysis_lead',
    '--provider',
    provider,
    '--name',
    'dev',
    '--auto-approve',
  );
  const lead = launched.stdout;
  async function send(...steps) {
    await box.ok('send', 'dev', steps.join(' '));
    await box.ok('wait', 'dev', '--tree');
  }
  const heard = (text) =>
    agent
      .requests()
      .filter(({ terminal, user, results }) => terminal === lead && results.length === 0 && user.includes(text));

  await send(
    tool('assign', task('analyst', `${shell('touch analysed.txt')} ${say('Mean of A')}`)),
    tool('assign', task('analyst', `${tool('send_message', { message: 'Mean of B' })} ${say('Unsent')}`)),
    tool('assign', task('report_writer', say('An outline'))),
    tool('handoff', task('report_writer', say('The report'))),
  );
  expect(['Mean of A', 'Mean of B', 'An outline', 'Unsent'].map((text) => heard(text).length)).toEqual([1, 1, 1, 0]);
  expect(
    agent
      .requests()
      .flatMap(({ results }) => results)
      .join(),
  ).toContain('"output":"The report"');

  const [own, ...workers] = await box.json('status');
  await send(tool('send_message', { receiver_id: workers[0].id, message: say('Second reply') }));
  expect([heard('Second reply').length, workers.length, own.allowed_tools.includes('execute_bash')]).toEqual([
    1,
    3,
    false,
  ]);

  // Cursor has no way to enforce a limit, and launch says so.
  await send(shell('touch by-lead.txt'));
  const isEnforced = provider === 'kiro_cli';
  expect([
    box.read('analysed.txt'),
    box.read('by-lead.txt') === undefined,
    launched.stderr.includes('NOT ENFORCED'),
  ]).toEqual(['', isEnforced, !isEnforced]);
});
