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

/** The JSON values in a reply, last first: all of it, or its code blocks and the prose after the last of them. */
export function jsonIn(reply: string): unknown[] {
  const whole = parsed(reply);
  if (whole.length > 0) return whole;
  const blocks = [...reply.matchAll(/^ *```\w* *\r?\n(.*?)^ *```/gms)].filter(
    ([, block = '']) => parsed(block).length > 0,
  );
  const last = blocks.at(-1);
  const after = inProse(reply.slice(last ? last.index + last[0].length : 0));
  // After a block, a bracket in prose is more likely a footnote than the answer.
  const meant = last ? after.filter((value) => !Array.isArray(value)) : after;
  return [...blocks.flatMap(([, block = '']) => parsed(block)), ...meant].reverse();
}
