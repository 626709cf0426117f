// A name is isolated, so that one which runs from right to left cannot reorder the words and figures around it.
// The server has done so already within its own sentences.

import { el } from "./dom.js";

/**
 * Without the characters by which a name could end its own isolation.
 * @param {string} name
 */
export const contained = (name) => name.replace(/[\u2028-\u202e\u2066-\u2069]/g, "");

/**
 * A name for where only text can go: a title, a label, an option or a sentence.
 * @param {string} name
 */
export const isolated = (name) => `\u2068${contained(name)}\u2069`;

/** @param {string} name */
export const drawName = (name) => el("bdi", contained(name));

/**
 * A seat's colour, in a shape that tells it apart without colour too.
 * @param {number} seat
 */
export const seatMark = (seat) => el(`i.seat-mark.seat-${seat}`);

/**
 * An altered log can name a seat that the match does not have.
 * @param {string[]} players
 * @param {number} seat
 */
export const nameOf = (players, seat) => players[seat - 1] ?? `Seat ${seat}`;

/**
 * A player's mark and name, cut short if there is no room.
 * @param {string[]} players
 * @param {number} seat
 */
export const seatName = (players, seat) => el("span.who", seatMark(seat), drawName(nameOf(players, seat)));
