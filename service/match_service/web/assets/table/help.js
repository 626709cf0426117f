// What the table's marks mean, for a page's help.

import { el } from "../common/dom.js";

export function tableHelp() {
  return [
    el(
      "p",
      "Yellow marks what has just changed, and a dashed frame a space that was named. A striped card lies face down.",
      " A name that is struck through has just left its row, or is out of play.",
    ),
    el("p", "Tap a card to read all of it. Where a tap would be a move, hold the card down, or press I."),
  ];
}
