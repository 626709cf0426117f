// The table of any game, for the live page and the replay. It draws what it is given, and knows no rule.

/** @import { Frame } from "./frame.js" */
import { beforePaint, el, fill } from "../common/dom.js";
import { drawSeat, drawShared } from "./areas.js";
import { drawBoard } from "./board.js";
import { faceOf, keepingFaces, readCard } from "./cards.js";
import { earlierPart } from "./changes.js";
import { Fitting, revealWhatMatters } from "./fitting.js";
import { patch } from "./patch.js";

/**
 * @typedef {object} Marks Pieces, by name.
 * @property {Iterable<string>} [tappable] A tap on one of these is a move, or part of one.
 * @property {Iterable<string>} [chosen] Tapped so far. A tap on one is reported too, so that it can be taken back.
 * @property {Iterable<string>} [touched] Those of the last move.
 */

const LONG_PRESS_MS = 450;
const REPORTED = ".tappable, .chosen";

export class Table {
  #felt = el("div.felt", { tabindex: 0, role: "group", "aria-label": "The table" });
  #fitting = new Fitting(this.#felt);
  #viewer = 0;
  /** Marks take no room, so a tap needs no new fit. */
  #fitted = false;
  #settle = beforePaint(() => {
    if (!this.#fitted) this.#fitting.fit();
    this.#fitted = true;
    revealWhatMatters(this.#felt);
  });
  /** @type {Map<number, HTMLElement>} */
  #slots = new Map();
  /** @type {Marks} */
  #marks = {};
  #onTap;

