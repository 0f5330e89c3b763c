// Builds elements. Strings always become text, never markup.

/**
 * @typedef {Record<string, string | number | boolean | undefined>} Attributes One that is false or undefined is left out.
 * @typedef {Node | string | false | null | undefined} Child
 */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @type {<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, attributes?: Attributes, ...children: Child[]) => HTMLElementTagNameMap[Tag]} */
export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

/** @type {<Tag extends keyof SVGElementTagNameMap>(tag: Tag, attributes?: Attributes, ...children: Child[]) => SVGElementTagNameMap[Tag]} */
export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(attributes: Attributes, action: () => void, ...children: Child[]) => HTMLButtonElement} */
export function button(attributes, action, ...children) {
  const element = html("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", () => action());
  return element;
}

/** Strokes on a grid of 24 by 24. They are drawn because fonts differ in the symbols that they have. */
const ICONS = {
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  start: "M6 5v14M18 5l-7 7 7 7",
  end: "M18 5v14M6 5l7 7-7 7",
  play: "M7 4.5v15L19 12z",
  pause: "M8 5v14M16 5v14",
  stop: "M6 6h12v12H6z",
  close: "M6 6l12 12M18 6L6 18",
  add: "M12 5v14M5 12h14",
  tick: "M4 12.5l5 5L20 6.5",
  left: "M4 4v5h5M4.5 9A8 8 0 1 1 4.5 15",
  right: "M20 4v5h-5M19.5 9A8 8 0 1 0 19.5 15",
  contrast: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18v18M12 8h7M12 12h9M12 16h7",
};

/** @typedef {keyof typeof ICONS} Icon */

/** @type {(name: Icon) => SVGElement} */
export function icon(name) {
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));
}

/** @type {(name: Icon, label: string, action: () => void) => HTMLButtonElement} */
export function iconButton(name, label, action) {
  return button({ class: "square", "aria-label": label, title: label }, action, icon(name));
}

/** Keys are named in lower case. Space is left to a focused control, which it presses.
 * @type {(element: HTMLElement, actions: Record<string, (() => void) | undefined>) => void} */
export function followKeys(element, actions) {
  element.addEventListener("keydown", (event) => {
    const action = actions[event.key.toLowerCase()];
    const pressesControl = event.key === " " && /** @type {Element} */ (event.target).matches("button, summary");
    if (!action || pressesControl || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
}
