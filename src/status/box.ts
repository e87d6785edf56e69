import { matches, type ScreenRules } from './rules.ts';
import { flatten, skeleton } from './text.ts';

// A box with fewer lines than this is not scrolled, so it shows all that it holds.
const SCROLLED_BOX_LINES = 3;

/** Whether the input box holds this text and nothing else. */
export function boxHolds(typed: string | undefined, text: string, rules: ScreenRules): boolean {
  if (!typed) return false;
  if (matches(rules.box.collapsed, flatten(typed))) return true;
  const [shown, whole] = [skeleton(typed), skeleton(text)];
  return shown === whole || (typed.split('\n').length >= SCROLLED_BOX_LINES && shown !== '' && whole.endsWith(shown));
}
