import { join } from 'node:path';
import { CaoError } from '../../errors.ts';
import { listOf } from '../../system/json.ts';
import type { LaunchPlan, LaunchRequest } from '../provider.ts';
import { agentLaunch, type ToolNames } from '../q-cli/agent-file.ts';

const TOOLS: ToolNames = {
  read: ['fs_read'],
  list: ['glob', 'grep'],
  write: ['fs_write'],
  shell: ['execute_bash'],
  web: ['web_fetch', 'web_search'],
};

// v2 is the default, and older releases refuse the flag, so it is given only when asked for.
function engineArgs({ fields: { engine } }: LaunchRequest): string[] {
  if (engine === undefined || engine === null) return [];
  if (engine === 'v2') return ['--agent-engine', engine];
  throw new CaoError(
    'usage',
    `cao cannot drive Kiro's engine ${JSON.stringify(engine)}. Set the profile's "engine" to v2, or remove it.`,
  );
}

export function launch(request: LaunchRequest): LaunchPlan {
  const plan = agentLaunch(request, join(request.home, '.kiro', 'agents'), TOOLS);
  const args = [...plan.args, ...engineArgs(request)];
  const legacy = [...args, '--legacy-ui'];
  const isUnrestricted =
    request.consent === 'yolo' || (!request.limits && listOf(request.fields.allowedTools).includes('*'));
  return isUnrestricted ? { ...plan, args: legacy } : { ...plan, args, secondTry: legacy };
}
