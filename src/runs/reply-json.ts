function parsed(text: string): unknown[] {
  try {
    return [JSON.parse(text)];
  } catch {
    return [];
  }
}

/** Where the bracket at `start` is closed; the text's end if it is not. */
function endOf(text: string, start: number): number {
  let [depth, isQuoted] = [0, false];
  for (let at = start; at < text.length; at++) {
    const char = text.charAt(at);
    if (char === '"') isQuoted = !isQuoted;
    else if (isQuoted) at += Number(char === '\\');
    else if (char === '{' || char === '[') depth++;
    else if ((char === '}' || char === ']') && --depth === 0) return at + 1;
  }
  return text.length;
}

function inProse(text: string): unknown[] {
  const values: unknown[] = [];
  const opener = /\{\s*["}]|\[\s*(?:[\][{"]|(?:-?\d[\d.e+-]*|true|false|null)\s*[,\]])/g;
  for (let match = opener.exec(text); match; match = opener.exec(text)) {
    // A part of a broken value is not the answer, so the search goes on after it.
    opener.lastIndex = endOf(text, match.index);
    values.push(...parsed(text.slice(match.index, opener.lastIndex)));
  }
  return values;
}

/** The JSON values in a reply, the likeliest to be its answer first: all of it, else its code blocks, else its prose, from the end. */
export function jsonIn(reply: string): unknown[] {
  const whole = parsed(reply);
  if (whole.length > 0) return whole;
  const blocks = [...reply.matchAll(/^ *```\w* *\r?\n(.*?)^ *```/gms)].flatMap(([, block = '']) => parsed(block));
  return (blocks.length > 0 ? blocks : inProse(reply)).reverse();
}
