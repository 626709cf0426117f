// The shapes that match_service/pages/frames.py writes. This module holds types only, and no page loads it.

/**
 * @typedef {object} Face A card.
 * @property {string} label Empty if the viewer does not know it.
 * @property {string} note Figures or a state that change in play.
 * @property {string} text What is printed on it.
 * @property {boolean} down
 * @property {number} seat Its owner, where its place does not say.
 * @property {boolean} fallen
 * @property {number} copies
 * @property {string} piece The name by which an offer refers to it.
 */

/** @typedef {{ ground: string, label: string, cards: Face[], piece: string }} Cell */

/**
 * @typedef {object} Grid
 * @property {"grid"} kind
 * @property {string} title
 * @property {number} seat
 * @property {string[]} columns
 * @property {string[]} rows
 * @property {Cell[][]} cells
 * @property {[ground: string, meaning: string][]} legend
 * @property {number} bottomSeat Who sits at the last row.
 */

/** @typedef {{ kind: "cards", title: string, seat: number, cards: Face[] }} CardRow */
/** @typedef {{ kind: "counters", title: string, seat: number, values: [string, string | number][] }} Counters */
/** @typedef {{ kind: "legend", title: string, seat: number, values: [mark: string, meaning: string][] }} Legend */
/** @typedef {Grid | CardRow | Counters | Legend} Part */
/** @typedef {"heading" | "key" | "plain" | "step"} Weight */
/** @typedef {{ text: string, weight: Weight }} Line */
/** @typedef {Line & { first: number, last: number }} Passage A line of the short story, with its entries. */
/** @typedef {{ seat: number, die: string, value: number, sides: number }} Roll */

/**
 * @typedef {object} Frame One viewer's table after one entry.
 * @property {string[]} players
 * @property {Part[]} parts
 * @property {Line[]} lines
 * @property {Roll[]} rolls
 * @property {Record<string, number>[]} standing Each seat's measures.
 * @property {string} status
 * @property {number[]} deciding
 * @property {number[]} winners
 * @property {number} time In seconds since 1970.
 */

export {};
