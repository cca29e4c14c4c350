import { readSavedJournal } from './hosts/github/state.ts'

// Most steps leave nothing to undo, so the engine is loaded only when one has.
const saved = readSavedJournal(process.env)
if (saved) await (await import('./hosts/github/post.ts')).post(saved)
