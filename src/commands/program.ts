import { Command, CommanderError, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { CaoError } from '../errors.ts';
import { providers } from '../providers/index.ts';
import { defineConversations } from './conversations-program.ts';
import { defineFleet } from './fleet-program.ts';
import { defineRuns } from './run-program.ts';
import { defineSetup } from './setup-program.ts';
import { print } from './shared/print.ts';

const EXAMPLE = `
Example:
  cao launch --provider PROVIDER --name dev --auto-approve --headless
  cao send dev 'Why does the build fail?'
  cao shutdown dev

A TARGET is a terminal's id or name, SESSION/NAME, or a session's name.
Exit codes: 0 done, 1 failure, 2 bad input, 3 the agent asks something, 4 the turn failed,
5 no such target, 6 a check was not met, 124 timed out, 130 Ctrl-C.`;

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function enter(folder: string): string {
  try {
    process.chdir(folder);
    return folder;
  } catch (cause) {
    throw new CaoError('usage', `-C ${JSON.stringify(folder)} is not a folder that you can enter. Check the path.`, {
      cause,
    });
  }
}

const inFolder = (command: Command): Command => command.option('-C <dir>', 'run as if started in this folder', enter);

const takesMessage = (command: Command): Command =>
  command
    .argument('[message]', 'the message; "-" reads standard input')
    .option('--message <text>', 'the message, also when it starts with "-"')
    .option('--file <path>', 'a file that is the message, or follows it; "-" reads standard input')
    .option('--async', 'print the turn id, and do not wait for the reply')
    .option('--timeout <duration>', 'stop waiting after this long, such as 90s or 10m; 0 is never', '0');

/** `finish` gets the exit code. Each command's code is loaded only when it runs. */
function define(program: Command, agentArgs: string[], finish: (exitCode: number) => void): void {
  const command = (name: string, description: string): Command =>
    inFolder(program.command(name).description(description)).option('--json', 'print one JSON value');
  const providerIds = providers.map(({ id }) => id).join(', ');
  const consent = (flag: string, description: string, ...others: string[]): Option =>
    new Option(flag, description).conflicts(others);

  const launches = (started: Command): Command =>
    started
      .usage('[options] [message] [-- arguments for the agent]')
      .option(
        '--agents <profiles>',
        'one terminal for each: a name or a Markdown file, with commas between',
        'developer',
      )
      .option('--provider <id>', `the agent CLI: ${providerIds}`)
      .addOption(consent('--auto-approve', "trust the folder, and run the profile's tools unasked", 'ask'))
      .addOption(consent('--yolo', 'trust the folder, and run all tools unasked', 'ask'))
      .addOption(consent('--ask', 'trust the folder; the agent asks before it changes anything'))
      .option('--allowed-tools <tools>', "replace the profile's tools; may be repeated", collect)
      .option('--trust-repo', "read the repository's .cao/ files, and let its agent hooks and MCP servers run")
      .option('--worktree', 'work in a new git worktree, on a branch of its own')
      .option('--branch <name>', "the worktree's branch (default: cao/NAME)")
      .option('--base <commit>', 'where that branch starts (default: HEAD)')
      .option('--headless', 'do not attach')
      .option('--session-name <name>', 'name the tmux session cao-<name>')
      .option('--join', 'add to that session if it exists')
      .option('--name <name>', "name the terminal (default: the profile's name)")
      .option('--model <model>', 'the model that the agent uses')
      .option('--working-directory <dir>', 'where the agent works (default: here)')
      .option('--env <NAME=value>', 'set a variable for the agent; may be repeated', collect)
      .option('--no-hooks', 'do not give the agent hooks that report to cao')
      .option(
        '--ready-timeout <duration>',
        "give up if an agent is not ready after this long (default: the profile's, or 60)",
      );

  launches(takesMessage(command('launch', 'start agents in a tmux session, and wait until they are ready'))).action(
    async (message, options) => finish(await (await import('./launch.ts')).launchCommand(message, agentArgs, options)),
  );

  command('status', 'show what each terminal is doing')
    .argument('[targets...]')
    .option('-q, --quiet', 'print only the status words')
    .option('--global', 'look in every repository')
    .action(async (targets, options) => finish(await (await import('./status.ts')).status(targets, options)));

  takesMessage(command('send', 'send a message, and print the reply').argument('<target>'))
    .option('--raw', "let the agent's own /command and !command through")
    .action(async (target, message, options) =>
      finish(await (await import('./send.ts')).send(target, message, options)),
    );

  command('wait', 'wait until turns have ended or need an answer, and print their replies')
    .argument('<targets...>', 'turn ids, or terminals for their newest turns')
    .option('--any', 'return when the first has')
    .option('--tree', 'also wait until the terminal and all its workers have no open turn')
    .option('--timeout <duration>', 'stop waiting after this long; 0 is never', '0')
    .action(async (targets, options) => finish(await (await import('./wait.ts')).wait(targets, options)));

  command('output', "print a turn's reply, or a terminal's newest")
    .argument('<target>', 'a turn id or a terminal')
    .addOption(new Option('--screen', 'the pane as it is').conflicts('all'))
    .option('--all', 'every message and reply')
    .action(async (target, options) => finish(await (await import('./output.ts')).output(target, options)));

  command('answer', "answer the agent's open question")
    .argument('<target>')
    .argument('<choice>', 'a number, a label, yes or no, or free text where the question takes some')
    .option('--question <id>', 'answer only if this question is still the open one')
    .action(async (target, choice, options) =>
      finish(await (await import('./answer.ts')).answerCommand(target, choice, options)),
    );

  command('key', 'press keys in a terminal')
    .argument('<target>')
    .argument('<keys...>', "in tmux's names, such as Enter, Escape, Down or C-c")
    .action(async (target, keys, options) => finish(await (await import('./key.ts')).key(target, keys, options)));

  command('interrupt', 'stop the running turn, or withdraw a queued one')
    .argument('<target>', 'a turn id or a terminal')
    .action(async (target, options) => finish(await (await import('./interrupt.ts')).interrupt(target, options)));

  command('attach', "show a terminal's tmux window")
    .argument('[target]')
    .action(async (target, options) => finish(await (await import('./attach.ts')).attach(target, options)));

  command('shutdown', 'end agents and every process that they started')
    .argument('[targets...]')
    .option('--session <name>', "all of this session's terminals")
    .option('--all', "all of this repository's terminals")
    .option('--global', 'look in every repository; alone, it ends all of your terminals')
    .action(async (targets, options) => finish(await (await import('./shutdown.ts')).shutdown(targets, options)));

  command('explain', 'show a status with the evidence and the rule behind it')
    .argument('[target]')
    .option('--provider <id>', 'the agent CLI that drew the saved screen')
    .option('--screen <file>', 'read a saved capture or raw stream instead of a terminal')
    .option('--trust-repo', "read the repository's own .cao/ files")
    .option('--title <title>', 'the pane title that went with it')
    .action(async (target, options) => finish(await (await import('./explain.ts')).explain(target, options)));

  defineConversations(program, { inFolder, finish });
  inFolder(program.command('mcp-server'))
    .description('serve the MCP tools that start and drive agents, on standard input and output')
    .addOption(consent('--auto-approve', 'for a client outside cao: the consent that its workers get', 'ask'))
    .addOption(consent('--yolo', 'the same, with all tools', 'ask'))
    .addOption(consent('--ask', 'the same, asking before changes'))
    .action(async ({ yolo, autoApprove, ask }) => {
      const given = yolo ? 'yolo' : autoApprove ? 'auto-approve' : ask ? 'ask' : 'none';
      finish(await (await import('../mcp/server.ts')).serve(given));
    });

  defineRuns(program, { command, launches, takesMessage, collect, agentArgs, finish });
  defineFleet(program, { inFolder, finish });
  defineSetup(program, { inFolder, takesMessage, collect, finish });

  program
    .command('hook')
    .description("what an agent's hooks call, with the payload on standard input")
    .argument('<provider>')
    .argument('<event>', "the agent's own name for it")
    .action(async (provider, event) => finish(await (await import('./hook.ts')).hook([provider, event])));
}

/** Takes the agent's arguments off a launch, and marks as the message any text with a "-" that no flag could be. */
function prepare(argv: string[]): { own: string[]; agentArgs: string[] } {
  const name = argv.find((word, index) => !word.startsWith('-') && argv[index - 1] !== '-C');
  const split = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const startsAgents = name === 'launch' || name === 'run';
  const isText = (word: string, index: number): boolean =>
    (name === 'send' || startsAgents) &&
    index < split &&
    /^-(?!C)[^=\s]*\s/.test(word) &&
    argv[index - 1] !== '--message';
  const words = argv.map((word, index) => (isText(word, index) ? `--message=${word}` : word));
  return startsAgents
    ? { own: words.slice(0, split), agentArgs: words.slice(split + 1) }
    : { own: words, agentArgs: [] };
}

export async function runProgram(argv: string[]): Promise<number> {
  const { own, agentArgs } = prepare(argv);
  let exitCode = 0;
  const program = inFolder(new Command('cao'))
    .description('Run coding-agent CLIs in tmux, and drive them from scripts.')
    .version(manifest.version)
    .enablePositionalOptions()
    .addHelpText('after', EXAMPLE)
    .configureOutput({ writeOut: print.styled, writeErr: print.note, outputError: () => undefined })
    .exitOverride();
  define(program, agentArgs, (code) => {
    exitCode = code;
  });
  try {
    await program.parseAsync(own, { from: 'user' });
    return exitCode;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return 0;
    if (error.code === 'commander.help') return 2;
    const cause = error.message
      .replace(/^error: (.)/, (_, first: string) => first.toUpperCase())
      .replace(/\s+/g, ' ')
      .replace(/\.$/, '');
    const name = program.commands.find((command) => command.name() === program.args[0])?.name();
    throw new CaoError('usage', `${cause}. Run \`cao ${name ? `${name} ` : ''}--help\` to see the usage.`);
  }
}
