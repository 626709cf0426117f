// The calls of a replay that came from a server. An offline page does not load this module.

/** @import { Server } from "./data.js" */
import { CallError, call, PAGES, stream } from "../common/connect.js";
import { keepTogether } from "../common/route.js";

// In milliseconds. A fork waits its turn with audits.
const LONGEST_WAIT = 120_000;

/**
 * @param {string} matchId
 * @param {string} credential
 * @returns {Server}
 */
export function serverOf(matchId, credential) {
  const own = Number(/^seat(\d)\./.exec(credential)?.[1] ?? 0);

  /** @type {Server["review"]} */
  async function review(onProgress) {
    for await (const { waiting, done = 0, total, data } of stream(`${PAGES}/GetReview`, { matchId }, { credential })) {
      if (data) return JSON.parse(data);
      onProgress(done / total, Boolean(waiting));
    }
    throw new CallError("UNAVAILABLE", "The server sent no analysis.");
  }

  /** @type {NonNullable<Server["playOn"]>} */
  async function playOn(at, seat, bot) {
    const { ticket } = await call(`${PAGES}/PlayOn`, { at, seat, bot }, { credential, timeout: LONGEST_WAIT });
    keepTogether(ticket, credential);
    location.assign(`./play#${ticket}`);
  }

  return { seat: own, review, playOn: own ? playOn : undefined };
}
