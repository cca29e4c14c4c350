import { savedReceipts } from './hosts/github/state.ts'

// Most steps leave nothing to undo, so the engine is loaded only when one has.
if (savedReceipts(process.env).length > 0) await (await import('./hosts/github/post.ts')).post()
