// The shape that match_service/pages/view.py writes. This module holds types only, and no page loads it.

/** @import { Frame, Passage, Roll } from "../table/frame.js" */

/**
 * @typedef {object} Offer A legal action.
 * @property {string} group
 * @property {string} text
 * @property {string[]} taps The pieces that make it, in order.
 * @property {object} choice As Submit takes it.
 * @property {number} [longestText] Set if it may carry a promise.
 */

/**
 * @typedef {object} Decision
 * @property {number} id
 * @property {string} prompt
 * @property {string} situation
 * @property {boolean} onlyDeclines
 * @property {string} whyNoChoice
 * @property {Offer[]} offers What does least comes first.
 */

/**
 * @typedef {object} Own What is true of the viewer's seat.
 * @property {number} seat
 * @property {number} acted The entry of its last action, or 0.
 * @property {boolean} signs It joined with a key.
 * @property {boolean} bringsDeck Its join may have a deck.
 * @property {string | null} readyDeck The name of the deck that it gets otherwise, if the card set has one.
 */

/**
 * @typedef {object} View Times are the server's, in milliseconds since 1970.
 * @property {string} id
 * @property {number} entry
 * @property {string} game
 * @property {boolean} whatIf
 * @property {Frame} frame
 * @property {Passage[]} story
 * @property {{ entry: number, rolls: Roll[] } | null} rolled The latest dice, since the seat's last action.
 * @property {{ entry: number, text: string } | null} notice A ruling or the seat's own timeout, since that action.
 * @property {{ since: number, text: string } | null} pause
 * @property {number} clockSeconds
 * @property {(number | null)[]} deadlines One a seat.
 * @property {number[]} awaited The seats that have yet to join.
 * @property {number[]} out
 * @property {number[]} connected The seats that have a stream open to this server.
 * @property {string} [bot] In practice, the bot that has the other seats.
 * @property {boolean} over
 * @property {boolean} released
 * @property {string} supersededBy
 * @property {Own | null} own
 * @property {Decision | null} decision
 */

export {};
