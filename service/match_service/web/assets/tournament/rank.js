// What a player's rank rests on: each round, each opponent, and each tie-break's sum.

/** @import { Explanation, PlayerRound, Standing, Sum } from "./messages.js" */
/** @import { Links } from "./tables.js" */
import { el } from "../common/dom.js";
import { redraw, redrawEach } from "./redraw.js";
import { standingNotes, tieBreakText } from "./standings.js";
import { drawMatchLinks, drawOverturned, drawPlayer } from "./tables.js";
import { decimal, drawSentence, ordinal, recordText, spelt } from "./words.js";

/**
 * A rank, its points and its record, side by side.
 * @param {Standing} standing
 * @param {number} players
 */
export function drawFigures(standing, players) {
  const figures = [
    [ordinal(standing.rank), `of ${players.toLocaleString("en")}`],
    [decimal(standing.points), standing.points === 1 ? "point" : "points"],
    [recordText(standing), "won–drew–lost"],
  ];
  return el(
    "div.rank-figures",
    figures.map(([figure, words]) => el("p", el("strong", figure), " ", el("span", words))),
  );
}

/**
 * @param {PlayerRound} round
 * @param {number} player
 * @param {Links} links
 */
export function drawPlayerRound({ title, table, outcome, text }, player, links) {
  const opponents = table?.players.filter(({ number }) => number !== player) ?? [];
  const actions = table ? [links.actions?.(table) ?? drawMatchLinks(table, links)].flat() : [];
  return el(
    "li.player-round",
    el(
      "div",
      el("p", el(`strong.outcome.${outcome ? spelt(outcome) : ""}`, text), el("span.aside", ` · ${title}`)),
      table &&
        el(
          "p",
          el("span.aside", "against "),
          opponents.flatMap((one, index) => [index > 0 && ", ", drawPlayer(one, links)]),
        ),
    ),
    el(`div.ways.${actions.length > 1 ? "several" : ""}`, actions),
    table && drawOverturned(table),
  );
}

/**
 * @param {Sum} sum
 * @param {Links} links
 */
const drawWorking = ({ meaning, terms = [], formula }, links) => [
  el("p.aside", meaning),
  terms.length > 0 &&
    el(
      "table",
      el(
        "tbody",
        terms.map(({ round, opponent, value, note, counted }) =>
          el(
            "tr",
            el("th", { scope: "row" }, round && `Round ${round}`),
            el("td", opponent && drawPlayer(opponent, links), note && el("small", drawSentence(note))),
            el("td.number", counted ? decimal(value) : [el("s", decimal(value)), el("span.spoken", ", left out")]),
          ),
        ),
      ),
    ),
  terms.length > 1 && el("p.formula", formula),
];

export class RankExplanation {
  #figures = el("div.stack");
  #rounds = el("ul.player-rounds");
  #comparisons = el("div.stack");
  #sums = el("div.sums");
  #why = el("section.panel.stack", el("h3", "Why this rank"), this.#comparisons, this.#sums);
  #played = el("section.panel.listing", el("h3", "Rounds"), this.#rounds);
  element = el("div.stack", el("section.panel.stack", this.#figures), this.#played, this.#why);
  #links;

  /** @param {Links} links */
  constructor(links) {
    this.#links = links;
  }

  /**
   * @param {Explanation} explanation
   * @param {number} players How many have entered.
   */
  draw({ standing, rounds = [], tieBreaks = [], comparisons = [], penalties = [] }, players) {
    const { player } = standing;
    const notes = standingNotes(standing);
    redraw(this.#figures, [standing, players, penalties, rounds.length], () => [
      el("div", el("h2", drawPlayer(player, {})), notes && el("p.aside", notes)),
      rounds.length ? drawFigures(standing, players) : el("p.aside", "No round has been paired yet."),
      ...penalties.map(({ text }) => el("p.notice.warning", drawSentence(text, [player]))),
    ]);
    this.#played.hidden = this.#why.hidden = !rounds.length;
    redrawEach(this.#rounds, rounds, (round) => drawPlayerRound(round, player.number, this.#links), player.number);
    redraw(this.#comparisons, comparisons, () => comparisons.map((text) => el("p", drawSentence(text, [player]))));
    // A section that the reader has opened stays open.
    const names = tieBreaks.map(({ name }) => name);
    redrawEach(this.#sums, names, () => el("details", el("summary"), el("div.stack")));
    tieBreaks.forEach((sum, index) => {
      const [summary, working] = this.#sums.children[index].children;
      redraw(summary, [sum.title, sum.value], () => [sum.title, el("strong", tieBreakText(sum.name, sum.value))]);
      redraw(working, sum, () => drawWorking(sum, this.#links));
    });
  }
}
