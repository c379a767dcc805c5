// The <orphan-map> tag. It gives the Yew app a shadow root to live in, for as long as it is in a page.
import { copyText, rasterize, saveFile, viewerPage } from "./files.js";
import { fetchInput } from "./link.js";
import { drawShapes } from "./shapes.js";
import { followTheme } from "./theme.js";
import { mayStartWorker, nextTask, start, startWorker } from "./wasm.js";

/** @type {CSSStyleSheet | undefined} */
let sheet;

/**
 * What the app needs of JavaScript; `Runtime` in src/host.rs.
 * @param {WebAssembly.Module} module
 */
const runtimeFor = (module) => ({
  startWorker: () => startWorker(module),
  fetchInput,
  drawShapes,
  nextTask,
  viewerPage,
  saveFile,
  rasterize,
  copyText,
});

/** @param {unknown} error */
async function explain(error) {
  if (!/Content.Security|CSP|unsafe-eval|disallowed/i.test(String(error))) {
    return `orphanmap cannot start in this browser: ${error}`;
  }
  const missing = ["script-src 'wasm-unsafe-eval'", ...((await mayStartWorker()) ? [] : ["worker-src blob:"])];
  return `This page's Content-Security-Policy stops orphanmap. It needs ${missing.join(" and ")}.`;
}

/** A report inside the element may not have been parsed yet. */
const documentParsed = () =>
  document.readyState === "loading" && new Promise((done) => document.addEventListener("DOMContentLoaded", done));

export function defineElement() {
  class OrphanMap extends HTMLElement {
    static observedAttributes = ["src", "view", "selection", "theme"];

    #shadow = this.attachShadow({ mode: "open" });
    /** @type {{ viewer: Viewer, applyTheme: () => void, watchers: { disconnect(): void }[] } | undefined} */
    #mounted;

    async connectedCallback() {
      if (this.#mounted) return;
      this.#adoptEarlyProperties();
      this.dataset.state = "loading";
      try {
        const [{ module, bindings }] = await Promise.all([start(), documentParsed()]);
        if (this.isConnected && !this.#mounted) this.#mount(module, bindings);
      } catch (error) {
        this.#refuse(await explain(error));
      }
    }

    disconnectedCallback() {
      // One that is only being moved keeps its plan.
      queueMicrotask(() => {
        if (this.isConnected) return;
        this.#mounted?.watchers.forEach((watcher) => watcher.disconnect());
        this.#mounted?.viewer.destroy();
        this.#mounted = undefined;
        this.#shadow.replaceChildren();
      });
    }

    /** @param {string} name */
    attributeChangedCallback(name) {
      if (name === "theme") this.#mounted?.applyTheme();
      else this.#mounted?.viewer.attributeChanged(name);
    }

    /** @param {WebAssembly.Module} module @param {Bindings} bindings */
    #mount(module, bindings) {
      if (!sheet) (sheet = new CSSStyleSheet()).replaceSync(bindings.stylesheet());
      this.#shadow.adoptedStyleSheets = [sheet];
      const root = Object.assign(document.createElement("div"), { className: "root" });
      this.#shadow.replaceChildren(Object.assign(document.createElement("div"), { className: "sizer" }), root);
      const applyTheme = followTheme(this, root);
      const viewer = new bindings.Viewer(this, root, runtimeFor(module));
      // A hidden element hears nothing of a new theme, so it looks when it appears.
      const appearances = [new ResizeObserver(applyTheme), new IntersectionObserver(applyTheme)];
      const watchers = [new ResizeObserver(() => viewer.resized()), ...appearances];
      watchers.forEach((watcher) => watcher.observe(this));
      this.#mounted = { viewer, applyTheme, watchers };
    }

    /** One that was set before this script ran would hide its accessor. */
    #adoptEarlyProperties() {
      for (const name of OrphanMap.observedAttributes.filter((name) => Object.hasOwn(this, name))) {
        const value = Reflect.get(this, name);
        Reflect.deleteProperty(this, name);
        if (value !== undefined) Reflect.set(this, name, value);
      }
    }

    /** @param {string} message */
    #refuse(message) {
      const alert = Object.assign(document.createElement("p"), { textContent: message });
      alert.setAttribute("role", "alert");
      this.#shadow.replaceChildren(alert);
      this.dataset.state = "error";
      this.dispatchEvent(new CustomEvent("error", { detail: { message } }));
    }
  }

  // Frameworks set properties rather than attributes.
  for (const name of OrphanMap.observedAttributes) {
    Object.defineProperty(OrphanMap.prototype, name, {
      get() {
        return this.getAttribute(name);
      },
      set(value) {
        if (value === null || value === undefined) this.removeAttribute(name);
        else this.setAttribute(name, value);
      },
    });
  }
  if (!customElements.get("orphan-map")) customElements.define("orphan-map", OrphanMap);
}
