// What has changed, found by comparing the table with an earlier one.

/** @import { Cell, Face, Part } from "./frame.js" */
/** @typedef {{ x: number, y: number, face: Face }} Placed */

/**
 * All that shows of a card. Its piece is left out, as that may change when a neighbour leaves.
 * @param {Face} face
 */
const look = ({ label, note, down, seat, fallen }) => `${label}\n${note}\n${down} ${seat} ${fallen}`;

/** @param {Cell} cell */
export const cellLook = ({ ground, label, cards }) => [ground, label, ...cards.map(look)].join("\n");

/**
 * The members of `these` that `those` has no copy of, as indexes. Later copies count as the extra ones.
 * @template T
 * @param {T[]} these
 * @param {T[]} those
 * @param {(item: T) => string} key
 */
export function surplus(these, those, key) {
  const spare = those.map(key);
  return these.flatMap((item, index) => {
    const twin = spare.indexOf(key(item));
    if (twin < 0) return [index];
    spare.splice(twin, 1);
    return [];
  });
}

/**
 * A title can hold a figure, such as the turn's number, so a part may be known again by its first counter.
 * @template {Part} P
 * @param {P} part
 * @param {Part[]} before
 */
export function earlierPart(part, before) {
  const alike = /** @type {P[]} */ (before.filter(({ kind, seat }) => kind === part.kind && seat === part.seat));
  const stem = (/** @type {Part} */ { title }) => title.split(/[\d(]/)[0];
  const firstCounter = (/** @type {Part} */ one) => (one.kind === "counters" ? one.values[0]?.[0] : undefined);
  return (
    alike.find(({ title }) => title === part.title) ??
    alike.find((other) => stem(other) === stem(part)) ??
    alike.find((other) => firstCounter(other) && firstCounter(other) === firstCounter(part))
  );
}

/**
 * The cards of a row that are new or altered, as indexes, and the names of those that left it.
 * @param {Face[]} faces
 * @param {Face[]} before
 */
export function rowChanges(faces, before) {
  // Copies may share one face, as in "Power Attack x2", and a stack that grows has not left.
  const left = surplus(before, faces, ({ label }) => label.replace(/ x\d+$/, "")).map((index) => before[index].label);
  // A hidden card that has only been turned up has not left.
  const hidden = Math.min(left.filter((label) => !label).length, Math.max(0, before.length - faces.length));
  return {
    fresh: new Set(surplus(faces, before, look)),
    left: [...left.filter(Boolean), ...(hidden ? [`${hidden} hidden`] : [])],
  };
}

/** @typedef {(from: Placed, to: Placed) => boolean} Fit */
/** @type {Fit} */
const sameSpace = (from, to) => from.x === to.x && from.y === to.y;
/** @type {Fit} */
const sameLabel = (from, to) => from.face.label === to.face.label;
/** @type {Fit} */
const turned = (from, to) => !from.face.label || !to.face.label;
/** @type {Fit} */
const stayed = (from, to) => sameSpace(from, to) && (sameLabel(from, to) || turned(from, to));

/**
 * Pairs each card that came to a space with the space that it left.
 * @param {Cell[][]} cells
 * @param {Cell[][]} before
 */
export function gridMoves(cells, before) {
  const [left, came] = [placedOnlyIn(before, cells), placedOnlyIn(cells, before)];
  /** @type {[Placed, Placed][]} */
  const moves = [];
  for (const fits of [stayed, sameLabel, turned]) {
    for (const to of [...came]) {
      const origins = left.filter((from) => from.face.seat === to.face.seat && fits(from, to));
      // An arrow that would be a guess is not drawn.
      if (origins.length !== 1) continue;
      left.splice(left.indexOf(origins[0]), 1);
      came.splice(came.indexOf(to), 1);
      if (!sameSpace(origins[0], to)) moves.push([origins[0], to]);
    }
  }
  return moves;
}

/**
 * @param {Cell[][]} these
 * @param {Cell[][]} those
 * @returns {Placed[]}
 */
function placedOnlyIn(these, those) {
  return these.flatMap((row, y) =>
    row.flatMap(({ cards }, x) =>
      surplus(cards, those[y]?.[x]?.cards ?? [], look).map((index) => ({ x, y, face: cards[index] })),
    ),
  );
}
