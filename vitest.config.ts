import { defineConfig } from 'vitest/config'
import { WORKERS } from './harness/ports.ts'

const REAL = ['__tests__/{e2e,packaging}/**/*.test.ts', '__tests__/jobspec/{differential,refusals}.test.ts']

export default defineConfig({
  test: {
    // The end-to-end tests mostly wait for Nomad, so more of them run at once than there are cores.
    maxWorkers: WORKERS,
    maxConcurrency: 5,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // A test of the library loads the built files as Node does.
    server: { deps: { external: [/\/dist\//] } },
    projects: [
      // These import the source, and need no program but Node.
      { extends: true, test: { name: 'quick', include: ['__tests__/**/*.test.ts'], exclude: REAL } },
      // These run the built `dist/` against real agents.
      { extends: true, test: { name: 'real', include: REAL, globalSetup: ['__tests__/support/setup.ts'] } },
    ],
  },
})
