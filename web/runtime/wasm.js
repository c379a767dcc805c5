// Compiles the wasm once. The page and every worker run the same module.

/** @type {Promise<{ module: WebAssembly.Module, bindings: Bindings }> | undefined} */
let starting;
/** @type {string | undefined} */
let workerUrl;

export const start = () => (starting ??= compile());

async function compile() {
  const unpacked = new Blob([fromBase64(build.wasm)]).stream().pipeThrough(new DecompressionStream("gzip"));
  const module = await WebAssembly.compile(await new Response(unpacked).arrayBuffer());
  const bindings = build.bindings();
  await bindings({ module_or_path: module });
  return { module, bindings };
}

/** @param {string} text */
function fromBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/**
 * The worker's whole script. Its first message is the module, and the rest are requests.
 * @param {Bindings} bindings
 */
function work(bindings) {
  onmessage = ({ data: module }) => {
    // The benchmark reads the memory's size.
    Object.assign(self, { memory: bindings.initSync({ module }).memory });
    const responder = new bindings.Responder();
    onmessage = ({ data }) => responder.respond(data);
  };
}

/**
 * From a blob, since a worker that is loaded by URL escapes the page's policy.
 * @param {WebAssembly.Module} module
 */
export function startWorker(module) {
  workerUrl ??= URL.createObjectURL(new Blob([`(${work})((${build.bindings})())`], { type: "text/javascript" }));
  const worker = new Worker(workerUrl);
  worker.postMessage(module);
  return worker;
}

/** Whether the page's policy lets a blob worker run. */
export function mayStartWorker() {
  return new Promise((resolve) => {
    const probe = new Worker(URL.createObjectURL(new Blob(["postMessage(0);close()"], { type: "text/javascript" })));
    probe.onmessage = () => resolve(true);
    probe.onerror = () => resolve(false);
  }).catch(() => false);
}
