// The words of an analysis: each seat's costliest decisions, and the biggest swings of luck.

/** @import { Children } from "../common/dom.js" */
/** @import { Mistake, Moment, Review } from "./data.js" */
import { el } from "../common/dom.js";
import { signed } from "../common/figures.js";
import { drawName, nameOf, seatName } from "../common/names.js";

/**
 * @typedef {object} Reader
 * @property {number} seat It comes first. 0 for one who did not play.
 * @property {(entry: number) => void} lookAt
 * @property {(entry: number, seat: number) => void} playOn
 */

/**
 * @param {Mistake} mistake
 * @param {string[]} players
 */
export function drawMistakeNote({ seat, points, best }, players) {
  const cost = el("b", drawName(nameOf(players, seat)), `'s mistake, about ${Math.round(points)} points.`);
  return el("span.mistake", cost, ` Better: ${best}`);
}

/**
 * @param {Moment} moment
 * @param {string} figure
 * @param {Reader} reader
 * @param {Children[]} words
 */
function drawMoment({ entry, when }, figure, reader, ...words) {
  const place = el("small", [`Entry ${entry}`, when].filter(Boolean).join(" · "));
  const points = el("b.points", figure, el("span.spoken", " points"));
  return el("button.moment", { onclick: () => reader.lookAt(entry) }, points, el("span.words", place, ...words));
}

/**
 * @param {Mistake} mistake
 * @param {Reader} reader
 */
function drawMistake(mistake, reader) {
  const { entry, seat, points, situation, played, best } = mistake;
  const words = [
    situation && el("span.aside", situation),
    el("span", el("b.played", "Played"), " ", played),
    el("span", el("b.better", "Better"), " ", best),
  ];
  const again = { onclick: () => reader.playOn(entry - 1, seat), "aria-label": `Try again at entry ${entry}` };
  return el(
    "li.costly",
    { "data-entry": entry },
    drawMoment(mistake, signed(-points), reader, words),
    el("button.again", again, "Try again"),
  );
}

/**
 * @param {Review} review
 * @param {string[]} players
 * @param {Reader} reader
 */
export function drawReview({ verdict, seats, listed, swings, noMistakes, noSwings }, players, reader) {
  const ofSeats = seats.map(({ loss, luck, mistakes }, index) => {
    const items = mistakes.map((mistake) => drawMistake(mistake, reader));
    const more = items.slice(listed);
    const sums = el("span.sums", "Decisions ", el("b", signed(-loss)), " · Luck ", el("b", signed(luck)));
    return el(
      "section",
      el("header", el("h2", seatName(players, index + 1)), sums),
      items.length ? el("ol", items.slice(0, listed)) : el("p.aside", noMistakes),
      more.length && el("details", el("summary", `${more.length} more`), el("ol", more)),
    );
  });
  if (reader.seat) ofSeats.unshift(...ofSeats.splice(reader.seat - 1, 1));
  const lucky = swings.map((swing) => {
    const words = [el("b", seatName(players, swing.seat)), el("span", swing.text)];
    return el("li.lucky", { "data-entry": swing.entry }, drawMoment(swing, signed(swing.points), reader, words));
  });
  const luck = lucky.length ? el("ol", lucky) : el("p.aside", noSwings);
  return [el("p.summary", verdict), ...ofSeats, el("section", el("header", el("h2", "Swings of luck")), luck)];
}
