// Shows sheets as they will be printed. While they are on the page, nothing else prints.

/** @import { Desk } from "./desk.js" */
import { el, fill } from "../common/dom.js";
import { isolated } from "../common/names.js";
import { drawTree } from "../replay/data.js";
import { go } from "./address.js";
import { backLink, button, selectOf, sentenceFor, WAITING } from "./forms.js";
import { ask, CONSOLE, LONGEST_WAIT } from "./session.js";

/** @type {(desk: Desk, label: string, kind: string) => HTMLElement} */
export const printLink = (desk, label, kind) => el("a.button", { href: desk.href({ print: kind }) }, label);

/**
 * @param {HTMLElement} root
 * @param {Desk} desk
 * @param {Record<string, string | undefined>} address
 * @param {HTMLElement} alerts
 * @param {AbortSignal} signal The view is left.
 */
export async function showSheet(root, desk, { print: kind, player, batch }, alerts, signal) {
  const printButton = button("Print", () => print(), "primary");
  const status = el("p.column.aside", { role: "status" }, "Laying out the sheets…");
  printButton.hidden = true;
  const back = backLink(desk.href(player ? { tab: "players", player } : {}));
  fill(root, el("header.console-bar", back, printButton), alerts, status);
  try {
    const request = { tournament: desk.id, kind, player: Number(player) || 0, batch: Number(batch) || 0 };
    const options = { signal, timeout: LONGEST_WAIT, onRetry: () => fill(status, WAITING) };
    /** @type {{ tree: string, batches?: string[] }} */
    const { tree, batches = [] } = await ask(`${CONSOLE}/GetPrintout`, request, options);
    const sheets = drawTree(JSON.parse(tree));
    signal.throwIfAborted();
    signal.addEventListener("abort", () => sheets.remove());
    document.body.append(sheets);
    status.remove();
    if (batches.length > 1) {
      const choice = selectOf(
        batches.map((name, index) => [index, `${index + 1} of ${batches.length}: from ${isolated(name)}`]),
      );
      choice.ariaLabel = "Which cards";
      choice.selectedIndex = request.batch;
      choice.onchange = () => go({ t: desk.id, print: kind, batch: choice.selectedIndex });
      printButton.before(choice);
    }
    printButton.hidden = false;
    printButton.focus();
  } catch (error) {
    if (!signal.aborted) fill(status, sentenceFor(error));
  }
}
