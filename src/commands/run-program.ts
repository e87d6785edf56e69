import type { Command } from 'commander';
import { messageOf } from '../errors.ts';
import { killedRuns } from '../runs/running.ts';
import { stateRoot, stateRoots } from '../store/root.ts';
import type { Kit } from './setup-program.ts';
import { warn } from './shared/print.ts';

interface RunKit extends Omit<Kit, 'inFolder'> {
  command(name: string, description: string): Command;
  /** Adds the flags of `launch`. */
  launches(command: Command): Command;
  agentArgs: string[];
}

/** Every command first clears away the runs that were killed before they could do so themselves. */
async function clearKilledRuns(_program: Command, command: Command): Promise<void> {
  // A press of Tab must end no process and commit nothing.
  if (command.name() === 'complete') return;
  let found: [string, ReturnType<typeof killedRuns>][];
  try {
    found = (command.opts().global ? stateRoots() : [stateRoot()]).map((root) => [root, killedRuns(root)]);
  } catch {
    // A command that needs the state reports what is wrong with it.
    return;
  }
  for (const [root, owners] of found) {
    for (const owner of owners) {
      const { clearRun } = await import('../runs/orphans.ts');
      await clearRun(root, owner).then(
        (count) =>
          count > 0 &&
          warn(`A run (process ${owner.pid}) was killed. Its agents have been ended, and their work is kept.`),
        (error: unknown) =>
          warn(`A run (process ${owner.pid}) was killed, and cannot be cleared away: ${messageOf(error)}`),
      );
    }
  }
}

/** The commands for scripts and CI. Each one's code is loaded only when it runs. */
export function defineRuns(
  program: Command,
  { command, launches, takesMessage, collect, agentArgs, finish }: RunKit,
): void {
  program.hook('preAction', clearKilledRuns);

  const run = launches(takesMessage(command('run', 'have an agent do a task, check the result, and shut it down')))
    .option('--check <command>', 'while this fails, send its output to the agent; may be repeated', collect)
    .option('--assert <command>', 'judge the result once, with no retry; may be repeated', collect)
    .option('--schema <file>', 'ask for JSON that fits this JSON Schema, and print only that')
    .option('--attempts <count>', 'the most turns that a check or a schema may take (default: 3)')
    .option('--check-timeout <duration>', 'a command that runs for longer has failed', '30m')
    .option('--tasks <file>', 'run the tasks in this YAML file; "-" reads standard input')
    .option('-j, --jobs <count>', 'how many tasks run at a time (default: 1, or every provider of a comparison)')
    .option('--shard <I/N>', 'run part I of the file, cut in N parts')
    .option('--continue', 'do not run again what passed in the last run of this file')
    .option('--junit <file>', 'write a JUnit report')
    .option('--artifacts <dir>', "save each task's reply, screen and diff")
    .option('--dry-run', 'check and list the tasks, and start nothing')
    .action(async (message, options, self: Command) => {
      const isGiven = (name: string): boolean => self.getOptionValueSource(name) === 'cli';
      finish(await (await import('./run.ts')).runCommand(message, agentArgs, options, isGiven));
    });
  for (const option of run.options) {
    if (option.long === '--async' || option.long === '--headless') option.hideHelp();
    if (option.long === '--timeout')
      option.description = 'the time for a whole task, such as 90s or 10m; 0 is no limit';
    if (option.long === '--provider') option.description += '; several, with commas between, are compared';
  }

  command('resume', 'start dead terminals again in their own conversations, and deliver what was queued')
    .argument('[targets...]')
    .option('--env <NAME=value>', 'set a variable for the agent; may be repeated', collect)
    .option(
      '--ready-timeout <duration>',
      "give up if an agent is not ready after this long (default: the profile's, or 60)",
    )
    .action(async (targets, options) => finish(await (await import('./resume.ts')).resumeCommand(targets, options)));

  command('events', 'print what terminals do, as JSON lines, until those named are shut down')
    .argument('[targets...]')
    .option('--replay', 'start from their launch, and not from now')
    .action(async (targets, options) => finish(await (await import('./events.ts')).events(targets, options)));

  command('prune', 'remove old records, and the worktrees whose work is merged')
    .option('--older-than <duration>', 'the age at which a record is old', '7d')
    .option('--dry-run', 'only say what would be removed')
    .action(async (options) => finish(await (await import('./prune.ts')).pruneCommand(options)));
}
