// A round's tables as a judge needs them: which are out, who is missing, and a quick way to each result.

/** @import { Bye, Round, Table } from "../tournament/messages.js" */
/** @import { Panel } from "../tournament/panels.js" */
/** @import { Links } from "../tournament/tables.js" */
/** @import { Desk } from "./desk.js" */
import { el, icon, iconButton } from "../common/dom.js";
import { redraw, redrawEach } from "../tournament/redraw.js";
import { drawBye, drawFoot, drawTable, PAGE } from "../tournament/tables.js";
import { searchable } from "../tournament/words.js";
import { go } from "./address.js";
import { button, tell } from "./forms.js";
import { openResult } from "./result.js";
import { absence, drawSeatMarks, openTable } from "./table.js";

/** @type {[label: string, fits: (table: Table, called: Set<number | undefined>) => unknown][]} */
const FILTERS = [
  ["All", () => true],
  ["Out", ({ result }) => !result],
  ["Seat missing", (table) => table.players.some((player) => absence(player, table))],
  ["Needs a judge", ({ needsJudge, number }, called) => needsJudge || called.has(number)],
];
const DOTS = "M5 10a2 2 0 1 0 0 4 2 2 0 0 0 0-4zm7 0a2 2 0 1 0 0 4 2 2 0 0 0 0-4zm7 0a2 2 0 1 0 0 4 2 2 0 0 0 0-4z";

/**
 * Without what changes by the second, which is drawn in place.
 * @param {Table} table
 * @returns {Table}
 */
const steady = (table) => ({
  ...table,
  players: table.players.map(({ joined, connected, secondsUsed, slip, ...rest }) => rest),
});

/**
 * A table's number finds that table alone, so that Enter leads to it.
 * @param {(Table | Bye)[]} rows
 * @param {string} typed
 */
function search(rows, typed) {
  if (/^\d+$/.test(typed)) return rows.filter((row) => "players" in row && row.number === Number(typed));
  if (!typed) return rows;
  return rows.filter((row) =>
    ("players" in row ? row.players : [row]).some(({ name }) => searchable(name).includes(typed)),
  );
}

/**
 * @param {Desk} desk
 * @param {Links} links
 * @param {number} wantedRound 0 follows the latest.
 * @returns {Panel}
 */
