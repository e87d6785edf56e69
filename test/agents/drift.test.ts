import { expect, test } from 'vitest';
import { providerNamed } from '../../src/providers/index.ts';
import { say } from '../lab/model/server.ts';
import { cells, labFor } from './matrix.ts';

const REPLY = 'The *exact* reply, with `marks`.';

test.for(cells({ from: 2, others: false }))(
  '$title: broken reply and busy rules cost no reply, and doctor names them',
  async (cell) => {
    const lab = await labFor(cell);
    const { id } = cell.agent;
    // Longer than a calm screen alone needs to end a turn.
    const message = `Go [[wait:3500]] ${say(REPLY)}`;
    const doctor = async () => {
      const { exitCode, stdout } = await lab.cao('doctor', '--live', id, '--message', message, '--json');
      const { checks } = JSON.parse(stdout);
      const unwell = checks.filter(({ state }) => state !== 'ok').map(({ name, state }) => `${name} ${state}`);
      expect(checks.find(({ name }) => name === 'turn')?.detail, stdout).toMatch(
        /^The reply came from the (hook|transcript)/,
      );
      return { exitCode, unwell, reply: await lab.ok('output', 'doctor') };
    };
    expect(await doctor()).toEqual({ exitCode: 0, unwell: [], reply: REPLY });

    const busy = providerNamed(id).screen.rules.filter(({ status }) => status === 'processing');
    const rules = busy.map((rule) => ({ ...rule, when: { last: '^new wording' } }));
    lab.write(
      `${lab.home}/.config/cao/providers/${id}.yaml`,
      JSON.stringify({ screen: { reply: '^new marker', rules } }),
    );
    expect(await doctor()).toEqual({
      exitCode: 1,
      unwell: ['screen-busy failed', 'screen-reply failed'],
      reply: REPLY,
    });
    expect(await lab.json('status')).toEqual([]);
  },
);
