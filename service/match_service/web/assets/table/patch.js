// Redraws by changing only what differs, since a browser styles and lays out each new element from nothing.

/**
 * Makes an element hold what the nodes show. An element that stays keeps its own listeners.
 * @param {Element} element
 * @param {Node[]} nodes
 */
export function patch(element, nodes) {
  const held = [...element.childNodes];
  for (const spare of held.slice(nodes.length)) spare.remove();
  nodes.forEach((node, index) => {
    const old = held[index];
    if (!old) element.append(node);
    else if (old.isEqualNode(node)) return;
    else if (old instanceof Element && node instanceof Element && isSameThing(old, node)) alter(old, node);
    else old.replaceWith(node);
  });
}

/**
 * A piece must not turn into another while it has the focus, or lies under a finger.
 * @param {Element} old
 * @param {Element} fresh
 */
function isSameThing(old, fresh) {
  const identity = (/** @type {Element} */ one) =>
    `${one.tagName} ${one.getAttributeNames()} ${one.getAttribute("data-piece")} ${one.getAttribute("title")}`;
  return identity(old) === identity(fresh);
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function alter(old, fresh) {
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) === value) continue;
    // The content security policy refuses a style that is set as an attribute.
    if (name === "style") /** @type {HTMLElement} */ (old).style.cssText = value;
    else old.setAttribute(name, value);
  }
  patch(old, [...fresh.childNodes]);
}
