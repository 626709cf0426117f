// What the chart of the standings and the curve of win chances share.

import { el, svg } from "../common/dom.js";
import { drawName, nameOf } from "../common/names.js";

export const WIDTH = 1000;
export const HEIGHT = 100;
// In pixels. A finger cannot tell one entry from the next.
const NEAR = 10;

/**
 * A seat's line, name and figure.
 * @param {string[]} players
 * @param {number} seat
 * @param {string} reading
 */
export function drawKey(players, seat, reading) {
  const sample = svg("svg", { viewBox: "0 0 26 6" }, svg("path", { class: `line seat-${seat}`, d: "M0 3H26" }));
  return el("span", sample, drawName(nameOf(players, seat)), el("b", reading));
}

/**
 * Makes a tap or a drag on a plot seek.
 * @param {HTMLElement} plot
 * @param {number} count Of entries.
 * @param {(entry: number) => void} seek
 * @param {() => number[]} [marked] A tap near one of these entries goes to it.
 */
export function seekByPointer(plot, count, seek, marked = () => []) {
  let pressedAt = 0;
  let dragged = false;
  /** @type {(event: MouseEvent, marks: number[]) => void} */
  const seekAt = ({ clientX }, marks) => {
    const { left, width } = plot.getBoundingClientRect();
    const entry = 1 + ((clientX - left) / width) * (count - 1);
    const pixelsTo = (/** @type {number} */ mark) => (Math.abs(mark - entry) * width) / (count - 1);
    seek(marks.filter((mark) => pixelsTo(mark) <= NEAR).sort((a, b) => pixelsTo(a) - pixelsTo(b))[0] ?? entry);
  };
  plot.onpointerdown = ({ pointerId, clientX }) => {
    [pressedAt, dragged] = [clientX, false];
    plot.setPointerCapture(pointerId);
  };
  plot.onpointermove = (event) => {
    if (!plot.hasPointerCapture(event.pointerId)) return;
    dragged ||= Math.abs(event.clientX - pressedAt) > NEAR / 2;
    if (dragged) seekAt(event, []);
  };
  plot.onclick = (event) => dragged || seekAt(event, marked());
}
