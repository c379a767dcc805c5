// xz-decompress asks for Node's `stream/web`, which is global wherever orphanmap runs.
export const { ReadableStream } = globalThis;
