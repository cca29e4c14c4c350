import { i as savedReceipts } from "./chunks/state.js";
if (savedReceipts(process.env).length > 0) await (await import("./chunks/post.js")).post();
export {};
