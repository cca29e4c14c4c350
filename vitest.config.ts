import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['__tests__/**/*.test.ts'],
    globalSetup: ['__tests__/support/setup.ts'],
    // The end-to-end tests mostly wait for Nomad, so more of them run at once than there are cores.
    maxWorkers: 3,
    maxConcurrency: 5,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
})
