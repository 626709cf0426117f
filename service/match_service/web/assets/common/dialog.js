// A dialog over the page. Escape, its cross or a tap outside closes it.

/** @import { Children } from "./dom.js" */
import { crossIcon, el, iconButton } from "./dom.js";

/**
 * Shows a dialog, which leaves the page when it is closed.
 * @param {string} title
 * @param {Children[]} contents
 */
export function openDialog(title, ...contents) {
  const close = iconButton("Close", crossIcon(), { onclick: () => dialog.close() });
  const body = el("div.body", { tabindex: 0 }, ...contents);
  const dialog = el("dialog", { "aria-label": title }, el("header", el("h2", title), close), body);
  // The press that opened it may end outside it, and must not close it.
  let pressedOutside = false;
  dialog.onpointerdown = ({ target }) => {
    pressedOutside = target === dialog;
  };
  dialog.onclick = ({ target }) => {
    if (pressedOutside && target === dialog) dialog.close();
  };
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Asks before a step that cannot be undone.
 * @param {string} question
 * @param {Children} detail
 * @param {string} yes The button that takes the step, such as "Resign".
 * @returns {Promise<boolean>}
 */
export function confirmed(question, detail, yes) {
  const cancel = el("button", { onclick: () => dialog.close() }, "Cancel");
  // The second half of a double tap that asked the question does not answer it.
  const onclick = (/** @type {MouseEvent} */ { detail }) => detail < 2 && dialog.close("yes");
  const accept = el("button.primary", { onclick }, yes);
  const dialog = openDialog(question, el("p", detail), el("div.actions", cancel, accept));
  cancel.focus();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")));
}
