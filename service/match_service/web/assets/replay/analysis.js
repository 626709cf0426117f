// The Analysis tab: the curve, and the review if the page holds one or its server makes one.

/** @import { Mistake, ReplayData, Review, Server, View } from "./data.js" */
import { el, fill } from "../common/dom.js";
import { Curve } from "./curve.js";
import { openPlayOn } from "./play-on.js";
import { drawReview } from "./review.js";

/**
 * @typedef {object} Page
 * @property {(entry: number) => void} seek
 * @property {(entry: number) => void} lookAt As `seek`, and brings the table into sight.
 * @property {() => void} onReview Called when the server's has come.
 */

export class AnalysisPanel {
  element = el("div", { id: "analysis" });
  /**
   * In the order of play.
   * @type {Mistake[]}
   */
  mistakes = [];
  #words = el("div", { id: "review" });
  #notes = el("p.aside");
  #wanted = false;
  #entry = 1;
  /** @type {Curve | undefined} */
  #curve;
  #match;
  #page;

  /**
   * @param {ReplayData} data
   * @param {View} view
   * @param {Server | undefined} server
   * @param {Page} page
   */
  constructor({ name, analysis }, view, server, page) {
    this.#match = { name, view, server };
    this.#page = page;
    if ("lacking" in analysis) {
      fill(this.element, el("p.aside", analysis.lacking));
      return;
    }
    this.#curve = new Curve(analysis.chances, view, page.seek);
    const onclick = () => openPlayOn(this.#match, this.#entry, server?.seat || this.#match.view.seat);
    const playOn = el("button", { id: "play-on", onclick }, "Play on from here");
    const top = el("div.top", el("header", el("h2", "Estimated win chance"), playOn), this.#curve.element);
    fill(this.#notes, analysis.note);
    fill(this.element, top, this.#words, this.#notes);
    const command = el("code", `matchctl analyse ${name} --html analysis.html`);
    if (analysis.review) this.#take(analysis.review);
    else if (server) this.#wanted = true;
    else fill(this.#words, el("p", "For the mistakes, the better moves and the luck, run ", command, "."));
  }

  /** A review is seconds of a server's work, so it is asked for only once somebody looks. */
  onOpen() {
    if (this.#wanted) void this.#fetch();
  }

  /**
   * @param {View} view
   * @param {number} entry
   */
  follow(view, entry) {
    [this.#match.view, this.#entry] = [view, entry];
    if (this.element.hidden) return;
    this.#curve?.follow(entry);
    for (const item of this.#words.querySelectorAll("li"))
      item.classList.toggle("current", item.dataset.entry === String(entry));
  }

  async #fetch() {
    this.#wanted = false;
    const [bar, state] = [el("progress"), el("span", "Looking for mistakes and luck…")];
    fill(this.#words, el("label.working", state, bar));
    try {
      const review = await this.#match.server?.review((share, waiting) => {
        fill(state, waiting ? "Waiting for other matches to be analysed…" : "Looking for mistakes and luck…");
        if (!waiting) bar.value = share;
      });
      if (review) this.#take(review);
    } catch (error) {
      const again = el("button", { onclick: () => this.#fetch() }, "Ask again");
      fill(this.#words, el("p.notice.error", { role: "alert" }, /** @type {Error} */ (error).message), again);
    }
    this.#page.onReview();
  }

  /** @param {Review} review */
  #take(review) {
    const { view, server } = this.#match;
    this.mistakes = review.seats.flatMap(({ mistakes }) => mistakes).sort((a, b) => a.entry - b.entry);
    const costliest = review.seats.flatMap(({ mistakes }) => mistakes.slice(0, review.listed));
    this.#curve?.mark(this.mistakes, costliest);
    const drawn = drawReview(review, view.frames[view.frames.length - 1].players, {
      seat: server?.seat ?? 0,
      lookAt: this.#page.lookAt,
      playOn: (entry, seat) => openPlayOn(this.#match, entry, seat),
    });
    fill(this.#words, drawn);
    fill(this.#notes, review.notes.join(" "));
  }
}
