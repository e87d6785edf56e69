import { CaoError } from '../errors.ts';

export const splitList = (text: string): string[] =>
  text
    .split(/[,\n]/)
    .map((item) => item.trim())
    .filter(Boolean);

/** Arguments typed on one line: blanks part them, and so does a comma before a blank or a flag. Quotes group. */
export const splitArguments = (text: string): string[] =>
  (text.match(/(?:"[^"]*"|'[^']*'|,(?!\s|--|$)|[^\s,])+/g) ?? []).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'),
  );

/** Case-sensitive, with `*`, `?` and `[a-z]` or `[!a-z]`. It never backtracks past the newest `*`. */
export function matchesGlob(glob: string, name: string): boolean {
  const parts = glob.match(/\[!?[^\]]+\]|./gs) ?? [];
  const fits = (part: string, char: string): boolean => {
    if (part.length === 1) return part === '?' || part === char;
    const ranges = [...part.replace(/^\[!?|\]$/g, '').matchAll(/(.)(?:-(.))?/gs)];
    return ranges.some(([, from = '', to = from]) => from <= char && char <= to) !== part.startsWith('[!');
  };
  let [at, star, resume] = [0, -1, 0];
  for (let index = 0; index < name.length; ) {
    const part = parts[at];
    if (part === '*') [star, resume] = [at++, index];
    else if (part !== undefined && fits(part, name.charAt(index))) [at, index] = [at + 1, index + 1];
    else if (star >= 0) [at, index] = [star + 1, ++resume];
    else return false;
  }
  return parts.slice(at).every((part) => part === '*');
}

/** What a profile, a skill or a provider may be called. Such a name is safe as a file's. */
export const isName = (name: string): boolean => /^\w[\w-]{0,63}$/.test(name);

export const NAME_RULE = 'up to 64 letters, digits, "_" and "-"';

export function requireName(what: string, name: string): string {
  if (isName(name)) return name;
  throw new CaoError('usage', `${JSON.stringify(name)} cannot name a ${what}. Use ${NAME_RULE}.`);
}
