// The parts of a tournament that anyone may read. Each says what it wants of the stream, and draws it.

/** @import { View, Wanted } from "./messages.js" */
/** @import { Links } from "./tables.js" */
import { el } from "../common/dom.js";
import { drawBracket } from "./bracket.js";
import { RankExplanation } from "./rank.js";
import { redraw, redrawEach } from "./redraw.js";
import { StandingsTable } from "./standings.js";
import { drawFoot, drawPlayer, PAGE, RoundTables } from "./tables.js";

/** @typedef {{ element: HTMLElement, wanted: () => Wanted, draw: (view: View) => void }} Panel */

// In milliseconds, so that a search does not reconnect for each letter.
const TYPING = 250;
// Each update costs as many rows as are shown.
const MOST_ROWS = 250;

/**
 * @param {Links} links
 * @param {number} round 0 follows the latest.
 * @param {(round: number) => void} onRound The reader has chosen another.
 * @returns {Panel}
 */
export function pairingsPanel(links, round, onRound) {
  const tables = new RoundTables(links);
  const rounds = el("select", { "aria-label": "Round" });
  rounds.onchange = () => onRound(rounds.selectedIndex + 1 < rounds.length ? rounds.selectedIndex + 1 : 0);
  const note = el("p.aside");
  const tools = el("div.tools", rounds, tables.search);
  return {
    element: el("div.stack", tools, note, tables.element),
    wanted: () => ({ tables: true, round }),
    draw({ round: shown, titles, tournament }) {
      redraw(rounds, titles, () => titles.map((title) => el("option", title)));
      rounds.selectedIndex = (shown?.number ?? 0) - 1;
      tools.hidden = !titles.length;
      tables.element.hidden = !shown;
      note.textContent = shown ? "The organiser chose these tables." : `Round ${round || 1} has not been paired.`;
      note.hidden = Boolean(shown && !shown.byHand);
      if (shown) tables.draw(shown, tournament.plan);
    },
  };
}

/**
 * Before round 1 it lists who has entered.
 * @param {Links} links
 * @param {() => void} onWanted It wants other rows.
 * @returns {Panel}
 */
export function standingsPanel(links, onWanted) {
  let [skip, count, typing] = [0, PAGE, 0];
  /** @type {(from: number, rows: number) => void} */
  const show = (from, rows) => {
    [skip, count] = [from, rows];
    onWanted();
  };
  const words = { placeholder: "Find a name", "aria-label": "Find a name" };
  const search = el("input", { type: "search", autocomplete: "off", maxlength: 100, ...words });
  search.oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(() => show(0, PAGE), TYPING);
  };
  const table = new StandingsTable(links);
  const [entered, foot] = [el("ul.entered"), el("div.list-foot")];
  const top = el("button.quiet", { onclick: () => show(0, PAGE) }, "Show from the top");
  const showMore = () => {
    if (count < MOST_ROWS) return show(skip, count + 2 * PAGE);
    show(skip + count, MOST_ROWS);
    search.scrollIntoView();
  };
  return {
    element: el("div.stack", el("div.tools", search), el("div.panel.listing", top, table.element, entered, foot)),
    wanted: () => ({ standings: { skip, count, search: search.value } }),
    draw({ standings, tournament }) {
      if (!standings) return;
      const { lines, found, total } = standings;
      top.hidden = !skip;
      table.element.hidden = !tournament.round || !lines.length;
      table.draw(tournament.round ? lines : [], tournament.plan);
      redrawEach(entered, tournament.round ? [] : lines.map(({ player }) => player), (player) =>
        el(
          `li.${player.number === links.own ? "own" : ""}`,
          drawPlayer(player, {}),
          player.dropped && el("span.badge", "dropped"),
        ),
      );
      if (total) drawFoot(foot, found, skip + lines.length, showMore);
      else redraw(foot, null, () => el("p.aside", "Nobody has entered yet."));
    },
  };
}

/**
 * @param {Links} links
 * @returns {Panel}
 */
export function bracketPanel(links) {
  const element = el("div.bracket-scroller", { tabindex: 0, role: "group", "aria-label": "The bracket" });
  return {
    element,
    wanted: () => ({ bracket: true }),
    draw: ({ bracket, tournament }) =>
      redraw(element, bracket, () =>
        bracket ? drawBracket(bracket, tournament.plan, links) : el("p.aside", "No knockout has begun."),
      ),
  };
}

/**
 * @param {Links} links
 * @param {number} player
 * @returns {Panel}
 */
export function recordPanel(links, player) {
  const explanation = new RankExplanation(links);
  const missing = el("p.notice.warning", `The tournament has no player ${player}.`);
  return {
    element: el("div", missing, explanation.element),
    wanted: () => ({ record: player }),
    draw({ record, tournament }) {
      missing.hidden = Boolean(record);
      explanation.element.hidden = !record;
      if (record) explanation.draw(record, tournament.players ?? 0);
    },
  };
}
