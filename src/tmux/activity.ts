import { OWNER_OPTION, type PaneAddress, type Server, tmux } from './run.ts';

export interface Activity {
  /** The second in which the pane's window last had output. */
  second: number;
  dead: boolean;
}

/** By owner. It tells which panes are worth a capture, for far less than capturing them. */
export async function paneActivity(server: Server): Promise<Map<string, Activity>> {
  const listing = await tmux(server, [
    ['list-panes', '-a', '-F', `#{${OWNER_OPTION}} #{window_activity} #{pane_dead}`],
  ]);
  const rows = [...listing.matchAll(/^(\w+) (\d+) ([01])$/gm)];
  return new Map(rows.map(([, owner = '', second, dead]) => [owner, { second: Number(second), dead: dead === '1' }]));
}

/** Where the pane's program is now; undefined once it has ended. */
export async function paneFolder({ server, pane, owner }: PaneAddress): Promise<string | undefined> {
  const printed = await tmux(server, [
    ['display-message', '-p', '-t', pane, `#{${OWNER_OPTION}} #{pane_current_path}`],
  ]);
  return (printed.startsWith(`${owner} `) && printed.slice(owner.length + 1, -1)) || undefined;
}
