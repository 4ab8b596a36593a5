// Builds elements. Strings always become text, so nothing that a user typed can become markup.

const SVG = "http://www.w3.org/2000/svg";

function dress(element, props, children) {
  for (const [name, value] of Object.entries(props ?? {})) {
    if (value === null || value === undefined || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") {
      for (const [key, text] of Object.entries(value)) element.style.setProperty(key, text);
    } else if (name === "class") {
      element.setAttribute(name, [value].flat().filter(Boolean).join(" "));
    } else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** An HTML element. `class` may be a list, `style` is an object, `onclick` and the like listen. */
export const h = (tag, props, ...children) => dress(document.createElement(tag), props, children);

/** An SVG element. */
export const s = (tag, props, ...children) =>
  dress(document.createElementNS(SVG, tag), props, children);

export const $ = (selector, root = document) => root.querySelector(selector);

export const fill = (element, ...children) => element.replaceChildren(...present(children));

const shown = new WeakMap();

/** Rebuilds an element only when `data` changes, which keeps focus, scrolling and animations. */
export function redraw(element, data, build) {
  const key = JSON.stringify(data);
  if (shown.get(element) === key) return;
  shown.set(element, key);
  fill(element, build());
}
