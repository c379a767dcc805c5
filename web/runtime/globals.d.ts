/** What wasm-bindgen makes of the Rust exports. */
interface Bindings {
  (options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  initSync(options: { module: WebAssembly.Module }): { memory: WebAssembly.Memory };
  stylesheet(): string;
  Viewer: new (element: HTMLElement, root: Element, runtime: object) => Viewer;
  receive(message: unknown): Promise<object>;
  Responder: new () => { respond(job: object): void };
  Question: new () => {
    add(name: string, content: Uint8Array, isRules: boolean): void;
    addBaseline(name: string, content: Uint8Array): void;
    addSource(name: string, content: Uint8Array): void;
    answer(whatIf: string[], withDiffs: boolean): string;
  };
}

interface Viewer {
  attributeChanged(name: string): void;
  resized(): void;
  destroy(): void;
}

/** What bundle/bundle.js puts in scope. */
declare const build: {
  /** The function that all of this is inside. */
  script: Function;
  /** Its hash, as the single file inlines it. */
  scriptHash: string;
  bindings: () => Bindings;
  /** index.html, with its blanks. */
  page: string;
  /** Packed with xz, in base64. */
  wasm: string;
};
