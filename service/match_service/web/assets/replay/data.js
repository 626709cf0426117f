// A match as match_service/pages/replay.py packed it.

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
 * @property {string} idToFork Empty if no fork is to be suggested.
 * @property {Tree} badge
 * @property {string} caveats
 * @property {Tree} audit
 * @property {number} fault The first bad entry, or 0.
 * @property {{ id: string, frames: number[], story: number }[]} views
 * @property {unknown[]} pool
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
