import { expect, test } from 'vitest';
import { say, tool } from '../lab/model/server.ts';
import { eventually } from '../support/eventually.ts';
import { startServer } from '../support/server.ts';
import { cells, FULL, labFor } from './matrix.ts';

// Nothing of the server depends on the agent, so the cut takes one.
test.for(cells().slice(0, FULL ? undefined : 1))(
  '$title: a supervisor with three workers runs through HTTP alone, across a killed server',
  { timeout: 300_000 },
  async (cell) => {
    const lab = await labFor(cell);
    const first = await startServer(lab);
    const { id, session_name } = await first.launch({ agent_profile: 'code_supervisor', provider: cell.agent.id });
    const results = ['Alpha', 'Beta', 'Gamma'];
    const assigns = results.map((text) => tool('assign', { agent_profile: 'developer', message: say(text) }));
    const message = `${assigns.join(' ')} [[hold:restart]] ${say('Assigned')}`;
    const { turn_id } = await first.ok('POST', `/terminals/${id}/input`, { message });
    await lab.heard('hold:restart');
    await first.kill();

    const server = await startServer(lab);
    expect((await server.ok('GET', `/terminals/${id}`)).status).toBe('processing');
    lab.model.open('restart');
    expect((await server.ok('GET', `/turns/${turn_id}?wait=200`)).reply).toBe('Assigned');
    const inbox = await eventually(
      async () => {
        const delivered = await server.ok('GET', `/terminals/${id}/inbox/messages?status=delivered`);
        return delivered.length >= 3 && delivered;
      },
      'three results',
      200_000,
    );
    expect(inbox.map((each) => each.message.split('\n')[0]).sort()).toEqual(results);
    const [, ...workers] = await server.ok('GET', `/sessions/${session_name}/terminals`);
    const replies = await Promise.all(
      workers.map((each) => server.ok('GET', `/terminals/${each.id}/output?mode=last`)),
    );
    expect(replies.map(({ output }) => output)).toEqual(results);
    await server.ok('DELETE', `/sessions/${session_name}`);
    expect(await server.ok('GET', '/sessions')).toEqual([]);
  },
);
