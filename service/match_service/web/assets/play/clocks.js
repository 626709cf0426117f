// A seat's clock, and whether it is connected.

/** @import { LiveView } from "./live-view.js" */
/** @import { View } from "./view.js" */
import { el } from "../common/dom.js";

const HURRY = 10_000;

/**
 * In milliseconds, or null if the seat's clock is not running.
 * @param {LiveView} live
 * @param {number} seat
 */
export function timeLeft({ view, now }, seat) {
  const deadline = view?.deadlines[seat - 1];
  return deadline ? Math.max(0, deadline - (view.pause?.since ?? now)) : null;
}

/** @param {number} milliseconds */
export function clockText(milliseconds) {
  const seconds = Math.floor(milliseconds / 1000);
  const two = (/** @type {number} */ count) => String(count % 60).padStart(2, "0");
  const minutes = Math.floor(seconds / 60);
  return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes)}`}:${two(seconds)}`;
}

/**
 * It is empty until `tick`.
 * @param {number} seat
 */
export const drawClock = (seat) => el("span.seat-clock", { role: "timer", "data-seat": seat });

/**
 * Sets every clock within an element.
 * @param {HTMLElement} element
 * @param {LiveView} live
 */
export function tick(element, live) {
  for (const clock of element.querySelectorAll(".seat-clock")) {
    const left = timeLeft(live, Number(clock.getAttribute("data-seat")));
    const text = left === null ? "" : clockText(left);
    if (clock.textContent !== text) clock.textContent = text;
    clock.classList.toggle("hurry", left !== null && left < HURRY);
  }
}

/**
 * A server knows only of its own connections, and the player may be on a replica. So nobody is called disconnected.
 * @param {View} view
 * @param {number} seat
 */
export function drawPresence(view, seat) {
  if (view.out.includes(seat)) return el("span.presence", "out");
  if (view.over) return null;
  if (view.bot) return el("span.presence.bot", el("bdi", view.bot), " bot");
  if (view.awaited.includes(seat)) return el("span.presence.away", "not joined");
  if (view.connected.includes(seat))
    return el("span.presence.here", { title: "Connected" }, el("span.spoken", "connected"));
  return el("span.presence.away", { title: "This server has no connection from this player." }, "not seen");
}
