// A round's tables, with their results.

/** @import { Children } from "../common/dom.js" */
/** @import { Bye, Plan, Round, Table, TablePlayer } from "./messages.js" */
import { el } from "../common/dom.js";
import { drawName } from "../common/names.js";
import { redraw, redrawEach } from "./redraw.js";
import { counted, decimal, drawSentence, searchable, spelt } from "./words.js";

/**
 * @typedef {object} Links What a page adds to the tables and standings that it shows.
 * @property {(player: number) => string} [playerHref]
 * @property {(match: string) => string} [matchHref] Without it, no table can be watched.
 * @property {(table: Table) => Children} [actions] In place of the links to a table's matches.
 * @property {(player: TablePlayer, table: Table) => Children} [marks] Shown after a name.
 * @property {number} [own] The reader's number as a player.
 */

export const PAGE = 50;
/** @type {Record<string, string>} */
const SOURCES = { reported: "reported", ruled: "ruled", penalty: "penalty", time: "time ran out" };

/**
 * @param {{ number: number, name: string }} player
 * @param {Links} links
 */
export const drawPlayer = ({ number, name }, { playerHref }) =>
  playerHref ? el("a.player", { href: playerHref(number) }, drawName(name)) : el("span.player", drawName(name));

/**
 * A player's games in a series, and otherwise 1, ½ or 0.
 * @param {Table} table
 * @param {TablePlayer} player
 * @param {Plan} plan
 */
export function scoreText({ result, players }, { number, gamesWon = 0 }, { bestOf }) {
  if (result?.voided || (!result && !players.some((one) => one.gamesWon))) return "";
  if (bestOf > 1 || !result) return String(gamesWon);
  return result.winners?.includes(number) ? "1" : result.drawn?.includes(number) ? "½" : "0";
}

/**
 * What a table's result rests on, or why it has none.
 * @param {Table} table
 */
export function tableNotes({ result, paper, needsJudge }) {
  if (!result) return [needsJudge ? "needs a judge" : paper ? "on paper" : ""].filter(Boolean);
  if (result.voided) return ["void"];
  return [SOURCES[spelt(result.source)], result.forfeit ? "forfeit" : ""].filter(Boolean);
}

/**
 * Each result that was replaced, and the one that stands.
 * @param {Table} table
 */
export function drawOverturned({ players, result, earlierResults = [], games = [] }) {
  /** @type {(lead: string, earlier: string[], now?: string) => Children} */
  const drawn = (lead, earlier, now = "No result yet.") =>
    earlier.length > 0 &&
    el(
      "p.overturned",
      lead,
      earlier.flatMap((text) => [el("s", drawSentence(text, players)), " "]),
      "Now: ",
      drawSentence(now, players),
    );
  const ofGames = games.length > 1 || !earlierResults.length ? games : [];
  const texts = earlierResults.map(({ text }) => text);
  return [
    drawn("Overturned: ", texts, result?.text),
    ...ofGames.map((game) => drawn(`Game ${game.number}, overturned: `, game.earlierResults ?? [], game.result)),
  ].flat();
}

/**
 * @param {Table} table
 * @param {Links} links
 */
export function drawMatchLinks({ games = [], result, number, round }, { matchHref }) {
  if (!matchHref) return [];
  return games.map((game) => {
    const live = !game.result && !result;
    const words = live ? "Watch" : games.length > 1 ? `Game ${game.number}` : "View";
    const where = el("span.spoken", ` at table ${number} of round ${round}`);
    return el(`a.button.${live ? "live" : "quiet"}`, { href: matchHref(game.matchId) }, words, where);
  });
}

/**
 * @param {Table} table
 * @param {Plan} plan
 * @param {Links} links
 */
export function drawTable(table, plan, links) {
  const { number, players, result } = table;
  const seats = players.map((player) => {
    const won = result?.winners?.includes(player.number);
    return el(
      `div.seat.${won ? "won" : ""}`,
      drawPlayer(player, links),
      player.penalties?.map((kind) => el("span.badge.penalty", spelt(kind))),
      links.marks?.(player, table),
      el("span.score", scoreText(table, player, plan), won && el("span.spoken", ", won")),
    );
  });
  const actions = [links.actions?.(table) ?? drawMatchLinks(table, links)].flat();
  const notes = tableNotes(table).map((note) => el("span.badge", note));
  return el(
    `li.pairing.${players.some((one) => one.number === links.own) ? "own" : ""}`,
    { "data-table": number },
    el("span.table-number", el("span.spoken", "Table "), String(number)),
    el("div.seats", seats),
    el(`div.ways.${actions.length > 1 ? "several" : ""}`, notes, actions),
    drawOverturned(table),
  );
}

/**
 * @param {Bye} bye
 * @param {Links} links
 */
export const drawBye = (bye, links) =>
  el(
    `li.pairing.${bye.number === links.own ? "own" : ""}`,
    el("span.table-number", { "aria-hidden": "true" }, "–"),
    el("div.seats", el("div.seat", drawPlayer(bye, links))),
    el("div.ways", el("span.badge", bye.requested ? `given bye: ${decimal(bye.points)} pts` : "bye")),
  );

/** A list with a search by name or table. Only so many rows are drawn as the reader asks for. */
export class RoundTables {
  search = el("input", {
    type: "search",
    placeholder: "Find a name or table",
    "aria-label": "Find a name or table",
    autocomplete: "off",
    oninput: () => this.#showUpTo(PAGE),
  });
  #list = el("ul.pairings");
  #foot = el("div.list-foot");
  /** The caller places this and `search`. */
  element = el("div.panel.listing", this.#list, this.#foot);
  #most = PAGE;
  /** @type {[Round, Plan] | undefined} */
  #shown;
  #links;

  /** @param {Links} links */
  constructor(links) {
    this.#links = links;
  }

  /**
   * @param {Round} round
   * @param {Plan} plan
   */
  draw(round, plan) {
    this.#shown = [round, plan];
    const typed = searchable(this.search.value);
    /** @param {Table | Bye} row */
    const playersOf = (row) => ("players" in row ? row.players : [row]);
    const found = [...(round.tables ?? []), ...(round.byes ?? [])].filter(
      (row) =>
        !typed ||
        ("players" in row && String(row.number) === typed) ||
        playersOf(row).some(({ name }) => searchable(name).includes(typed)),
    );
    const own = found.findIndex((row) => playersOf(row).some(({ number }) => number === this.#links.own));
    if (own > 0) found.unshift(...found.splice(own, 1));
    redrawEach(this.#list, found.slice(0, this.#most), (row) =>
      "players" in row ? drawTable(row, plan, this.#links) : drawBye(row, this.#links),
    );
    drawFoot(this.#foot, found.length, this.#most, () => this.#showUpTo(this.#most + 2 * PAGE));
  }

  /** @param {number} most */
  #showUpTo(most) {
    this.#most = most;
    if (this.#shown) this.draw(...this.#shown);
  }
}

/**
 * What ends a list: that nothing was found, or a way to see more.
 * @param {HTMLElement} foot
 * @param {number} found
 * @param {number} shown
 * @param {() => void} showMore
 */
export function drawFoot(foot, found, shown, showMore) {
  const left = Math.max(0, found - shown);
  redraw(foot, [found > 0, left], () => {
    if (!found) return el("p.aside", { role: "status" }, "Nobody here matches that.");
    return left && el("button.quiet", { onclick: showMore }, `Show more (${counted(left, "row")} left)`);
  });
}
