// Who gets the messages, and where the ground truth is.
//   launch(index)      starts a terminal, and returns its id
//   script(body, ms)   a message that takes so long, and its reply
//   received(ids)      what the agents took, from their side
import { TerminalStore } from '../../src/store/terminal-store.ts';
import { disk } from '../../src/system/files.ts';
import { AGENTS } from '../lab/agents/index.ts';
import { Lab } from '../lab/lab.ts';
import { say } from '../lab/model/server.ts';
import { Sandbox } from '../support/sandbox.ts';

/** Every fourth terminal goes without hooks. */
const launch = (box, provider, index) =>
  box.ok(
    'launch',
    '--provider',
    provider,
    '--auto-approve',
    '--ready-timeout',
    '300',
    ...(index % 4 === 3 ? ['--no-hooks'] : []),
  );

/** The demo agent fires real hooks, and logs each message that it takes from its input. */
export function demoFleet() {
  const box = new Sandbox();
  const logOf = (id) => disk.read(`${TerminalStore.open(box.path('.git/cao'), id).launch.agentHome}/transcript.jsonl`);
  return {
    box,
    launch: (index) => launch(box, 'demo', index),
    script(body, ms) {
      const text = `sleep ${ms / 1000}\n${body}`;
      return { text, reply: `You said: ${text}` };
    },
    received: (ids) =>
      ids.flatMap((terminal) =>
        (logOf(terminal) ?? '')
          .split('\n')
          .filter(Boolean)
          .map((line) => JSON.parse(line))
          .flatMap(({ type, text }) => (type === 'prompt' ? { terminal, text } : [])),
      ),
  };
}

/** Real CLIs, in turn, against the stand-in model, which logs each request. */
export async function realFleet(names) {
  const agents = names.map((name) => {
    const agent = AGENTS.find(({ id }) => id.startsWith(name));
    if (agent) return agent;
    throw new Error(`The lab has no agent "${name}". Use some of: ${AGENTS.map(({ id }) => id).join(', ')}.`);
  });
  const box = await Lab.open({ agents });
  const unwrapped = (user) =>
    agents.reduce((text, { unwrap }) => unwrap?.(text) ?? text, user).replace(/^[\s\u2060]+|\s+$/g, '');
  return {
    box,
    launch: (index) => launch(box, agents[index % agents.length].id, index),
    script(body, ms) {
      const reply = `Reply to ${body.match(/msg(\d+)x/)[1]}.`;
      return { text: `${body} [[wait:${ms}]] ${say(reply)}`, reply };
    },
    received: () => box.model.turnsWith('').map(({ user }) => ({ text: unwrapped(user) })),
  };
}
