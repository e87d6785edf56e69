import { VIOLATIONS } from './audit.ts';

function tally(names) {
  const counts = new Map();
  for (const name of names.toSorted()) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].map(([name, count]) => [`  ${name}`, count]);
}

export function tableOf({ seed, terminals, seconds, facts, kills, outcomes, violations }) {
  const killsOf = (role) => {
    const phases = kills.filter((kill) => kill.role === role).map(({ phase }) => phase);
    return [[`${role}s killed`, phases.length], ...tally(phases)];
  };
  const rows = [
    ['seed', seed],
    ['terminals', terminals],
    ['seconds', Math.round(seconds)],
    ['messages', facts.messages.length],
    ...tally(outcomes),
    ...['sender', 'courier', 'hook'].flatMap(killsOf),
    ['violations', violations.length],
    ...Object.entries(VIOLATIONS).map(([kind, name]) => [
      `  ${name}`,
      violations.filter((violation) => violation.kind === kind).length,
    ]),
  ];
  return [
    ...rows.map(([name, figure]) => name.padEnd(56) + String(figure).padStart(6)),
    ...violations.slice(0, 20).map(({ kind, what }) => `${VIOLATIONS[kind]}: ${what}`),
  ].join('\n');
}
