// The standings.

/** @import { Plan, Standing } from "./messages.js" */
/** @import { Links } from "./tables.js" */
import { el } from "../common/dom.js";
import { redraw, redrawEach } from "./redraw.js";
import { drawPlayer } from "./tables.js";
import { decimal, recordText } from "./words.js";

/** @type {Record<string, string>} */
const HEADINGS = { buchholz: "Buch", "buchholz-cut1": "Cut 1", "sonneborn-berger": "SB", "head-to-head": "H2H" };
const SHARES = ["omw", "gw", "ogw"];

/**
 * @param {string} name
 * @param {number} [value]
 */
export const tieBreakText = (name, value = 0) => (SHARES.includes(name) ? value.toFixed(4) : decimal(value));

/** @param {Standing} standing */
export function standingNotes({ player, placing, reported }) {
  const left = player.disqualified ? "disqualified" : player.dropped && "dropped";
  return [placing, left, reported && `${reported} reported`].filter(Boolean).join(" · ");
}

/** A narrow screen has room for the first tie-break only. A player's record has them all. */
export class StandingsTable {
  #head = el("thead");
  #body = el("tbody");
  element = el("table.standings", this.#head, this.#body);
  #links;

  /** @param {Links} links */
  constructor(links) {
    this.#links = links;
  }

  /**
   * @param {Standing[]} lines
   * @param {Plan} plan
   */
  draw(lines, { tieBreaks = [] }) {
    const names = tieBreaks.filter((name) => name !== "none");
    /** @type {(tag: string, index: number) => string} */
    const tieCell = (tag, index) => `${tag}.number.tie-break.${index ? "later" : ""}`;
    /** @type {(short: string, title: string) => HTMLElement} */
    const abbreviated = (short, title) => el("abbr", { title }, short);
    redraw(this.#head, names, () =>
      el(
        "tr",
        el("th.number.rank", abbreviated("#", "Rank")),
        el("th", "Player"),
        el("th.number", abbreviated("Pts", "Points")),
        el("th.number", abbreviated("W–D–L", "Wins, draws and losses")),
        names.map((name, index) => el(tieCell("th", index), abbreviated(HEADINGS[name] ?? name.toUpperCase(), name))),
      ),
    );
    redrawEach(this.#body, lines, (line) => {
      const notes = standingNotes(line);
      return el(
        `tr.${line.player.number === this.#links.own ? "own" : ""}`,
        el("td.number.rank", String(line.rank)),
        el("th", { scope: "row" }, drawPlayer(line.player, this.#links), notes && el("small", notes)),
        el("td.number.points", decimal(line.points)),
        el("td.number", recordText(line)),
        names.map((name, index) => el(tieCell("td", index), tieBreakText(name, line.tieBreaks?.[index]))),
      );
    });
  }
}
