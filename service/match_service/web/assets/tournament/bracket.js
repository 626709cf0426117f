// A knockout's rounds side by side. For tables of two it is a tree, with the rounds that are still to come.

/** @import { Bracket, Plan, Round, Table } from "./messages.js" */
/** @import { Links } from "./tables.js" */
import { el } from "../common/dom.js";
import { drawPlayer, scoreText, tableNotes } from "./tables.js";

/** @typedef {{ players: { number: number, name: string }[], table?: Table, bye?: boolean }} Slot */

/** @type {Record<number, string>} */
const TITLES = { 1: "Final", 2: "Semi-finals", 4: "Quarter-finals" };

/**
 * Seeds from 0, top to bottom, so that the first meets the last.
 * @param {number} size A power of two.
 * @returns {number[]}
 */
const seedOrder = (size) => (size < 2 ? [0] : seedOrder(size / 2).flatMap((seed) => [seed, size - 1 - seed]));

/**
 * @param {Round} round
 * @returns {Slot[]}
 */
const slotsOf = ({ tables = [], byes = [] }) => [
  ...tables.map((table) => ({ players: table.players, table })),
  ...byes.map((bye) => ({ players: [bye], bye: true })),
];

/** @param {Slot} slot */
const goingOn = ({ players, table, bye }) =>
  players.filter(({ number }) => bye || table?.result?.winners?.includes(number));

/**
 * Each round with its slots in the tree's order. Undefined for a round that was paired across the tree, by hand.
 * @param {Bracket} bracket
 * @returns {[string, Slot[]][] | undefined}
 */
function tree({ seeds, rounds }) {
  const order = seedOrder(2 ** Math.ceil(Math.log2(seeds.length)));
  const positions = new Map(order.map((seed, position) => [seeds[seed], position]));
  /** @type {[string, Slot[]][]} */
  const columns = [];
  for (const { stage, round } of rounds) {
    /** @type {Slot[]} */
    const slots = Array.from({ length: order.length >> stage }, () => ({ players: [] }));
    for (const slot of slotsOf(round)) {
      const [place, ...others] = new Set(slot.players.map(({ number }) => (positions.get(number) ?? -1) >> stage));
      if (others.length || !slots[place]) return undefined;
      const players = slot.players.toSorted(
        (a, b) => Number(positions.get(a.number)) - Number(positions.get(b.number)),
      );
      slots[place] = { ...slot, players };
    }
    columns.push([round.title, slots]);
  }
  for (let before = columns[columns.length - 1][1]; before.length > 1; before = columns[columns.length - 1][1]) {
    const pairs = Array.from({ length: before.length / 2 }, (_, index) => before.slice(2 * index, 2 * index + 2));
    const slots = pairs.map((pair) => ({ players: pair.flatMap(goingOn) }));
    columns.push([TITLES[slots.length] ?? `Round of ${2 * slots.length}`, slots]);
  }
  return columns;
}

/**
 * @param {Bracket} bracket
 * @param {Plan} plan
 * @param {Links} links
 */
export function drawBracket(bracket, plan, links) {
  if (!bracket.rounds.length) return el("p.aside", "The bracket is drawn once 64 players or fewer are left.");
  const asTree = plan.match.seats === 2 ? tree(bracket) : undefined;
  const columns = asTree ?? bracket.rounds.map(({ round }) => /** @type {const} */ ([round.title, slotsOf(round)]));

  /** @param {Slot} slot */
  function drawSlot({ players, table, bye }) {
    const seats = players.map((player) => {
      const won = table?.result?.winners?.includes(player.number);
      return el(
        `div.seat.${won ? "won" : ""}.${player.number === links.own ? "own" : ""}`,
        el("small", el("span.spoken", "Seed "), String(bracket.seeds.indexOf(player.number) + 1 || "")),
        drawPlayer(player, links),
        table && el("span.score", scoreText(table, player, plan), won && el("span.spoken", ", won")),
      );
    });
    while (seats.length < 2) seats.push(el("div.seat.aside", el("small"), bye ? "bye" : "–"));
    const notes = table ? [...tableNotes(table), table.earlierResults ? "overturned" : ""].filter(Boolean) : [];
    const game = table?.result ? undefined : table?.games?.at(-1);
    const watch = game && links.matchHref && el("a", { href: links.matchHref(game.matchId) }, "Watch");
    const foot = table && el("p", [`Table ${table.number}`, ...notes].join(" · "), watch);
    return el("li", el("div.panel.meeting", seats, foot));
  }

  return el(
    `div.bracket.${asTree ? "tree" : ""}`,
    columns.map(([title, slots]) => el("section", el("h3", title), el("ul", slots.map(drawSlot)))),
  );
}