export function tablesPanel(desk, links, wantedRound) {
  let [most, filter] = [PAGE, 0];
  const rounds = el("select", { "aria-label": "Round" });
  const words = { placeholder: "Table or name", "aria-label": "Find a table or a name", enterkeyhint: "go" };
  const typed = el("input", { type: "search", autocomplete: "off", ...words, oninput: () => showUpTo(PAGE) });
  const tools = el("form.tools", rounds, typed);
  const counts = FILTERS.map(() => el("b"));
  const filters = FILTERS.map(([label], index) => button([label, " ", counts[index]], () => showUpTo(PAGE, index)));
  const filterRow = el("div.filters", { role: "group", "aria-label": "Which tables" }, filters);
  const [note, list, foot] = [el("p.notice"), el("ul.pairings.judged"), el("div.list-foot")];
  const listing = el("div.panel.listing", list, foot);
  const hint = el(
    "p.aside.keys",
    "To enter slips by keyboard, type a table's number and press ",
    el("kbd", "Enter"),
    ".",
  );

  /** @type {Links} */
  const rowLinks = {
    ...links,
    marks: () => el("span.seat-marks"),
    actions: ({ number, result }) => [
      button(
        [result ? "Correct" : "Result", el("span.spoken", ` at table ${number}`)],
        () => openResult(desk, number),
        result ? "quiet" : "",
      ),
      iconButton(`More for table ${number}`, icon(DOTS), {
        class: "square quiet",
        onclick: () => openTable(desk, number),
      }),
    ],
  };

  /** @param {number} rows */
  function showUpTo(rows, chosen = filter) {
    [most, filter] = [rows, chosen];
    draw();
  }

  rounds.onchange = () => go({ t: desk.id, tab: "tables", round: (rounds.selectedIndex + 1) % rounds.length });
  tools.onsubmit = (event) => {
    event.preventDefault();
    const found = search(desk.view.round?.tables ?? [], searchable(typed.value));
    if (found.length !== 1) return tell(found.length ? "Several tables fit. Type the number." : "No table fits that.");
    openResult(desk, found[0].number, () => {
      typed.value = "";
      draw();
    });
  };

  /** @param {Round} round */
  function drawRows({ number, tables = [], byes = [] }) {
    const { calls, tournament } = desk.view;
    const called = new Set(number === tournament.round ? calls.map(({ table }) => table) : []);
    const fitting = FILTERS.map(([, fits]) => tables.filter((table) => fits(table, called)));
    fitting.forEach(({ length }, index) => {
      redraw(counts[index], length, () => String(length));
      filters[index].setAttribute("aria-pressed", String(index === filter));
      filters[index].classList.toggle("urgent", index > 1 && length > 0);
      filters[index].hidden = index === 2 && Boolean(desk.plan.paper);
    });
    const text = searchable(typed.value);
    const found = search(filter && !text ? fitting[filter] : [...tables, ...byes], text);
    const rows = found.slice(0, most);
    const focused = list.contains(document.activeElement) && placeOf(/** @type {Element} */ (document.activeElement));
    redrawEach(
      list,
      // Where every table is on paper, no row needs to say so.
      rows.map((row) => ("players" in row ? { ...steady(row), paper: row.paper && !desk.plan.paper } : row)),
      (row) => ("players" in row ? drawTable(row, desk.plan, rowLinks) : drawBye(row, rowLinks)),
    );
    rows.forEach((row, index) => {
      if (!("players" in row)) return;
      list.children[index].classList.toggle("called", called.has(row.number));
      const marks = list.children[index].querySelectorAll(".seat-marks");
      for (const [seat, player] of row.players.entries()) drawSeatMarks(marks[seat], player, row);
    });
    if (focused && !list.contains(document.activeElement))
      controlsOf(focused.table)[focused.index]?.focus({ preventScroll: true });
    if (found.length || text) drawFoot(foot, found.length, most, () => showUpTo(most + 2 * PAGE));
    else redraw(foot, null, () => el("p.aside", "There is no such table just now."));
  }

  /** @param {string | null | undefined} table */
  const controlsOf = (table) =>
    /** @type {HTMLElement[]} */ ([...list.querySelectorAll(`[data-table="${table}"] :is(a, button)`)]);

  /**
   * A row that is drawn anew gives the focus back to the same control.
   * @param {Element} control
   */
  function placeOf(control) {
    const table = control.closest("[data-table]")?.getAttribute("data-table");
    return { table, index: controlsOf(table).indexOf(/** @type {HTMLElement} */ (control)) };
  }

  function draw() {
    const { round, titles, tournament } = desk.view;
    redraw(rounds, titles, () => titles.map((title) => el("option", title)));
    const index = (round?.number ?? 0) - 1;
    if (rounds.selectedIndex !== index) rounds.selectedIndex = index;
    tools.hidden = !titles.length;
    filterRow.hidden = listing.hidden = hint.hidden = !round;
    const remarks = round
      ? [
          round.number !== tournament.round && "This is an earlier round.",
          round.byHand && "An organiser chose these tables.",
          round.rematches && `Players meet again at table ${round.rematches.slice(0, 20).join(", ")}.`,
        ]
      : [`Round ${wantedRound || 1} has not been paired.`];
    const said = remarks.filter(Boolean).join(" ");
    redraw(note, said, () => said);
    if (round) drawRows(round);
  }

  return {
    element: el("div.stack", tools, filterRow, note, listing, hint),
    wanted: () => ({ tables: true, round: wantedRound }),
    draw,
  };
}
