// Compiles the wasm once. The page and every worker run the same module.
import xz from "xz-decompress";

const SLICE_MS = 20;

/** @type {Promise<{ module: WebAssembly.Module, bindings: Bindings }> | undefined} */
let starting;
/** @type {string | undefined} */
let workerUrl;

export const start = () => (starting ??= compile());

async function compile() {
  const module = await WebAssembly.compile(await unpack(fromBase64(build.wasm)));
  const bindings = build.bindings();
  await bindings({ module_or_path: module });
  return { module, bindings };
}

/** In slices of time, so that the page stays responsive. @param {Uint8Array<ArrayBuffer>} packed */
async function unpack(packed) {
  const reader = new xz.XzReadableStream(new Blob([packed]).stream()).getReader();
  const chunks = [];
  for (let since = performance.now(), next; !(next = await reader.read()).done;) {
    chunks.push(next.value);
    if (performance.now() - since > SLICE_MS) since = await nextTask().then(() => performance.now());
  }
  return joined(chunks);
}

/** A `Blob` would send them to another process and back. @param {Uint8Array[]} chunks */
function joined(chunks) {
  const whole = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let at = 0;
  for (const chunk of chunks) {
    whole.set(chunk, at);
    at += chunk.length;
  }
  return whole;
}

/** Timers crawl in a hidden tab; messages do not. */
export function nextTask() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((done) => (port1.onmessage = done)).finally(() => port1.close());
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
    onmessage = ({ data }) =>
      bindings
        .receive(data)
        .then((job) => responder.respond(job))
        .catch(reportError);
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
