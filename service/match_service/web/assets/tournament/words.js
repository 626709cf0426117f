// A tournament's facts in words, and the server's sentences with their names isolated.

/** @import { Standing, Summary } from "./messages.js" */
import { el } from "../common/dom.js";
import { contained } from "../common/names.js";

const LEFTWARD = "\\u0590-\\u08ff\\u200f\\ufb1d-\\ufdff\\ufe70-\\ufefc\\u{10800}-\\u{10fff}\\u{1e800}-\\u{1efff}";
const STRETCH = `[${LEFTWARD}](?:[${LEFTWARD}\\s\\u200c\\u200d]*[${LEFTWARD}])?`;

/** @type {Record<string, string>} */
const FORMATS = { SWISS: "Swiss", ROUND_ROBIN: "Round robin", KNOCKOUT: "Knockout" };

/**
 * A sentence in which neither these names, nor any other text from right to left, can reorder what is around it.
 * @param {string} text
 * @param {{ name: string }[]} [named]
 */
export function drawSentence(text, named = []) {
  const names = named.map(({ name }) => contained(name)).filter((name) => new RegExp(STRETCH, "u").test(name));
  const patterns = names
    .sort((a, b) => b.length - a.length)
    .map((name) => name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  const pieces = contained(text).split(new RegExp(`(${[...patterns, STRETCH].join("|")})`, "u"));
  return pieces.map((piece, index) => (index % 2 ? el("bdi", piece) : piece));
}

/**
 * The part of an enum's name that says something: "match loss" for PENALTY_KIND_MATCH_LOSS.
 * @param {string} value
 */
export const spelt = (value) => value.split("_").slice(2).join(" ").toLowerCase();

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} [value] */
export const decimal = (value = 0) => String(Number(value.toFixed(4)));

/** @param {number} rank */
export const ordinal = (rank) =>
  rank + ((Math.floor(rank / 10) % 10 !== 1 && ["", "st", "nd", "rd"][rank % 10]) || "th");

/** @param {Standing} standing */
export const recordText = ({ wins = 0, draws = 0, losses = 0 }) => `${wins}–${draws}–${losses}`;

/**
 * The same for the ways in which a name gets typed into a search.
 * @param {string} text
 */
export const searchable = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();

/**
 * @param {Summary} summary
 * @param {string} [game] Its title.
 */
export function planText({ plan, players = 0 }, game) {
  const format = FORMATS[plan.format.replace("TOURNAMENT_FORMAT_", "")] + (plan.cut ? `, then top ${plan.cut}` : "");
  const facts = [game, counted(players, "player"), format, plan.bestOf > 1 && `best of ${plan.bestOf}`];
  return [...facts, plan.paper && "on paper"].filter(Boolean).join(" · ");
}

/**
 * @param {Summary} summary
 * @param {string} [title] Of the latest round.
 */
export function progressText({ status, round, rounds, tablesOut, signUp }, title = `Round ${round}`) {
  if (spelt(status) === "open") return signUp ? "Sign-up is open" : "Not started";
  if (spelt(status) !== "running") return "Finished";
  const which = title === `Round ${round}` ? `${title} of ${rounds}` : title;
  return `${which} · ${tablesOut ? `${counted(tablesOut, "table")} left` : "all results are in"}`;
}
