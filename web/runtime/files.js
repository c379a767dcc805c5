// The ways out of the page: a download, a picture, the clipboard.
import { singleFile } from "./pages.js";

/** Browsers refuse larger canvases. */
const LONGEST_SIDE = 8192;
const MOST_PIXELS = 16_000_000;

/** @param {Blob} content @param {string} name @param {string} type */
export function saveFile(content, name, type) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Blob} svg @returns {Promise<Blob>} A PNG, at twice the size where that fits. */
export async function rasterize(svg) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" })) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const { width, height } = image;
  const scale = Math.min(2, LONGEST_SIDE / Math.max(width, height), Math.sqrt(MOST_PIXELS / (width * height)));
  const canvas = new OffscreenCanvas(Math.round(width * scale), Math.round(height * scale));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

/** The single-file viewer, made from the script that is running. */
export async function viewerPage() {
  const source = String(build.script);
  // A bundler may have rewritten it since it was built. Plain http has no digest, and must hope not.
  const bytes = new TextEncoder().encode(singleFile(build.page, source, "").script);
  const digest = await crypto.subtle?.digest("SHA-256", bytes);
  const hash = digest ? `sha256-${btoa(String.fromCharCode(...new Uint8Array(digest)))}` : build.scriptHash;
  return singleFile(build.page, source, hash).html;
}

/** @param {string} text */
export async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch (error) {
    // Plain http and many frames have only the older way.
    const supply = (/** @type {ClipboardEvent} */ event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", supply);
    const isCopied = document.execCommand("copy");
    document.removeEventListener("copy", supply);
    if (!isCopied) throw error;
  }
}
