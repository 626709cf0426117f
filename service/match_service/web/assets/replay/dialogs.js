// The replay's help, and its link to an entry.

/** @import { ReplayData } from "./data.js" */
import { openDialog } from "../common/dialog.js";
import { el } from "../common/dom.js";
import { tableHelp } from "../table/help.js";

const KEYS = [
  ["← →", "Previous or next entry"],
  ["↑ ↓", "Previous or next turn"],
  ["[ ]", "Previous or next key moment"],
  ["M", "Next mistake"],
  ["A", "Analysis"],
  ["Home End", "First or last entry"],
  ["Space", "Play or pause"],
  ["G", "Go to an entry by its number"],
  ["V", "Next viewpoint"],
  ["L", "Link to this entry"],
  ["T", "Light or dark"],
];

/** @param {ReplayData} data */
export function openHelp({ title, facts }) {
  const caps = (/** @type {string} */ keys) => keys.split(" ").flatMap((key) => [el("kbd", key), " "]);
  const terms = KEYS.flatMap(([keys, does]) => [el("dt", caps(keys)), el("dd", does)]);
  openDialog(
    "Help",
    el("p.aside", [title, ...facts].join(" · ")),
    el("p", "The arrows go back or on by one entry of the log, and those with ◆ by one key moment."),
    tableHelp(),
    el("h3", "Keys"),
    el("dl.terms", terms),
  );
}

/**
 * @param {string} url
 * @param {ReplayData} data
 * @param {number} entry
 */
export function openLink(url, { name }, entry) {
  const address = el("input", { id: "address", readonly: true, value: url, "aria-label": "Link" });
  const button = el("button", { id: "copy", onclick: copy }, "Copy");

  async function copy() {
    address.select();
    try {
      await navigator.clipboard.writeText(url);
      button.textContent = "Copied";
    } catch {
      // There is no clipboard on plain HTTP.
      button.textContent = "Now copy it by hand";
    }
  }

  openDialog(
    "Link to this entry",
    el("p.aside", "To point into someone else's copy of this file, give them the part from # on."),
    el("p.actions", address, button),
    el("h3", "Try another line from here"),
    el("code", `matchctl fork ${name} --at ${entry}`),
  );
}
