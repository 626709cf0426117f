// Rows of cards and counters, in an area for each seat and one for what is shared.

/** @import { CardRow, Counters, Frame, Legend, Part } from "./frame.js" */
import { openDialog } from "../common/dialog.js";
import { el, styled } from "../common/dom.js";
import { signed } from "../common/figures.js";
import { nameOf, seatName } from "../common/names.js";
import { drawCard, isBack } from "./cards.js";
import { earlierPart, rowChanges, surplus } from "./changes.js";

/**
 * A row with nothing to read or tap is told by its size, among the counters. The viewer's own keep their places.
 * @param {Part} part
 * @param {boolean} own
 */
const isFigure = (part, own) =>
  part.kind !== "cards" || (!own && part.cards.every((face) => isBack(face) && !face.piece));

/**
 * @param {CardRow} row
 * @param {CardRow | undefined} earlier
 * @param {string[]} players
 * @param {boolean} asFigure
 */
function drawRow(row, earlier, players, asFigure) {
  const { title, cards: faces, seat } = row;
  const { fresh, left } = rowChanges(faces, earlier?.cards ?? []);
  const cards = faces.map((face) => drawCard(face, { players, owner: seat, name: title }));
  for (const index of fresh) cards[index].classList.add("changed");
  const count = faces.reduce((sum, { copies }) => sum + copies, 0);
  const trace = left.length > 0 && el("del", { title: `Just left: ${left.join(", ")}` }, left.join(", "));
  const heading = el("h3", title, (count > 4 || asFigure) && el("span", ` (${count})`));
  const drawn = el(`div.part.${asFigure ? "backs" : "row"}`, el("header", heading, trace), el("div.cards", cards));
  drawn.classList.toggle("with-names", drawn.querySelector(".named") !== null);
  drawn.classList.toggle("with-trace", left.length > 0);
  drawn.classList.toggle("long", faces.length > 6);
  drawn.classList.toggle("short-title", title.length <= 8);
  return styled(drawn, { "--cards": faces.length });
}

/**
 * @param {Counters} counters
 * @param {Counters | undefined} earlier
 */
function drawCounters({ title, values }, earlier) {
  const before = earlier?.values ?? [];
  const fresh = new Set(surplus(values, before, (pair) => pair.join("\n")));
  const counters = values.map(([name, value], index) => {
    const was = before.find(([other]) => other === name)?.[1];
    const step = fresh.has(index) && typeof value === "number" && typeof was === "number" && signed(value - was);
    const counter = el("span.counter", el("span", name), " ", el("b", String(value)), step && el("ins", step));
    counter.classList.toggle("changed", fresh.has(index));
    counter.classList.toggle("wordy", typeof value === "string");
    return counter;
  });
  return el("div.part.counters", el("h3", title), counters.length ? counters : el("span.counter", "none"));
}

/**
 * Where there is no room to spell it out, a button opens it.
 * @param {Legend} legend
 */
function drawLegend({ title, values }) {
  const terms = values.flatMap(([mark, meaning]) => [el("dt", mark.replace(/:$/, "")), el("dd", meaning)]);
  return el("div.part.marks", el("button", { onclick: openLegend }, title), el("dl", terms));
}

/**
 * It reads the page, as a button may last through draws that change its legend.
 * @param {{ currentTarget: HTMLElement }} event
 */
function openLegend({ currentTarget: button }) {
  const terms = button.nextElementSibling?.cloneNode(true).childNodes ?? [];
  openDialog(button.textContent ?? "", el("dl.terms", [...terms]));
}

/**
 * One seat's counters and rows, or with 0 those that are shared.
 * @param {number} seat
 * @param {Frame} frame
 * @param {Frame} previous
 */
function drawParts(seat, { parts, players }, previous, own = false) {
  /** @param {Part} part */
  function draw(part) {
    if (part.kind === "cards") return drawRow(part, earlierPart(part, previous.parts), players, isFigure(part, own));
    if (part.kind === "legend") return drawLegend(part);
    return part.kind === "counters" && drawCounters(part, earlierPart(part, previous.parts));
  }
  const drawn = (/** @type {boolean} */ figures) =>
    parts.filter((part) => part.seat === seat && isFigure(part, own) === figures).map(draw);
  const figures = el("div.figures", drawn(true));
  figures.classList.toggle("with-legend", figures.querySelector(".marks") !== null);
  return { figures, rows: el("div.rows", drawn(false)) };
}

/**
 * @param {Frame} frame
 * @param {Frame} previous
 */
export function drawShared(frame, previous) {
  const { figures, rows } = drawParts(0, frame, previous);
  const attributes = { "aria-label": "The middle of the table", hidden: !figures.firstChild && !rows.firstChild };
  return el("section.area.shared.seat-0", attributes, figures, rows);
}

/**
 * @param {number} seat
 * @param {Frame} frame
 * @param {Frame} previous
 * @param {boolean} own Whether it is the viewer's.
 */
export function drawSeat(seat, frame, previous, own) {
  const { players, winners, deciding } = frame;
  const { figures, rows } = drawParts(seat, frame, previous, own);
  const state = winners.includes(seat) ? "★ wins" : deciding.includes(seat) && "to decide";
  const name = nameOf(players, seat);
  const area = el(
    `section.area.seat.seat-${seat}`,
    { "aria-label": name, "data-piece": `seat:${seat}`, "data-name": name },
    el("header", el("h2", seatName(players, seat)), state && el("span.state", state), figures),
    rows,
  );
  area.classList.toggle("active", Boolean(state));
  area.classList.toggle("own", own);
  return area;
}
