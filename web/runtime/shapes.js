// Makes SVG elements of the shapes that src/components/drawing.rs describes. It parses no markup.
//
// A call from wasm for each element and attribute would be much slower.

/** @typedef {[tag: string, attributes: [string, string][], text: string, children: Shape[]]} Shape */
/** @typedef {[layer: Shape, length: number, changes: [place: number, shape: Shape][]]} Batch */

/** What each element was last drawn from. @type {WeakMap<Element, Shape>} */
const drawn = new WeakMap();

/** Changes some shapes in each layer of the parent's drawing. @param {Element} parent @param {string} json */
export function drawShapes(parent, json) {
  /** @type {[Shape, Batch[]]} */
  const [outer, batches] = JSON.parse(json);
  const drawing = put(parent, 0, outer);
  batches.forEach(([shape, length, changes], number) => {
    const layer = put(drawing, number, shape);
    for (const [place, shape] of changes) fill(put(layer, place, shape), shape);
    shorten(layer, length);
  });
}

/** @param {Element} element @param {Shape} shape */
function fill(element, [, , , children]) {
  children.forEach((child, place) => fill(put(element, place, child), child));
  shorten(element, children.length);
}

/** @param {Element} parent @param {number} length */
function shorten(parent, length) {
  for (let extra = parent.childElementCount - length; extra > 0; extra--) parent.lastElementChild?.remove();
}

/**
 * Makes the parent's child at this place look like the shape, but for its children. What is the same is left alone.
 * @param {Element} parent @param {number} place @param {Shape} shape
 */
function put(parent, place, shape) {
  const [tag, attributes, text] = shape;
  const old = parent.children.item(place);
  const element = old?.localName === tag ? old : document.createElementNS("http://www.w3.org/2000/svg", tag);
  const [, oldAttributes = [], oldText = ""] = drawn.get(element) ?? [];
  const stale = new Map(oldAttributes);
  for (const [name, value] of attributes) {
    if (stale.get(name) !== value) element.setAttribute(name, value);
    stale.delete(name);
  }
  for (const name of stale.keys()) element.removeAttribute(name);
  if (text !== oldText) element.textContent = text;
  drawn.set(element, shape);
  if (!old) parent.append(element);
  else if (old !== element) old.replaceWith(element);
  return element;
}
