import { type Command, Option } from 'commander';
import type { Kit } from './setup-program.ts';
import { warn } from './shared/print.ts';

const trusting = (command: Command): Command => command.option('--trust-repo', "read the repository's own .cao/ files");

/** The commands that show and steer many terminals at once. Each one's code is loaded only when it runs. */
export function defineFleet(program: Command, { inFolder, finish }: Pick<Kit, 'inFolder' | 'finish'>): void {
  program.hook('preAction', async (_, command) => {
    const host = process.env.CAO_API_HOST;
    if (host && command.name() !== 'serve') (await import('../server/addresses.ts')).requireThisMachine(host);
  });

  inFolder(program.command('watch'))
    .description('show a live dashboard, with keys to answer, send, interrupt and attach')
    .option('--global', 'the terminals of all your repositories')
    .action(async (options) => finish(await (await import('./watch.ts')).watch(options)));

  trusting(inFolder(program.command('serve')))
    .description('serve the HTTP API and the web page, and run the scheduled flows')
    .option('--port <port>', 'the port; 0 picks a free one (default: CAO_API_PORT, or 9889)')
    .option('--host <host>', 'any but loopback needs CAO_API_TOKEN (default: CAO_API_HOST, or 127.0.0.1)')
    .addOption(new Option('--terminal <backend>').choices(['tmux']).hideHelp())
    .addOption(new Option('--agents-dir <dir>').hideHelp())
    .action(async (options) => finish(await (await import('./serve.ts')).serve(options)));

  const flows = () => import('./schedule.ts');
  for (const name of ['schedule', 'flow']) {
    const group = inFolder(program.command(name, { hidden: name === 'flow' }));
    group.description('manage the flows that `cao serve` runs on a schedule');
    if (name === 'flow') group.hook('preAction', () => warn('`cao flow` is an old name. Use `cao schedule`.'));
    const leaf = (usage: string, description: string): Command =>
      inFolder(group.command(usage).description(description)).option('--json', 'print one JSON value');
    trusting(leaf('add <file>', 'add a flow from a Markdown file')).action(async (file, options) =>
      finish(await (await flows()).add(file, options)),
    );
    leaf('list', 'list the flows').action(async (options) => finish(await (await flows()).list(options)));
    leaf('remove <name>', 'remove a flow').action(async (flow, options) =>
      finish((await flows()).remove(flow, options)),
    );
    leaf('enable <name>', 'let a flow run on its schedule').action(async (flow, options) =>
      finish(await (await flows()).enable(flow, true, options)),
    );
    leaf('disable <name>', 'keep a flow from running on its schedule').action(async (flow, options) =>
      finish(await (await flows()).enable(flow, false, options)),
    );
    trusting(leaf('run <name>', 'run a flow now')).action(async (flow, options) =>
      finish(await (await flows()).run(flow, options)),
    );
  }
}
