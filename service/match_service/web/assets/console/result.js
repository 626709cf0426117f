// A judge's slip for one table: a first result, or a correction.

/** @import { Table } from "../tournament/messages.js" */
/** @import { Desk } from "./desk.js" */
import { el } from "../common/dom.js";
import { isolated } from "../common/names.js";
import { redraw } from "../tournament/redraw.js";
import { slipFields, slipText } from "../tournament/slip.js";
import { drawSentence } from "../tournament/words.js";
import { FormError, openForm, reasonField } from "./forms.js";

/**
 * What a judge should know before giving a result.
 * @param {Desk} desk
 * @param {Table} table
 */
function cautions(desk, table) {
  const { result, paper, players, games = [], round } = table;
  const later = round < (desk.view.tournament.round ?? 0) ? " Later rounds stay as they were paired." : "";
  if (result) return [`It stands as: ${result.text}`, `A correction replaces that, and both stay on show.${later}`];
  if (paper)
    return players.flatMap(({ name, slip }) =>
      slip ? `${isolated(name)} says: ${slipText(slip, table, desk.plan)}.` : [],
    );
  if (games.length > 1 || players.some(({ joined }) => joined))
    return ["This table is online. Your result is a ruling, and ends its match."];
  return ["Nobody has joined online, so this is recorded as a result on paper."];
}

/**
 * Lets one key choose each result, and marks the choices with their keys.
 * @param {HTMLElement} dialog
 * @param {HTMLElement} slip
 */
function addKeys(dialog, slip) {
  /** @type {Map<string, HTMLInputElement>} */
  const inputs = new Map();
  slip.querySelectorAll("input").forEach((input, index) => {
    if (input.type === "checkbox" && input.closest("fieldset")) return;
    const key = input.type === "checkbox" ? "f" : ({ draw: "d", 0: "n" }[input.value] ?? String(index + 1));
    inputs.set(key, input);
    input.setAttribute("aria-keyshortcuts", key);
    input.parentElement?.append(el("kbd.keys", { "aria-hidden": "true" }, key.toUpperCase()));
  });
  dialog.onkeydown = (event) => {
    const target = /** @type {Element} */ (event.target);
    if (event.key === "Enter" && target.matches("select")) {
      event.preventDefault();
      return dialog.querySelector("form")?.requestSubmit();
    }
    const input = inputs.get(event.key.toLowerCase());
    if (!input || event.ctrlKey || event.metaKey || event.altKey || target.matches("select, [type=text]")) return;
    if (input.closest("[hidden]")) return;
    event.preventDefault();
    input.focus();
    input.click();
  };
  inputs.get("1")?.focus();
}

/**
 * @param {Desk} desk
 * @param {number} number A table of the round that is shown.
 * @param {() => void} [onSaved]
 */
export function openResult(desk, number, onSaved) {
  const { round } = desk.view;
  const opened = round?.tables?.[number - 1];
  if (!round || !opened) return;
  const now = () => (desk.view.round?.entry === round.entry ? desk.view.round.tables?.[number - 1] : undefined);
  const fields = slipFields(opened, desk.plan, { knockout: round.knockout, judge: true });
  const caution = el("div.notice.warning", { role: "status" });
  const reason = reasonField();
  reason.element.hidden = Boolean(opened.paper && !opened.result);
  let seen = opened.result?.text;

  const title = `${opened.result ? "Correct table" : "Table"} ${number} · ${round.title}`;
  const { dialog, signal } = openForm(title, [caution, fields.element, reason.element], {
    yes: opened.result ? "Correct the result" : "Record the result",
    async send(sender) {
      const [slip, table] = [fields.slip(), now()];
      if (!slip) throw new FormError("Choose who won.");
      if (!table) throw new FormError("A round has been paired or unpaired meanwhile. Open the table again.");
      if (table.result?.text !== seen) {
        seen = table.result?.text;
        throw new FormError("The table's result has changed meanwhile. Send yours again to replace it.");
      }
      const { tables } = await desk.command(sender, "ReportResults", { slips: [slip], reason: reason.input.value });
      onSaved?.();
      return `Table ${number}: ${tables[0].result?.text ?? "recorded."}`;
    },
  });
  desk.follow(() => {
    const said = cautions(desk, now() ?? opened);
    redraw(caution, said, () => said.map((sentence) => el("p", drawSentence(sentence, opened.players))));
  }, signal);
  addKeys(dialog, fields.element);
}
