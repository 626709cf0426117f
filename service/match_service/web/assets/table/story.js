// A match in sentences: those of one entry, and the whole story.

/** @import { Line, Passage } from "./frame.js" */
import { beforePaint, el, fill } from "../common/dom.js";
import { patch } from "./patch.js";

/**
 * An entry's sentences, run together. They go into an element of the class "lines".
 * @param {Line[]} lines
 */
export const drawLines = (lines) => lines.flatMap(({ text, weight }) => [el(`span.${weight}`, text), " "]);

export class Story {
  #list = el("ol");
  #scroll = beforePaint(() => this.#scrollToReached());
  /** @type {Passage[]} */
  #passages = [];
  #entry = 0;
  #element;
  #link;

  /**
   * @param {HTMLElement} element It scrolls, so its height must not come from what it holds.
   * @param {(entry: number) => string} [link] Makes each passage a link to this address.
   */
  constructor(element, link) {
    this.#element = element;
    this.#link = link;
    element.classList.add("story");
    element.tabIndex = 0;
    fill(element, this.#list);
    new ResizeObserver(this.#scroll).observe(element);
  }

  /** @param {Passage[]} passages The whole story. */
  draw(passages) {
    let above = "";
    const items = passages.map(({ first, last, text, weight }) => {
      const range = last > first ? `${first}–${last}` : String(first);
      const numbers = weight !== "heading" && el(range === above ? "small.repeated" : "small", range);
      above = numbers ? range : "";
      // A thousand stops for the Tab key would bury whatever follows the story.
      const row = this.#link ? el("a", { href: this.#link(last), tabindex: -1 }) : el("div");
      fill(row, numbers, el("span", text));
      return el(`li.${weight}`, row);
    });
    this.#passages = passages;
    patch(this.#list, items);
  }

  /**
   * Marks the passages of an entry, and scrolls to them.
   * @param {number} entry
   */
  follow(entry) {
    this.#entry = entry;
    for (const item of this.#list.querySelectorAll(".current")) item.classList.remove("current");
    this.#passages.forEach(({ first, last }, index) => {
      if (first <= entry && entry <= last) this.#list.children[index].classList.add("current");
    });
    this.#scroll();
  }

  #scrollToReached() {
    const room = this.#element;
    const reached = this.#passages.findLastIndex(({ first }) => first <= this.#entry);
    const items = /** @type {HTMLElement[]} */ ([...this.#list.children]);
    const item = items.slice(0, reached + 1).findLast(({ offsetParent }) => offsetParent);
    if (!item) return;
    // scrollIntoView could move the whole page.
    const top = item.offsetTop - room.scrollTop;
    if (top < 60 || top + item.offsetHeight > room.clientHeight - 30) room.scrollTop += top - room.clientHeight / 2;
  }
}
