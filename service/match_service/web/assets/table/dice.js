// The dice of an entry.

/** @import { Roll } from "./frame.js" */
import { el, svg } from "../common/dom.js";
import { nameOf, seatMark } from "../common/names.js";

// Places on a grid of three by three, for each face.
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
/** @type {Record<number, string>} */
const OUTLINES = { 4: "20,2 39,37 1,37", 8: "20,1 39,20 20,39 1,20" };
const MANY_SIDED = "20,1 37,10 37,30 20,39 3,30 3,10";

/** @param {Roll} roll */
function shapes({ value, sides }) {
  if (sides === 6 && PIPS[value - 1]) {
    const pips = PIPS[value - 1].map((at) => ({ cx: 11 + 9 * (at % 3), cy: 11 + 9 * Math.floor(at / 3), r: 3.3 }));
    return [svg("rect", { x: 2, y: 2, width: 36, height: 36, rx: 7 }), ...pips.map((pip) => svg("circle", pip))];
  }
  return [
    svg("polygon", { points: OUTLINES[sides] ?? MANY_SIDED }),
    svg("text", { x: 20, y: sides === 4 ? 32 : 26 }, String(value)),
  ];
}

/**
 * Dice of one kind share a caption.
 * @param {Roll[]} rolls
 * @param {string[]} players
 */
export function drawDice(rolls, players) {
  /** @param {Roll} roll */
  function drawDie(roll) {
    const words = `${nameOf(players, roll.seat)}, ${roll.die}: ${roll.value}`;
    const picture = svg("svg", { viewBox: "0 0 40 40" }, shapes(roll));
    const described = { role: "img", title: words, "aria-label": words };
    return el(`span.die.seat-${roll.seat}`, described, picture, seatMark(roll.seat));
  }
  const kinds = [...new Set(rolls.map(({ die }) => die))];
  return kinds.map((kind) =>
    el("figure.dice", rolls.filter(({ die }) => die === kind).map(drawDie), el("figcaption", kind)),
  );
}
