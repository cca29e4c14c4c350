import { t as __commonJSMin } from "./rolldown-runtime.js";
import { createRequire as __createRequire } from "node:module";
function __require() {
	const require = __createRequire(import.meta.url);
	__require = () => require;
	return require;
}
var require__builtin_node_fs = __commonJSMin(((exports, module) => {
	module.exports = __require()("node:fs");
}));
export { require__builtin_node_fs as t };
