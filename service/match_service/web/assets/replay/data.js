// A match as match_service/pages/replay.py and analysis.py packed it.

/** @import { Frame, Passage, Weight } from "../table/frame.js" */
import { el } from "../common/dom.js";
import { isolated, nameOf } from "../common/names.js";

/** @typedef {[tag: string, attributes: Record<string, string>, ...contents: unknown[]]} Tree */

/**
 * @typedef {object} ReplayData
 * @property {string} title
 * @property {string} game
 * @property {string[]} facts
 * @property {string[]} warnings
 * @property {string} name What a command calls the match.
 * @property {Analysis | { lacking: string }} analysis
 * @property {Tree} badge
 * @property {string} caveats
 * @property {Tree} audit
 * @property {number} fault The first bad entry, or 0.
 * @property {{ id: string, frames: number[], story: number }[]} views
 * @property {unknown[]} pool
 */

/** @typedef {{ entry: number, seat: number, points: number, when: string }} Moment A point is 1% of win chance. */
/** @typedef {Moment & { situation: string, played: string, best: string }} Mistake */

/**
 * @typedef {object} Review
 * @property {string} verdict
 * @property {{ loss: number, luck: number, mistakes: Mistake[] }[]} seats Each one's costliest mistake comes first.
 * @property {number} listed How many of a seat's mistakes are listed at first.
 * @property {(Moment & { text: string })[]} swings
 * @property {string[]} notes
 * @property {string} noMistakes
 * @property {string} noSwings
 */

/**
 * @typedef {object} Analysis
 * @property {number[][]} chances In percent, by seat and then by entry.
 * @property {string} note
 * @property {Review | null} review
 */

/**
 * @typedef {object} Server What a replay can ask of the server that it came from.
 * @property {number} seat The reader's own, or 0.
 * @property {(onProgress: (share: number, waiting: boolean) => void) => Promise<Review>} review
 * @property {(entry: number, seat: number, bot: string) => Promise<void>} [playOn] It leaves the page.
 */

/**
 * @typedef {object} View The match through one viewer's eyes.
 * @property {string} id
 * @property {string} name
 * @property {number} seat Or 0.
 * @property {Frame[]} frames
 * @property {Passage[]} passages
 * @property {number[]} keyMoments
 * @property {number[]} turns
 */

/** @param {unknown[]} items */
function unpool(items) {
  /** @type {any[]} */
  const values = [];
  for (const item of items) {
    if (!Array.isArray(item)) values.push(item);
    else if (item[0] < 0) {
      /** @type {string[]} */
      const keys = values[~item[0]];
      values.push(Object.fromEntries(keys.map((key, index) => [key, values[item[index + 1]]])));
    } else values.push(item.map((place) => values[place]));
  }
  return values;
}

/**
 * @param {ReplayData} data
 * @returns {View[]}
 */
export function unpackViews({ views, pool }) {
  const values = unpool(pool);
  return views.map(({ id, frames: places, story }) => {
    /** @type {Frame[]} */
    const frames = places.map((place) => ({ ...values[place], parts: values[place].parts.flat() }));
    /** @type {Passage[]} */
    const told = values[story];
    const passages = told
      .filter(({ first }) => first <= frames.length)
      .map((passage) => ({ ...passage, last: Math.min(passage.last, frames.length) }));
    /** @param {Weight} wanted */
    const entriesWith = (wanted) =>
      frames.flatMap(({ lines }, index) => (lines.some(({ weight }) => weight === wanted) ? [index + 1] : []));
    const seat = Number(id) || 0;
    const player = isolated(nameOf(frames[frames.length - 1].players, seat));
    const name = seat ? `As ${player}` : id === "full" ? "Everything" : "As a spectator";
    return { id, name, seat, frames, passages, keyMoments: entriesWith("key"), turns: entriesWith("heading") };
  });
}

/**
 * @param {Tree} tree
 * @returns {HTMLElement}
 */
export function drawTree([tag, attributes, ...contents]) {
  const children = contents.map((one) => (typeof one === "string" ? one : drawTree(/** @type {Tree} */ (one))));
  return el(tag, attributes, children);
}

/**
 * How far through the match an entry is, from 0 to 1.
 * @param {View} view
 * @param {number} entry
 */
export const shareOf = ({ frames }, entry) => (entry - 1) / Math.max(1, frames.length - 1);
