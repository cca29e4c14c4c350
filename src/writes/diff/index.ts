// What a plan needs of this folder. It is loaded on demand, since most deploys ask for no diff.

export { completeDiff, diffOfNewJob, showsOnlyScalingIndexes } from './complete.ts'
export { withoutDefaults } from './defaults.ts'
