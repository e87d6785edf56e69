import { tracker as claudeCode } from './claude-code/tracking.ts';
import { tracker as codex } from './codex/tracking.ts';
import { tracker as cursorCli } from './cursor-cli/tracking.ts';
import { tracker as geminiCli } from './gemini-cli/tracking.ts';
import type { Tracker } from './tracker.ts';

/** The agents that `cao hooks install` sets up. */
export const trackers: Tracker[] = [claudeCode, codex, geminiCli, cursorCli];

/** By id, or by the part of it before `_`. */
export const trackerNamed = (name: string): Tracker | undefined =>
  trackers.find(({ id }) => id === name || id.split('_')[0] === name);
