// A row of tabs, each of which shows one panel.

import { el } from "./dom.js";

/**
 * The first panel starts open. The caller places the row and the panels.
 * @param {[title: string, panel: HTMLElement][]} panels Each has an id.
 * @param {(panel: HTMLElement) => void} [onOpen] Called when another is opened.
 */
export function tabs(panels, onOpen) {
  const buttons = panels.map(([title, panel]) => {
    const id = `${panel.id}-tab`;
    panel.setAttribute("role", "tabpanel");
    panel.setAttribute("aria-labelledby", id);
    panel.tabIndex = 0;
    return el("button", { id, role: "tab", "aria-controls": panel.id, onclick: () => open(panel) }, title);
  });

  /** @param {HTMLElement} wanted */
  function select(wanted) {
    panels.forEach(([, panel], index) => {
      panel.hidden = panel !== wanted;
      buttons[index].setAttribute("aria-selected", String(panel === wanted));
    });
  }

  /** @param {HTMLElement} panel */
  function open(panel) {
    select(panel);
    onOpen?.(panel);
  }

  select(panels[0][1]);
  return { row: el("div.tabs", { role: "tablist" }, buttons), open };
}
