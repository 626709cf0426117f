// The dialog that takes a seat at one of the match's entries, against bots.

/** @import { Server, View } from "./data.js" */
import { openDialog } from "../common/dialog.js";
import { el, fill } from "../common/dom.js";
import { isolated } from "../common/names.js";

const BOTS = [
  ["search", "search: looks ahead"],
  ["greedy", "greedy: easier"],
];

/**
 * Without a server that offers it, the dialog has the command.
 * @param {{ name: string, view: View, server?: Server }} match
 * @param {number} wanted An entry. One after the end stands for the last decision.
 * @param {number} [seat]
 */
export function openPlayOn({ name, view: { frames }, server }, wanted, seat) {
  const entry = Math.max(1, Math.min(wanted, frames.findLastIndex(({ deciding }) => deciding.length) + 1));
  const { players, deciding } = frames[entry - 1];
  const seats = el(
    "select",
    players.map((player, index) => new Option(isolated(player), String(index + 1))),
  );
  const bots = el(
    "select",
    BOTS.map(([bot, words]) => new Option(words, bot)),
  );
  seats.value = String(seat || deciding[0] || 1);
  const command = el("code");
  const spell = () =>
    fill(command, `matchctl play ${name} --at ${entry} --seat ${seats.value} --bot ${bots.value} --web`);
  seats.onchange = bots.onchange = spell;
  spell();
  const refusal = el("p.notice.error", { role: "alert" });
  const start = el("button.primary", { onclick: begin }, "Play");

  async function begin() {
    fill(refusal);
    start.disabled = true;
    try {
      await server?.playOn?.(entry, Number(seats.value), bots.value);
    } catch (error) {
      fill(refusal, /** @type {Error} */ (error).message);
    }
    start.disabled = false;
  }

  openDialog(
    `Play on after entry ${entry}`,
    el("p", "Bots take the other seats, and the dice are new. It counts in no results, and you can ask for hints."),
    el("label.field", "Your seat", seats),
    el("label.field", "The bot", bots),
    server?.playOn
      ? [refusal, el("div.actions", start)]
      : [
          el("p.aside", "Run this where the match is stored, or where its log file is, with that file's name:"),
          command,
        ],
  );
}
