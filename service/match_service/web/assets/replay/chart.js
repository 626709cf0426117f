// How the match stood over time, by the game's own measures.

/** @import { Frame } from "../table/frame.js" */
/** @import { View } from "./data.js" */
import { el, fill, styled, svg } from "../common/dom.js";
import { figure } from "../common/figures.js";
import { shareOf } from "./data.js";
import { drawKey, HEIGHT, seekByPointer, WIDTH } from "./plots.js";

/**
 * Each seat's figure.
 * @param {Frame} frame
 * @param {string} measure
 */
const readings = ({ standing }, measure) => standing.map((figures) => figures[measure] ?? 0);

/**
 * Those that move at some point. If none does, the first stands for them all.
 * @param {View} view
 */
function measuresOf({ frames }) {
  const names = Object.keys(frames[frames.length - 1].standing[0]);
  const moving = names.filter((name) => new Set(frames.map((frame) => readings(frame, name).join())).size > 1);
  return moving.length ? moving : names.slice(0, 1);
}

/**
 * @param {View} view
 * @param {string} measure
 */
function drawPlot(view, measure) {
  const byEntry = view.frames.map((frame) => readings(frame, measure));
  const low = byEntry.flat().reduce((a, b) => Math.min(a, b), 0);
  const high = byEntry.flat().reduce((a, b) => Math.max(a, b), low + 1);
  const heightOf = (/** @type {number} */ value) => (HEIGHT * (high - value)) / (high - low);
  const lines = byEntry[0].map((start, index) => {
    const steps = byEntry.map((values, at) =>
      at && values[index] !== byEntry[at - 1][index]
        ? `H${WIDTH * shareOf(view, at + 1)}V${heightOf(values[index])}`
        : "",
    );
    return svg("path", { class: `line seat-${index + 1}`, d: `M0 ${heightOf(start)}${steps.join("")}H${WIDTH}` });
  });
  const middle = low < 0 && high > 0 ? 0 : Math.round((high + low) / 2);
  // Of two ticks that would overlap, zero is the one to keep.
  const ticks = [...new Set([high, middle, low])].filter(
    (value) => value === middle || Math.abs(heightOf(value) - heightOf(middle)) > 15,
  );
  const rules = ticks.map((value) => svg("path", { class: "rule", d: `M0 ${heightOf(value)}H${WIDTH}` }));
  const box = { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none", role: "img" };
  return [
    svg("svg", { ...box, "aria-label": `${measure} of each seat, entry by entry` }, rules, lines),
    ...ticks.map((value) => styled(el("span.tick", figure(value)), { top: `${heightOf(value)}%` })),
  ];
}

export class Chart {
  #plot = el("div.plot", { id: "chart" });
  #cursor = el("i.cursor");
  #readings = el("div.keys", { id: "readings" });
  #entry = 1;
  #buttons;
  #measure;
  #view;

  /**
   * @param {View} view
   * @param {(entry: number) => void} seek
   */
  constructor(view, seek) {
    const measures = measuresOf(view);
    this.#view = view;
    this.#measure = measures[0];
    this.#buttons = measures.map((measure) => el("button", { onclick: () => this.#choose(measure) }, measure));
    const choices = el("div", { id: "measures" }, this.#buttons);
    const attributes = { id: "standing", "aria-label": "How the match stood" };
    this.element = el("section.panel", attributes, choices, this.#plot, this.#readings);
    seekByPointer(this.#plot, view.frames.length, seek);
    this.#choose(this.#measure);
  }

  /**
   * @param {View} view
   * @param {number} entry
   */
  follow(view, entry) {
    if (view !== this.#view) fill(this.#plot, drawPlot(view, this.#measure), this.#cursor);
    [this.#view, this.#entry] = [view, entry];
    const frame = view.frames[entry - 1];
    styled(this.#cursor, { left: `${100 * shareOf(view, entry)}%` });
    const keys = readings(frame, this.#measure).map((value, index) => drawKey(frame.players, index + 1, figure(value)));
    fill(this.#readings, keys);
  }

  /** @param {string} measure */
  #choose(measure) {
    this.#measure = measure;
    for (const button of this.#buttons) button.ariaPressed = String(button.textContent === measure);
    fill(this.#plot, drawPlot(this.#view, measure), this.#cursor);
    this.follow(this.#view, this.#entry);
  }
}
