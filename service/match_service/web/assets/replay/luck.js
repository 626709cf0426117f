// Each seat's rolls so far, beside what fair dice give.

/** @import { Roll } from "../table/frame.js" */
/** @import { View } from "./data.js" */
import { el, styled } from "../common/dom.js";
import { signed } from "../common/figures.js";
import { seatName } from "../common/names.js";

/**
 * @param {Roll[]} rolls One seat's, of one die.
 * @param {string[]} players
 */
function drawSeatsLuck(rolls, players) {
  const { seat } = rolls[0];
  const average = rolls.reduce((sum, { value }) => sum + value, 0) / rolls.length;
  const fair = rolls.reduce((sum, roll) => sum + roll.fair, 0) / rolls.length;
  // A bar is full when every roll was the die's highest, or its lowest.
  const reach = Math.min(1, Math.abs(average - fair) / Math.max(fair - 1, 1));
  const bar = styled(el(`i.seat-${seat}`), { width: `${50 * reach}%`, [average < fair ? "right" : "left"]: "50%" });
  return el(
    "tr",
    el("th", seatName(players, seat)),
    [String(rolls.length), average.toFixed(2), fair.toFixed(2)].map((text) => el("td", text)),
    el("td", el("span.gap", el("span.bar", bar), el("b", signed(average - fair, 2)))),
  );
}

/**
 * @param {View} view
 * @param {number} entry
 */
export function drawLuck({ frames }, entry) {
  const { players } = frames[entry - 1];
  const made = frames.slice(0, entry).flatMap(({ rolls }) => rolls);
  const tables = [...new Set(made.map(({ die }) => die))].map((die) => {
    const bySeat = players.map((_, index) => made.filter((roll) => roll.die === die && roll.seat === index + 1));
    const headings = [die, "Rolls", "Mean", "Fair", "Gap"].map((heading) => el("th", heading));
    const rows = bySeat.filter((rolls) => rolls.length).map((rolls) => drawSeatsLuck(rolls, players));
    return el("table", el("tr", headings), rows);
  });
  const none = frames.some(({ rolls }) => rolls.length) ? "No die has been rolled yet." : "No dice were rolled.";
  const about = `Rolls up to entry ${entry}. Over a few rolls even fair dice stray far: it is the audit that checks them.`;
  return [...tables, el("p.aside", tables.length ? about : none)];
}
