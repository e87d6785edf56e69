import { ConversationStore } from '../src/store/conversation-store.ts';
import { Sandbox } from '../test/support/sandbox.ts';
import { median, ms, printTable, runSync, timed, times } from './measure.ts';

const RUNS = 101;
const ON_RECORD = 10_000;
const EVENTS = ['SessionStart', 'UserPromptSubmit', 'Stop'];

function fill(box) {
  const at = new Date().toISOString();
  for (let index = 0; index < ON_RECORD; index++) {
    const store = new ConversationStore(box.path('.git/cao'), `old-${index}`);
    store.claimHint('claude_code', ['claude_code']);
    store.claimBanner('claude_code');
    for (const type of ['turn-start', 'end']) store.append({ at, type, agent: 'claude_code' });
  }
}

export async function benchHook() {
  const box = new Sandbox();
  try {
    const cao = `${box.bin}/cao`;
    fill(box);
    const samples = Object.fromEntries(['--version', ...EVENTS].map((name) => [name, []]));
    for (let run = 0; run < RUNS; run++) {
      samples['--version'].push(await timed(() => runSync(box, cao, ['--version'])));
      for (const event of EVENTS) {
        // Each start is of a new conversation, and all the turns are of the first.
        const session_id = `new-${event === 'SessionStart' ? run : 0}`;
        const transcript_path = `${box.home}/.claude/projects/repo/${session_id}.jsonl`;
        const input = JSON.stringify({ session_id, transcript_path, cwd: box.repo, prompt_id: `p${run}` });
        samples[event].push(await timed(() => runSync(box, cao, ['hook', 'claude_code', event, '--installed'], input)));
      }
    }
    // A hook exits 0 even when it fails, and a failure could be fast.
    const listed = await box.json('conversations');
    if (listed.length !== ON_RECORD + RUNS || listed.find(({ id }) => id === 'new-0').turns !== RUNS)
      throw new Error('The hooks did not record what they were told.');
    const floor = median(samples['--version']);
    printTable(
      [`Median, with ${ON_RECORD} conversations`, 'cao --version', 'cao hook', 'Ratio'],
      EVENTS.map((event) => [event, ms(floor), ms(median(samples[event])), times(median(samples[event]), floor)]),
    );
  } finally {
    await box.dispose();
  }
}
