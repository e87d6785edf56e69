/** Words as a POSIX shell reads them back, whatever they hold. */
export const shellQuote = (...words: string[]): string =>
  words.map((word) => (/^[\w/.-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(' ');

export const isVariableName = (name: string): boolean => /^[A-Za-z_]\w*$/.test(name);

/** Lines of a script that set these variables. A shell cannot pass on one whose name it would not accept. */
export const exportLines = (env: Record<string, string | undefined>): string[] =>
  Object.entries(env).flatMap(([name, value]) =>
    value !== undefined && isVariableName(name) ? `export ${name}=${shellQuote(value)}` : [],
  );
