import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';

export const STORE = '.aws/cli-agent-orchestrator';

/** A scratch HOME for code that runs in the test's own process. `files` are by path from it; `repo/` is the cwd. */
export function scratchHome(files = {}) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'cao-home-')));
  const write = (path, text) => {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text);
    return join(home, path);
  };
  mkdirSync(join(home, 'repo/.git'), { recursive: true });
  for (const [path, text] of Object.entries(files)) write(path, text);
  vi.stubEnv('HOME', home);
  for (const name of ['CAO_HOME_DIR', 'XDG_CONFIG_HOME', 'XDG_STATE_HOME']) vi.stubEnv(name, undefined);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(home, { recursive: true, force: true });
  });
  const warnings = [];
  const context = { cwd: join(home, 'repo'), trustRepo: false, env: {}, warn: (text) => warnings.push(text) };
  return { home, write, warnings, context };
}
