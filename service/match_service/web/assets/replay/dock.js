// Under the table: what the entry says, the timeline, and the buttons that step through it.

/** @import { Mistake, View } from "./data.js" */
import { beforePaint, el, fill, icon, iconButton, styled } from "../common/dom.js";
import { drawDice } from "../table/dice.js";
import { drawLines } from "../table/story.js";
import { addressOf } from "./address.js";
import { shareOf } from "./data.js";
import { drawMistakeNote } from "./review.js";

/** @type {(marks: number[], entry: number) => number} */
export const markBefore = (marks, entry) => marks.findLast((mark) => mark < entry) ?? 1;
/** @type {(marks: number[], entry: number, view: View) => number} */
export const markAfter = (marks, entry, view) => marks.find((mark) => mark > entry) ?? view.frames.length;

/** @type {[id: string, name: string, target: (view: View, entry: number) => number, solid: string, stroked?: string][]} */
const JUMPS = [
  ["first", "First entry", () => 1, "M6 5h2.5v14H6zM19 5v14L9 12z"],
  [
    "previous-key",
    "Previous key moment",
    (view, entry) => markBefore(view.keyMoments, entry),
    "M16 6l6 6-6 6-6-6z",
    "M8 7l-5 5 5 5",
  ],
  ["previous", "Previous entry", (_, entry) => Math.max(1, entry - 1), "", "M15 5l-7 7 7 7"],
  ["next", "Next entry", (view, entry) => Math.min(view.frames.length, entry + 1), "", "M9 5l7 7-7 7"],
  [
    "next-key",
    "Next key moment",
    (view, entry) => markAfter(view.keyMoments, entry, view),
    "M8 6l6 6-6 6-6-6z",
    "M16 7l5 5-5 5",
  ],
  ["last", "Last entry", (view) => view.frames.length, "M15.5 5H18v14h-2.5zM5 5v14l10-7z"],
];
const [PLAY, PAUSE] = ["M8 5v14l12-7z", "M6 5h4v14H6zM14 5h4v14h-4z"];

export class Dock {
  #lines = el("div.lines", { id: "lines", tabindex: 0, role: "status" });
  #dice = el("div", { id: "dice" });
  #moments = el("div", { id: "moments", "aria-hidden": "true" });
  #slider = el("input", { id: "slider", type: "range", min: 1, "aria-label": "Entry" });
  #scroll = beforePaint(() => scrollToKeyMoment(this.#lines));
  /** @type {{ view: View, entry: number } | undefined} */
  #shown;
  /** @type {Mistake[]} */
  #mistakes = [];
  #jumps;
  #play;
  #firstBadEntry;
  field = el("input", { id: "entry", type: "number", min: 1, inputmode: "numeric", "aria-label": "Go to entry" });

  /**
   * @param {number} count Of entries.
   * @param {number} fault The first bad entry, or 0.
   * @param {(entry: number) => void} seek
   * @param {() => void} togglePlay
   */
  constructor(count, fault, seek, togglePlay) {
    const { field } = this;
    const present = () => this.#shown?.entry ?? count;
    this.#firstBadEntry = fault || Infinity;
    field.max = this.#slider.max = String(count);
    this.#slider.oninput = () => seek(this.#slider.valueAsNumber);
    field.onchange = () => seek(field.value ? field.valueAsNumber : present());
    field.onkeydown = ({ key }) => {
      if (key === "Escape") field.valueAsNumber = present();
      if (key === "Escape" || key === "Enter") field.blur();
    };
    field.onfocus = () => {
      seek(present());
      field.select();
    };
    this.#jumps = JUMPS.map(([id, name, target, solid, stroked]) => {
      const onclick = () => this.#shown && seek(target(this.#shown.view, this.#shown.entry));
      return iconButton(name, icon(solid, stroked), { id, onclick });
    });
    this.#play = el("button.primary", {
      id: "play",
      title: "Play or pause",
      "aria-label": "Play",
      onclick: togglePlay,
    });
    this.element = el(
      "section.panel",
      { id: "dock", "aria-label": "Controls" },
      el("div", { id: "now" }, this.#lines, this.#dice),
      el("label", { id: "place" }, field, ` of ${count}`),
      el("div", { id: "timeline" }, this.#moments, this.#slider),
      el("div", { id: "buttons" }, this.#jumps.toSpliced(3, 0, this.#play)),
    );
    this.showPlaying(false);
  }

  /** @param {boolean} playing */
  showPlaying(playing) {
    if (this.#play.ariaPressed === String(playing)) return;
    this.#play.ariaPressed = String(playing);
    this.#lines.ariaLive = playing ? "off" : "polite";
    fill(this.#play, icon(playing ? PAUSE : PLAY));
  }

  /**
   * @param {View} view
   * @param {number} entry
   * @param {Mistake[]} mistakes
   */
  follow(view, entry, mistakes) {
    // Another seat's better move could tell of a card that this viewer did not see.
    const told = mistakes.filter(({ seat }) => view.id === "full" || seat === view.seat);
    const mistake = told.find((one) => one.entry === entry);
    if (view !== this.#shown?.view || mistakes !== this.#mistakes)
      fill(this.#moments, drawMoments(view), drawMistakeMarks(view, told));
    this.#mistakes = mistakes;
    this.#shown = { view, entry };
    const { lines, rolls, status, winners, time, players } = view.frames[entry - 1];
    fill(
      this.#lines,
      entry >= this.#firstBadEntry && [
        el("span.mark.faulty", `Not to be trusted from entry ${this.#firstBadEntry} on.`),
        " ",
      ],
      mistake && [drawMistakeNote(mistake, players), " "],
      drawLines(lines),
      lines.every(({ text }) => text !== status) && el(winners.length ? "span.status.key" : "span.status", status),
    );
    fill(this.#dice, drawDice(rolls, players));
    this.field.title = new Date(time * 1000).toUTCString();
    this.field.valueAsNumber = this.#slider.valueAsNumber = entry;
    styled(this.#slider, { "--share": shareOf(view, entry) });
    JUMPS.forEach(([, , target], index) => {
      this.#jumps[index].ariaDisabled = String(target(view, entry) === entry);
    });
    this.#scroll();
  }
}

/** @param {View} view */
function drawMoments(view) {
  return view.keyMoments.map((entry) => {
    const told = view.frames[entry - 1].lines.filter(({ weight }) => weight === "key").map(({ text }) => text);
    const mark = el("a", { href: addressOf(view, entry), title: `${entry}: ${told.join(" ")}`, tabindex: -1 });
    return styled(mark, { left: `${100 * shareOf(view, entry)}%` });
  });
}

/**
 * @param {View} view
 * @param {Mistake[]} mistakes
 */
function drawMistakeMarks(view, mistakes) {
  return mistakes.map(({ entry, seat }) => {
    const attributes = { href: addressOf(view, entry), title: `${entry}: a mistake`, tabindex: -1 };
    return styled(el(`a.mistake.seat-${seat}`, attributes), { left: `${100 * shareOf(view, entry)}%` });
  });
}

/**
 * A wordy entry would hide its key moment below the fold. A warning or a mistake comes before either.
 * @param {HTMLElement} lines
 */
function scrollToKeyMoment(lines) {
  lines.scrollTop = 0;
  const first = lines.querySelector(".mark, .mistake, .key");
  if (!first) return;
  const [inner, outer] = [first.getBoundingClientRect(), lines.getBoundingClientRect()];
  const row = Number.parseFloat(getComputedStyle(lines).lineHeight);
  if (inner.bottom > outer.bottom) lines.scrollTop = row * Math.round((inner.top - outer.top) / row);
}
