// Makes SVG elements of the shapes that src/components/drawing.rs describes. It parses no markup.
//
// A call from wasm for each element and attribute would be much slower.

/** @typedef {[tag: string, attributes: [string, string][], text: string, children: Shape[]]} Shape */

/** What each element was last drawn from. @type {WeakMap<Element, Shape>} */
const drawn = new WeakMap();

/** Makes the parent hold these shapes, and leaves alone what is the same. @param {Element} parent @param {string} json */
export const drawShapes = (parent, json) => fill(parent, JSON.parse(json));

/** @param {Element} parent @param {Shape[]} shapes */
function fill(parent, shapes) {
  let next = parent.firstElementChild;
  for (const shape of shapes) {
    const old = next;
    next = old?.nextElementSibling ?? null;
    if (old?.localName === shape[0]) update(old, shape);
    else if (old) old.replaceWith(create(shape));
    else parent.append(create(shape));
  }
  while (next?.nextElementSibling) next.nextElementSibling.remove();
  next?.remove();
}

/** @param {Shape} shape */
function create(shape) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", shape[0]);
  update(element, shape);
  return element;
}

/** @param {Element} element @param {Shape} shape */
function update(element, shape) {
  const [, attributes, text, children] = shape;
  const [, oldAttributes = [], oldText = ""] = drawn.get(element) ?? [];
  const old = new Map(oldAttributes);
  for (const [name, value] of attributes) {
    if (old.get(name) !== value) element.setAttribute(name, value);
    old.delete(name);
  }
  for (const name of old.keys()) element.removeAttribute(name);
  if (text !== oldText) element.textContent = text;
  fill(element, children);
  drawn.set(element, shape);
}
