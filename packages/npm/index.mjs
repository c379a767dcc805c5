// Node and bundlers load the script as CommonJS, and a browser as a module without exports. It sets the global in each.
import "./orphan-map.js";

export const { analyze } = globalThis.orphanmap;
