// Sites say that they are dark in many ways, but all of them make their text light.

/** @param {string} colour In any CSS notation. */
function isLight(colour) {
  const [red, green, blue] = /^rgba?\(/.test(colour) ? (colour.match(/[\d.]+/g) ?? []).map(Number) : painted(colour);
  return 0.3 * red + 0.59 * green + 0.11 * blue > 140;
}

/** @param {string} colour */
function painted(colour) {
  const context = new OffscreenCanvas(1, 1).getContext("2d");
  if (!context) return [0, 0, 0];
  context.fillStyle = colour;
  context.fillRect(0, 0, 1, 1);
  return context.getImageData(0, 0, 1, 1).data;
}

/**
 * Keeps the root's `data-theme` at the element's `theme`, or else at that of the page around it.
 * @param {HTMLElement} element
 * @param {HTMLElement} root
 * @returns {() => void} To call when `theme` changes.
 */
export function followTheme(element, root) {
  const apply = () => {
    const asked = element.getAttribute("theme") ?? "";
    const around = isLight(getComputedStyle(element).color) ? "dark" : "light";
    root.dataset.theme = ["light", "dark"].includes(asked) ? asked : around;
  };
  // Nothing reports a change of inherited colour, except a transition on it.
  const probe = Object.assign(document.createElement("span"), { className: "theme-probe" });
  probe.addEventListener("transitionend", apply);
  root.after(probe);
  apply();
  return apply;
}
