// What the hall's pages share.

/** @import { Children } from "../common/dom.js" */
import { el, fill, icon } from "../common/dom.js";
import { themeButton } from "../common/theme.js";
import { drawSentence } from "../tournament/words.js";

export const root = /** @type {HTMLElement} */ (document.getElementById("page"));
export const RECONNECTING = "The server does not answer. Reconnecting…";

/**
 * The top of a page, with the way to the front page.
 * @param {Children[]} contents
 */
export function drawTop(...contents) {
  const house = icon("", "M4 11l8-7 8 7M6.5 9.5V20h11V9.5");
  const home = el("a.button.square", { href: "./", title: "All tournaments", "aria-label": "All tournaments" }, house);
  return el("header.top", home, ...contents, themeButton());
}

/**
 * Shows why a page cannot be had, in place of it.
 * @param {string} title
 * @param {string} sentence
 * @param {Children[]} ways
 */
export function refuse(title, sentence, ...ways) {
  document.title = title;
  const actions = el("div.actions", ...ways, el("a.button", { href: "./" }, "All tournaments"));
  const panel = el("div.panel.stack", el("h1", title), el("p", { role: "alert" }, drawSentence(sentence)), actions);
  root.className = "";
  fill(root, el("div.column.narrow", panel));
}

/**
 * The server's own sentence for a missing tournament speaks of the command line.
 * @param {{ reason: string, message: string }} error
 */
export const refusalText = ({ reason, message }) =>
  reason === "NOT_FOUND" ? "This server has no such tournament. Scan or copy the link again." : message;
