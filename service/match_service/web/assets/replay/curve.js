// Each seat's win chance through the match, with its mistakes marked.

/** @import { Mistake, View } from "./data.js" */
import { el, fill, styled, svg } from "../common/dom.js";
import { isolated, nameOf } from "../common/names.js";
import { shareOf } from "./data.js";
import { drawKey, HEIGHT, seekByPointer, WIDTH } from "./plots.js";

const TICKS = [100, 50, 0];

/**
 * Only a match that has ended is certain.
 * @param {number} chance
 * @param {boolean} inPlay
 */
function percent(chance, inPlay) {
  if (inPlay && chance >= 99.5) return ">99%";
  return chance > 0 && chance < 0.5 ? "<1%" : `${Math.round(chance)}%`;
}

export class Curve {
  #cursor = el("i.cursor");
  #marks = el("div.mistakes");
  #keys = el("div.keys", { id: "chances" });
  #plot = el("div.plot", { id: "curve", role: "slider", tabindex: 0, "aria-label": "Win chances, entry by entry" });
  element = el("div", this.#plot, this.#keys);
  /** @type {Mistake[]} */
  #mistakes = [];
  #chances;
  #view;

  /**
   * The page's own keys step through it.
   * @param {number[][]} chances
   * @param {View} view
   * @param {(entry: number) => void} seek
   */
  constructor(chances, view, seek) {
    this.#chances = chances;
    this.#view = view;
    const even = 100 / chances.length;
    /** @param {number[]} values */
    const through = (values) =>
      values.map((value, at) => `${(WIDTH * shareOf(view, at + 1)).toFixed(1)} ${HEIGHT - value}`).join("L");
    const leads = chances.map((values, index) => {
      const above = through(values.map((value) => Math.max(value, even)));
      return svg("path", { class: `lead seat-${index + 1}`, d: `M0 ${HEIGHT - even}L${above}V${HEIGHT - even}Z` });
    });
    const lines = chances.map((values, index) =>
      svg("path", { class: `line seat-${index + 1}`, d: `M${through(values)}` }),
    );
    const rules = TICKS.map((value) => svg("path", { d: `M0 ${HEIGHT - value}H${WIDTH}` }));
    const ticks = TICKS.map((value) => styled(el("span.tick", `${value}%`), { top: `${100 - value}%` }));
    const box = { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none" };
    fill(this.#plot, svg("svg", box, leads, rules, lines), ticks, this.#cursor, this.#marks);
    this.#plot.ariaValueMin = "1";
    this.#plot.ariaValueMax = String(view.frames.length);
    seekByPointer(this.#plot, view.frames.length, seek, () => this.#mistakes.map(({ entry }) => entry));
  }

  /**
   * @param {Mistake[]} mistakes
   * @param {Mistake[]} costliest These stand out.
   */
  mark(mistakes, costliest) {
    this.#mistakes = mistakes;
    const marks = mistakes.map((mistake) => {
      const { entry, seat } = mistake;
      return styled(el(`i.seat-${seat}.${costliest.includes(mistake) ? "large" : ""}`), {
        left: `${100 * shareOf(this.#view, entry)}%`,
        top: `${100 - this.#chances[seat - 1][entry - 1]}%`,
      });
    });
    fill(this.#marks, marks);
  }

  /** @param {number} entry */
  follow(entry) {
    const { players, deciding } = this.#view.frames[entry - 1];
    const readings = this.#chances.map((values) => percent(values[entry - 1], deciding.length > 0));
    styled(this.#cursor, { left: `${100 * shareOf(this.#view, entry)}%` });
    const keys = readings.map((reading, index) => drawKey(players, index + 1, reading));
    fill(this.#keys, keys);
    const spoken = readings.map((reading, index) => `${isolated(nameOf(players, index + 1))} ${reading}`);
    this.#plot.ariaValueNow = String(entry);
    this.#plot.ariaValueText = `Entry ${entry}: ${spoken.join(", ")}`;
  }
}