  /**
   * @param {HTMLElement} element The table fills it, so its size must not come from what it holds.
   * @param {(piece: string) => void} [onTap]
   */
  constructor(element, onTap) {
    this.#onTap = onTap;
    element.classList.add("table");
    fill(element, el("div.room", this.#felt));
    new ResizeObserver(() => {
      this.#fitting.forget();
      this.#fitted = false;
      this.#settle();
    }).observe(element);
    this.#listen();
  }

  /**
   * @param {Frame} frame
   * @param {object} [options]
   * @param {number} [options.viewer] The seat to put at the bottom. 0 is for one who has no seat.
   * @param {Frame} [options.previous] What differs from this frame is marked as changed.
   */
  draw(frame, { viewer = 0, previous = frame } = {}) {
    const grids = frame.parts.filter((part) => part.kind === "grid");
    const count = frame.players.length;
    const bottom = viewer || (grids[0]?.bottomSeat ?? 1);
    const [near, ...others] = frame.players.map((_, index) => {
      const seat = ((bottom - 1 + index) % count) + 1;
      return drawSeat(seat, frame, previous, seat === viewer);
    });
    near.classList.add("near");
    const boards = grids.map((grid) => drawBoard(grid, earlierPart(grid, previous.parts), frame, bottom));
    const middle = el("div.middle", boards, drawShared(frame, previous));
    middle.classList.toggle("with-rows", middle.querySelector(".row") !== null);
    const fresh = el("div", el("div.others", others), middle, near);
    const upright = grids.some(({ columns, rows }) => columns.length < rows.length);
    this.#felt.classList.toggle("upright", upright);
    const layout = grids.length ? "board" : count > 2 ? "crowd" : "facing";
    if (this.#felt.dataset.layout !== layout) this.#felt.dataset.layout = layout;
    if (this.#viewer !== viewer) this.#fitting.forget();
    this.#viewer = viewer;
    this.#fitted = false;
    this.#fitting.print(fresh);
    this.#showMarks(fresh);
    this.#keepingFocus(() => {
      for (const slot of this.#slots.values()) slot.remove();
      keepingFaces(fresh, this.#felt, () => patch(this.#felt, [...fresh.children]));
      for (let seat = 1; seat <= count; seat++)
        this.#felt.querySelector(`.area.seat-${seat} > header`)?.append(this.slot(seat));
    });
  }

  /**
   * Replaces the marks. They last through later draws.
   * @param {Marks} marks
   */
  mark({ tappable = [], chosen = [], touched = [] }) {
    this.#marks = { tappable: [...tappable], chosen: [...chosen], touched: [...touched] };
    this.#keepingFocus(() => this.#showMarks(this.#felt));
  }

  /**
   * An element beside a seat's name that is the page's own to fill, as with a clock. It lasts through draws.
   * @param {number} seat
   */
  slot(seat) {
    const slot = this.#slots.get(seat) ?? el("div.slot");
    this.#slots.set(seat, slot);
    return slot;
  }

  /**
   * The card that is this piece, if one is.
   * @param {string} piece
   */
  face(piece) {
    return this.#pieces()
      .filter(({ dataset }) => dataset.piece === piece)
      .map(faceOf)[0];
  }

  #pieces(felt = this.#felt) {
    return [.../** @type {NodeListOf<HTMLElement>} */ (felt.querySelectorAll("[data-piece]"))];
  }

  /** @param {HTMLDivElement} felt */
  #showMarks(felt) {
    const { tappable, chosen, touched } = this.#marks;
    const [offered, taken, last] = [new Set(tappable), [...(chosen ?? [])], new Set(touched)];
    for (const element of this.#pieces(felt)) {
      const piece = element.dataset.piece ?? "";
      // Of cards that share a name, only as many are chosen as were tapped.
      const isChosen = taken.includes(piece) && taken.splice(taken.indexOf(piece), 1).length > 0;
      element.classList.toggle("tappable", offered.has(piece));
      element.classList.toggle("chosen", isChosen);
      element.classList.toggle("touched", last.has(piece));
      const reported = isChosen || offered.has(piece);
      const button = element.matches(".piece") ? element : buttonOf(element, reported);
      if (reported) button?.setAttribute("aria-pressed", String(isChosen));
      else button?.removeAttribute("aria-pressed");
    }
    this.#settle();
  }

  /** @param {() => void} change */
  #keepingFocus(change) {
    const focused = document.activeElement;
    const within = focused !== this.#felt && this.#felt.contains(focused);
    const piece = focused?.closest("[data-piece]")?.getAttribute("data-piece");
    change();
    if (!within || focused?.isConnected) return;
    const same = this.#pieces().find(({ dataset }) => dataset.piece === piece);
    const button = same?.matches("button") ? same : same?.querySelector("button");
    (button ?? this.#felt).focus({ preventScroll: true });
  }

  #listen() {
    const felt = this.#felt;
    const cardAt = (/** @type {Event} */ { target }) => /** @type {Element} */ (target).closest("button.piece");
    let timer = 0;
    let wasRead = false;
    /** @param {Element | null} card */
    const read = (card) => {
      clearTimeout(timer);
      if (card && !wasRead) readCard(card);
      wasRead = true;
    };
    // Not every phone reports a long press as a call for the context menu.
    felt.onpointerdown = (event) => {
      const card = cardAt(event);
      wasRead = false;
      clearTimeout(timer);
      if (card) timer = setTimeout(() => read(card), LONG_PRESS_MS);
    };
    felt.onpointerup = felt.onpointercancel = felt.onpointerleave = () => clearTimeout(timer);
    felt.oncontextmenu = (event) => {
      if (!cardAt(event)) return;
      event.preventDefault();
      read(cardAt(event));
    };
    felt.onkeydown = (event) => {
      wasRead = false;
      if (event.key === "i") read(cardAt(event));
    };
    felt.onclick = (event) => {
      const card = cardAt(event);
      const piece = tapped(/** @type {Element} */ (event.target), card)?.getAttribute("data-piece");
      if (wasRead) wasRead = false;
      else if (piece) this.#onTap?.(piece);
      else if (card) readCard(card);
    };
  }
}

/**
 * The piece that a tap is meant for. A space and the one card on it stand for each other, as both are small.
 * @param {Element} target
 * @param {Element | null} card
 */
function tapped(target, card) {
  if (card?.matches(REPORTED)) return card;
  const cell = target.closest(".cell");
  if (!cell) return card ? null : target.closest(REPORTED);
  if (cell.matches(REPORTED)) return cell;
  return cell.querySelectorAll(".piece").length === 1 ? cell.querySelector(REPORTED) : null;
}

/**
 * A space or a seat holds cards, which are buttons. So its own button lies beside them, while it can be tapped.
 * @param {HTMLElement} element
 * @param {boolean} wanted
 */
function buttonOf(element, wanted) {
  const button = element.querySelector(":scope > .target");
  if (!wanted) button?.remove();
  else if (!button) element.prepend(el("button.target", { "aria-label": element.dataset.name }));
  return element.querySelector(":scope > .target");
}
