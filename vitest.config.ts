import { defineConfig } from 'vitest/config';

// Generous, since they only end a test that hangs: no test asserts a speed.
const limits = { testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    // Tests mostly wait for other processes, so even two cores carry this many.
    maxWorkers: 3,
    chaiConfig: { truncateThreshold: 200 },
    projects: [
      { extends: true, test: { ...limits, name: 'core', include: ['test/**/*.test.ts'], exclude: ['test/agents/**'] } },
      { extends: true, test: { ...limits, name: 'agents', include: ['test/agents/**/*.test.ts'] } },
    ],
  },
});
