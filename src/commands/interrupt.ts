import { interruptTerminal, interruptTurn } from '../terminals/interrupt.ts';
import { findTurns } from '../terminals/targets.ts';
import { turnView } from '../terminals/views.ts';
import type { JsonOption } from './shared/options.ts';
import { print } from './shared/print.ts';

export async function interrupt(target: string, { json }: JsonOption): Promise<number> {
  const [{ terminal, turn, exact }] = findTurns(target);
  const stopped = exact && turn ? await interruptTurn(terminal, turn) : await interruptTerminal(terminal);
  const view = stopped ? turnView(terminal, stopped) : null;
  if (json) print.json(view);
  else print.note(view ? `Turn ${view.id}: ${view.state}.` : `Terminal ${terminal.launch.id} has no turn running.`);
  return 0;
}
