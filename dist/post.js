import { savedReceipts } from './hosts/github/state.js';
// Most steps leave nothing to undo, so the bundle is loaded only when one has.
if (savedReceipts(process.env).length > 0) {
    const { runPost } = await import('./bundle/index.js');
    await runPost();
}
