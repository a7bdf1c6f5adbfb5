// Making and finding elements.

/** @typedef {Node | string | false | 0 | undefined} Child */

/**
 * Returns the one element that selector finds.
 * @template {Element} E
 * @param {string} selector
 * @param {new () => E} type
 * @param {ParentNode} within
 */
export function find(selector, type, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof type)) throw new TypeError(`${selector} is no ${type.name}`);
  return found;
}

/** @param {string} id */
export const $ = (id) => find(`#${id}`, HTMLElement);

/**
 * Makes an element. Children that are strings become text, never markup; false ones are left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...Child} children
 */
export function element(tag, className, ...children) {
  const e = document.createElement(tag);
  if (className) e.className = className;
  for (const child of children) if (child) e.append(child);
  return e;
}

/**
 * @param {string} text
 * @param {(event: MouseEvent) => void} action
 */
export function link(text, action) {
  const button = element("button", "link", text);
  button.onclick = action;
  return button;
}

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Makes the children of parent show items. An edit changes few of them, and laying
 * out the rest again would take longer than the engine does. Their links are for the arrow keys.
 * @template Item
 * @param {Element} parent
 * @param {Item[]} items
 * @param {(item: Item) => Element} draw
 */
export function fill(parent, items, draw) {
  const children = [...parent.children];
  for (const spare of children.splice(items.length)) spare.remove();
  items.forEach((item, i) => {
    const source = JSON.stringify(item);
    if (drawnFrom.get(children[i]) === source) return;
    const child = draw(item);
    drawnFrom.set(child, source);
    for (const button of child.querySelectorAll("button")) button.tabIndex = -1;
    if (children[i]) children[i].replaceWith(child);
    else parent.append(child);
  });
}

// A list is one stop for Tab, however long it is.
for (const list of document.querySelectorAll("div.list")) {
  if (!(list instanceof HTMLElement)) continue;
  list.tabIndex = 0;
  list.role = "group";
  list.ariaDescription = list.dataset.keys = "The arrow keys go from link to link";
  list.onkeydown = (event) => {
    const links = [...list.querySelectorAll("button")];
    const at = links.findIndex((button) => button === event.target);
    const next = links[{ ArrowDown: at + 1, ArrowRight: at + 1, ArrowUp: at - 1, ArrowLeft: at - 1, Home: 0, End: links.length - 1 }[event.key] ?? -1];
    if (!next || event.altKey || event.metaKey) return;
    event.preventDefault();
    next.focus();
  };
}
