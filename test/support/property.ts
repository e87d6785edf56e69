import fc from 'fast-check';

/** Seeded, so a run repeats. CAO_TEST_SEED and CAO_TEST_RUNS search further. A slow property takes a `share` of the runs. */
const settings = (share) => ({
  seed: Number(process.env.CAO_TEST_SEED ?? 1),
  numRuns: Math.ceil(Number(process.env.CAO_TEST_RUNS ?? 1000) * share),
});

export const check = (arbitraries, predicate, share = 1) =>
  fc.assert(fc.property(...arbitraries, predicate), settings(share));

export const checkAsync = (arbitraries, predicate, share = 1) =>
  fc.assert(fc.asyncProperty(...arbitraries, predicate), settings(share));

/** Up to `most` changes to a text, for `mutated`: each cuts a span, repeats it, or puts one of `pieces` in its place. */
export function mutations(pieces, most = 6) {
  const change = fc.tuple(fc.nat(9999), fc.oneof(fc.nat(3), fc.nat(300)), fc.option(pieces, { freq: 6 }));
  return fc.array(change, { minLength: 1, maxLength: most });
}

export const mutated = (original, changes) =>
  changes.reduce((text, [place, length, piece]) => {
    const from = Math.floor((text.length * place) / 10_000);
    return text.slice(0, from) + (piece ?? text.slice(from, from + length).repeat(2)) + text.slice(from + length);
  }, original);
