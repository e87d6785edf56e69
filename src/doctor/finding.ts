/** One line of `cao doctor`. `skipped` is what does not apply, or could not be told. */
export interface Finding {
  name: string;
  state: 'ok' | 'warning' | 'failed' | 'skipped';
  detail: string;
  fix: string | null;
}

const finding =
  (state: Finding['state']) =>
  (name: string, detail: string, fix?: string): Finding => ({ name, state, detail, fix: fix ?? null });

export const ok = finding('ok');
export const warning = finding('warning');
export const failed = finding('failed');
export const skipped = finding('skipped');
