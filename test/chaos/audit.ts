// Holds what cao says against what the agents got. Pure, so that a test can show it failing.
//   messages  { token, terminal, text, reply, sender: { killed, exitCode, printed } }
//   turns     each terminal's `cao output --all --json`, in order
//   received  { terminal, text } from the agents' side, in order
export const VIOLATIONS = {
  doubled: 'message doubled',
  lost: 'message lost without its turn saying so',
  wrongReply: 'reply to the wrong turn, or not exact',
  open: 'turn left open',
  altered: 'text altered, merged or sent to the wrong terminal',
  denied: 'message arrived, though cao said it had not',
  reordered: 'messages out of order',
};

export const tokenOf = (index) => `msg${index}x`;

const tokensIn = (text) => text.match(/msg\d+x/g) ?? [];

const isOpen = ({ state }) => ['queued', 'running', 'waiting'].includes(state);

function byToken(items, textOf) {
  const groups = new Map();
  for (const item of items) {
    for (const token of tokensIn(textOf(item))) groups.set(token, [...(groups.get(token) ?? []), item]);
  }
  return groups;
}

function faultsOf({ terminal, text, reply, sender }, turns, receipts) {
  const [turn] = turns;
  const hasSucceeded = !sender.killed && sender.exitCode === 0;
  const isDenied = !turn || turn.state === 'withdrawn' || turn.error?.code === 'delivery_failed';
  const saysSo = turn ? isOpen(turn) || isDenied || turn.error?.code === 'delivery_unknown' : true;
  return {
    doubled: receipts.length > 1 || turns.length > 1,
    lost: receipts.length === 0 && (hasSucceeded || !saysSo),
    wrongReply: (turn?.reply ?? reply) !== reply || (hasSucceeded && sender.printed !== reply),
    open: turns.some(isOpen),
    altered: receipts.some((receipt) => receipt.text !== text || (receipt.terminal ?? terminal) !== terminal),
    denied: receipts.length > 0 && isDenied,
  };
}

/** Each violation, as `{ kind, what }`. */
export function audit({ messages, turns, received }) {
  const [turnsOf, receiptsOf] = [byToken(turns, (turn) => turn.message), byToken(received, ({ text }) => text)];
  const found = messages.flatMap((message) => {
    const own = turnsOf.get(message.token) ?? [];
    const faults = faultsOf(message, own, receiptsOf.get(message.token) ?? []);
    const what = `${message.token} in ${own[0]?.id ?? message.terminal}`;
    return Object.keys(faults).flatMap((kind) => (faults[kind] ? { kind, what } : []));
  });
  const newest = new Map();
  for (const { text } of received) {
    const [token] = tokensIn(text);
    if (!token) found.push({ kind: 'altered', what: JSON.stringify(text.slice(0, 80)) });
    const [terminal, number] = turnsOf.get(token)?.[0].id.split('.') ?? [];
    if (Number(number) < newest.get(terminal)) found.push({ kind: 'reordered', what: `${token} in ${terminal}` });
    newest.set(terminal, Number(number));
  }
  return found;
}

/** How each message fared, in words. */
export function outcomesOf({ messages, turns, received }) {
  const [turnsOf, receiptsOf] = [byToken(turns, (turn) => turn.message), byToken(received, ({ text }) => text)];
  return messages.map(({ token, sender }) => {
    const [turn] = turnsOf.get(token) ?? [];
    if (!turn) return sender.killed ? 'never queued: its sender was killed first' : `refused, exit ${sender.exitCode}`;
    if (turn.state === 'completed' && !turn.error) return 'completed';
    return `${turn.error?.code ?? turn.state}, and ${receiptsOf.has(token) ? 'arrived' : 'did not arrive'}`;
  });
}
