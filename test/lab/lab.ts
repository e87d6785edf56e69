import { join } from 'node:path';
import { eventually } from '../support/eventually.ts';
import { Sandbox } from '../support/sandbox.ts';
import { startModel } from './model/server.ts';

export const PLACES = ['repo root', 'subfolder', 'linked worktree'];

/** A sandbox with the real agent CLIs on its PATH and a stand-in model for them. */
export class Lab extends Sandbox {
  static async open({ agents = [], unprivileged, place = 'repo root' } = {}) {
    const cache = process.env.CAO_TEST_AGENTS;
    if (!cache) throw new Error('The agent CLIs are not set up. Run this through test/lab/with-agents.sh.');
    const lab = new Lab({ unprivileged });
    lab.model = await startModel();
    lab.env.PATH = lab.env.PATH.replace(':', `:${join(cache, 'node_modules/.bin')}:`);
    for (const agent of agents) lab.signIn(agent);
    if (place === 'subfolder') lab.cwd = lab.path('sub');
    if (place === 'linked worktree') {
      lab.git('worktree', 'add', '-q', '../linked');
      lab.cwd = lab.path('../linked');
    }
    return lab;
  }

  signIn(agent) {
    const { files = {}, env } = agent.signedIn(this.model.url);
    for (const [path, text] of Object.entries(files)) this.write(join(this.home, path), text);
    Object.assign(this.env, env);
  }

  /** Waits until the model has a request whose message holds this text. */
  heard(text, test = () => true) {
    return eventually(
      () => this.model.turnsWith(text).find(test),
      async () => `the model to get "${text}"\n${await this.screens()}`,
    );
  }

  async dispose() {
    await super.dispose();
    this.model.close();
  }
}
