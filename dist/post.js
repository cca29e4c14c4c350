import { r as readSavedJournal } from "./chunks/state.js";
const saved = readSavedJournal(process.env);
if (saved) await (await import("./chunks/post.js")).post(saved);
export {};
