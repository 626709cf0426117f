// Live pages draw only what has changed, so that a tap, the focus or an open section is not lost to an update.

/** @import { Children } from "../common/dom.js" */
import { fill } from "../common/dom.js";

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Fills an element, unless it was last filled from the same data.
 * @param {Element} element
 * @param {unknown} data
 * @param {() => Children} draw
 */
export function redraw(element, data, draw) {
  const key = JSON.stringify([data]);
  if (drawnFrom.get(element) === key) return;
  drawnFrom.set(element, key);
  fill(element, draw());
}

/**
 * Gives an element a child for each item, and keeps those that were drawn from the same data.
 * @template T
 * @param {Element} element
 * @param {T[]} items
 * @param {(item: T) => Element} draw
 * @param {unknown} [shared] All else that the children depend on.
 */
export function redrawEach(element, items, draw, shared) {
  const old = new Map([...element.children].map((child) => [drawnFrom.get(child), child]));
  const children = items.map((item) => {
    const key = JSON.stringify([item, shared]);
    const child = old.get(key) ?? draw(item);
    old.delete(key);
    drawnFrom.set(child, key);
    return child;
  });
  for (const child of old.values()) child.remove();
  let next = element.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else element.insertBefore(child, next);
  }
}
