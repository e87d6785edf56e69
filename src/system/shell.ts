/** Words as a POSIX shell reads them back, whatever they hold. */
export const shellQuote = (...words: string[]): string =>
  words.map((word) => (/^[\w/.-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(' ');
