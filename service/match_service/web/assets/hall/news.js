// What a player must be told of, in play or not.

/** @import { Entry } from "../tournament/messages.js" */
import { counted, spelt } from "../tournament/words.js";

/** @type {Record<string, string>} */
const LOST_TO = { TIME_LOST_PAUSE: ", for a pause", TIME_LOST_OUTAGE: ", as the server was down" };

/** @param {number} seconds */
function duration(seconds) {
  const [minutes, rest] = [Math.floor(seconds / 60), seconds % 60];
  return [minutes && counted(minutes, "minute"), rest && counted(rest, "second")].filter(Boolean).join(" ");
}

/** @type {Record<string, (event: any, entry: Entry) => string | false>} */
const SENTENCES = {
  callAnswered: () => "A judge has answered your call.",
  timeCalled: () => "Time is called. A table that is online has five more minutes.",
  timeExtended: ({ table, seconds, lost }) =>
    `${table ? "Your table" : "The round"} is extended by ${duration(seconds)}${LOST_TO[lost] ?? ""}.`,
  roundUnpaired: ({ round }) => `Round ${round} was unpaired, and its games do not count.`,
  tableOnPaper: () => "Your table is to be played with real cards.",
  penaltyGiven: ({ kind }) => `A judge has given you a ${spelt(kind)}.`,
  penaltyLifted: () => "A judge has lifted your penalty.",
  playerDropped: (_, { player }) => !player && "The organiser has dropped you from the tournament.",
  playerReturned: () => "You are back in the tournament.",
  deckRegistered: (_, { player }) => !player && "The organiser has registered a deck for you.",
};
const MOST_SHOWN = 3;

/**
 * The news since the latest pairing. An unpairing and a penalty outlast one, as the player may have missed them.
 * @param {Entry[]} entries The player's own, in order.
 * @param {number} read The last entry that the player has dismissed.
 */
export function newsIn(entries, read) {
  const [latest = 0, before = 0] = entries
    .flatMap(({ number, event }) => (event.roundPaired ? [number] : []))
    .reverse();
  const news = entries.flatMap((entry) => {
    const [[kind, event]] = Object.entries(entry.event);
    const since = ["roundUnpaired", "penaltyGiven"].includes(kind) ? before : latest;
    const text = entry.number > Math.max(read, since) && SENTENCES[kind]?.(event, entry);
    return text ? [{ entry: entry.number, text: entry.reason ? `${text} Reason: ${entry.reason}` : text }] : [];
  });
  return news.slice(-MOST_SHOWN);
}
