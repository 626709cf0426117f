// Elements are only ever built from nodes and text, never from markup.

/** @typedef {Node | string | false | 0 | null | undefined} Child Those that are false or empty are left out. */
/** @typedef {Child | Child[]} Children */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */
/**
 * @template {string} Name
 * @typedef {Name extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[Name] : HTMLElement} Tagged
 */

/**
 * An element, as in el("button.primary", { onclick: save, disabled: true }, "Save").
 * An attribute that is false or undefined is left out, so the state of an ARIA one is given as a string.
 * @template {string} Name
 * @param {Name} name A tag, and any classes after it.
 * @param {(Attributes | Children)[]} contents
 * @returns {Tagged<Name extends `${infer Tag}.${string}` ? Tag : Name>}
 */
export function el(name, ...contents) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.filter(Boolean).join(" ");
  return /** @type {any} */ (filled(element, contents));
}

/**
 * @param {string} tag
 * @param {(Attributes | Children)[]} contents
 */
export function svg(tag, ...contents) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), contents);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {(Attributes | Children)[]} contents
 */
function filled(element, contents) {
  for (const content of contents.flat()) {
    if (!content) continue;
    if (typeof content === "string" || content instanceof Node) element.append(content);
    else for (const [name, value] of Object.entries(content)) setAttribute(element, name, value);
  }
  return element;
}

/**
 * @param {Element} element
 * @param {string} name
 * @param {Attributes[string]} value
 */
function setAttribute(element, name, value) {
  if (typeof value === "function") element.addEventListener(name.replace(/^on/, ""), value);
  else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
}

/**
 * Replaces what an element holds.
 * @param {Element} element
 * @param {Children[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren();
  filled(element, children);
}

/**
 * Sets styles in the way that a strict content security policy allows, which a style attribute is not.
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Record<string, string | number>} properties
 */
export function styled(element, properties) {
  for (const [name, value] of Object.entries(properties)) element.style.setProperty(name, String(value));
  return element;
}

/**
 * A picture on a grid of 24 by 24, in the colour of the text.
 * @param {string} solid The path of what is filled.
 * @param {string} [stroked] The path of what is drawn in lines.
 */
export function icon(solid, stroked) {
  return svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" },
    solid && svg("path", { d: solid }),
    stroked && svg("path", { class: "stroke", d: stroked }),
  );
}

export const crossIcon = () => icon("", "M6 6l12 12M18 6L6 18");

/**
 * A button that shows a picture, and says its name to a pointer and a screen reader.
 * @param {string} name
 * @param {Node | string} picture
 * @param {Attributes} [attributes]
 */
export function iconButton(name, picture, attributes) {
  return el("button.square", { type: "button", title: name, "aria-label": name, ...attributes }, picture);
}

/**
 * Gives a function that has `work` done once before the next paint, however often it is called until then.
 * @param {() => void} work
 */
export function beforePaint(work) {
  let due = false;
  return () => {
    if (due) return;
    due = true;
    requestAnimationFrame(() => {
      due = false;
      work();
    });
  };
}
