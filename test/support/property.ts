import fc from 'fast-check';

/** Seeded, so a run repeats. CAO_TEST_SEED and CAO_TEST_RUNS search further. */
export const check = (arbitraries, predicate) =>
  fc.assert(fc.property(...arbitraries, predicate), {
    seed: Number(process.env.CAO_TEST_SEED ?? 1),
    numRuns: Number(process.env.CAO_TEST_RUNS ?? 1000),
  });
