// The script's entry: `analyze` everywhere, and the element where there is a page.
import { analyze } from "./analyze.js";
import { defineElement } from "./element.js";
import { fetchLinkEarly } from "./link.js";

Object.assign(globalThis, { orphanmap: { analyze } });

if (typeof customElements === "object") {
  defineElement();
  // Only the site asks for one. Where it is not allowed, the site simply needs the network.
  const serviceWorker = document.currentScript?.dataset.serviceWorker;
  if (serviceWorker) {
    fetchLinkEarly();
    addEventListener("load", () => registerQuietly(serviceWorker));
  }
}

/** @param {string} url */
async function registerQuietly(url) {
  try {
    await navigator.serviceWorker.register(url);
  } catch {
    console.info("orphanmap cannot keep itself for use offline here.");
  }
}
