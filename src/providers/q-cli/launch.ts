import { join } from 'node:path';
import type { LaunchPlan, LaunchRequest } from '../provider.ts';
import { agentLaunch, type ToolNames } from './agent-file.ts';

const TOOLS: ToolNames = { read: ['fs_read'], list: [], write: ['fs_write'], shell: ['execute_bash'], web: [] };

export const launch = (request: LaunchRequest): LaunchPlan =>
  agentLaunch(request, join(request.home, '.aws', 'amazonq', 'cli-agents'), TOOLS);
