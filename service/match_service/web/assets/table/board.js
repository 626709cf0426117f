// A grid of spaces, turned so that the viewer's end is at the bottom.

/** @import { Placed } from "./changes.js" */
/** @import { Frame, Grid } from "./frame.js" */
import { el, styled, svg } from "../common/dom.js";
import { drawCard } from "./cards.js";
import { cellLook, gridMoves } from "./changes.js";

/** @param {[Placed, Placed]} move */
function drawArrow([from, to]) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const tip = Math.hypot(dx, dy) - 0.3;
  const neck = tip - 0.26;
  return svg("polygon", {
    points: `0,-.06 ${neck},-.06 ${neck},-.18 ${tip},0 ${neck},.18 ${neck},.06 0,.06`,
    transform: `translate(${from.x + 0.5} ${from.y + 0.5}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})`,
  });
}

/**
 * @param {Grid} grid
 * @returns {Grid}
 */
function halfTurned(grid) {
  const cells = grid.cells.map((row) => row.toReversed()).toReversed();
  return { ...grid, cells, columns: grid.columns.toReversed(), rows: grid.rows.toReversed() };
}

/**
 * @param {Grid} grid
 * @param {Grid | undefined} earlier
 * @param {Frame} frame
 * @param {number} bottomSeat
 */
export function drawBoard(grid, earlier, { players, lines }, bottomSeat) {
  const facing = (/** @type {Grid} */ one) => (bottomSeat === one.bottomSeat ? one : halfTurned(one));
  const { title, cells, columns, rows, legend } = facing(grid);
  const before = earlier ? facing(earlier).cells : cells;
  const mentioned = new Set(lines.flatMap(({ text }) => text.split(/\W+/)));
  const meanings = new Map(legend);
  const spaces = cells.flatMap((row, y) =>
    row.map((cell, x) => {
      const { ground, label, cards, piece } = cell;
      const name = columns[x] + (/^\d+$/.test(rows[y]) ? "" : " ") + rows[y];
      const words = [name, meanings.get(ground), label].filter(Boolean).join(" ");
      const space = el(
        `div.cell.${ground}`,
        { title: name, "data-piece": piece || undefined, "data-name": words },
        cards.length > 0 && { role: "group", "aria-label": words },
        label && el("span.label", label),
        cards.map((face) => drawCard(face, { players, owner: 0, name })),
      );
      // Counted on the unturned grid, so that a space keeps its shade.
      const shade = grid.columns.indexOf(columns[x]) + grid.rows.indexOf(rows[y]);
      space.classList.toggle("odd", shade % 2 === 1);
      space.classList.toggle("filled", cards.length > 0);
      space.classList.toggle("several", cards.length > 1);
      space.classList.toggle("changed", !before[y]?.[x] || cellLook(cell) !== cellLook(before[y][x]));
      space.classList.toggle("mentioned", mentioned.has(name));
      return cards.length > 1 ? styled(space, { "--cards": cards.length }) : space;
    }),
  );
  const box = { viewBox: `0 0 ${columns.length} ${rows.length}`, preserveAspectRatio: "none" };
  const arrows = svg(
    "svg",
    { class: "arrows", "aria-hidden": "true", ...box },
    gridMoves(cells, before).map(drawArrow),
  );
  const spans = (/** @type {string[]} */ names) => names.map((name) => el("span", name));
  const meaningsShown = legend.map(([ground, meaning]) => el("span", el(`i.cell.${ground}`), meaning));
  const drawn = el(
    "div.grid",
    el("div.ranks", { "aria-hidden": "true" }, spans(rows)),
    el("div.cells", spaces, arrows),
    el("div.files", { "aria-hidden": "true" }, spans(columns)),
    el("div.legend", meaningsShown),
  );
  const board = el("section.board", { "aria-label": title }, el("div.room", drawn));
  return styled(board, { "--columns": columns.length, "--rows": rows.length });
}
