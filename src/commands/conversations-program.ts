import type { Command } from 'commander';
import type { Kit } from './setup-program.ts';

export function defineConversations(program: Command, { inFolder, finish }: Pick<Kit, 'inFolder' | 'finish'>): void {
  const command = (parent: Command, name: string, description: string): Command =>
    inFolder(parent.command(name).description(description)).option('--json', 'print one JSON value');

  command(program, 'conversations', "list agents' conversations in this repository, whoever started them")
    .option('--all', 'do not leave those that ended long ago out of the table')
    .option('--clear <id>', "remove cao's record of a conversation")
    .action(async (options) => finish((await import('./conversations.ts')).conversations(options)));

  const hooks = inFolder(program.command('hooks').description('track agents that are started outside cao'));
  for (const [name, description, run] of [
    ['install', "add cao's hooks to the agents' settings in this repository", 'installHooks'],
    ['uninstall', "take cao's hooks out again", 'uninstallHooks'],
    ['status', "show which settings files have cao's hooks", 'hooksStatus'],
  ] as const) {
    command(hooks, name, description)
      .option('--user', 'your own settings, which apply in every folder')
      .option('--provider <ids>', 'only these agents, with commas between')
      .action(async (options) => finish((await import('./hooks.ts'))[run](options)));
  }
}
