// Narrows a decision's offers to one: by the pieces tapped, by a group, or by words. It knows no rule.

/** @import {Offer} from "./view.js" */

// A group that has more whole moves than this for the pieces tapped stays folded.
const FEW = 3;
/** @type {Record<string, string>} */
const SUITS = { "♣": "c", "♦": "d", "♥": "h", "♠": "s" };

/**
 * Suits become letters, so that 9c finds the 9 of Clubs.
 * @param {string} text
 * @returns {string[]}
 */
const wordsOf = (text) =>
  text
    .replace(/[♣♦♥♠]/g, (suit) => SUITS[suit] ?? suit)
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [];

/**
 * The taps that an offer still needs, or null if one that was made is no part of it. Their order is free.
 * @param {Offer} offer
 * @param {string[]} tapped
 */
function stillToTap(offer, tapped) {
  const left = [...offer.taps];
  for (const piece of tapped) {
    if (!left.includes(piece)) return null;
    left.splice(left.indexOf(piece), 1);
  }
  return left;
}

/** @param {Offer[]} offers */
function grouped(offers) {
  /** @type {Map<string, Offer[]>} */
  const groups = new Map();
  for (const offer of offers) groups.set(offer.group, [...(groups.get(offer.group) ?? []), offer]);
  return groups;
}

export class Choice {
  /** @type {string[]} */
  tapped = [];
  group = "";
  typed = "";
  /** @type {Offer | undefined} */
  #picked;

  /** @param {Offer[]} offers */
  constructor(offers) {
    this.offers = offers;
  }

  get narrowed() {
    return Boolean(this.tapped.length || this.group || this.typed || this.#picked);
  }

  /** The offers that fit all that was chosen so far. Those that need no more taps come first. */
  get fitting() {
    const typed = wordsOf(this.typed);
    /** @param {Offer} offer */
    const fitsWords = (offer) => {
      const words = typed.length ? wordsOf(`${offer.group} ${offer.text}`) : [];
      return typed.every((start) => words.some((word) => word.startsWith(start)));
    };
    const fits = this.offers.filter(
      (offer) => (!this.group || offer.group === this.group) && stillToTap(offer, this.tapped) && fitsWords(offer),
    );
    const complete = new Set(fits.filter((offer) => this.#isComplete(offer)));
    return [...complete, ...fits.filter((offer) => !complete.has(offer))];
  }

  /** The offer that is ready to be played: the one picked, or the only one that is left or that the taps make. */
  get selected() {
    if (this.#picked) return this.#picked;
    const fitting = this.fitting;
    if (fitting.length === 1) return fitting[0];
    const complete = fitting.filter((offer) => this.#isComplete(offer));
    const inOrder = complete.filter((offer) => offer.taps.every((piece, place) => piece === this.tapped[place]));
    const [only, ...others] = inOrder.length ? inOrder : complete;
    // One card may be a whole move and also the start of another kind, and the player must say which is meant.
    const alone = !others.length && (this.tapped.length > 1 || grouped(fitting).size === 1);
    return alone ? only : undefined;
  }

  /** The pieces that lead on from those tapped. */
  get next() {
    return new Set(this.fitting.flatMap((offer) => stillToTap(offer, this.tapped)?.slice(0, 1) ?? []));
  }

  /**
   * The fitting offers by group. A folded group is shown as its heading alone, so that each kind is in sight.
   * @param {number} room How many offers can be listed at once.
   * @returns {{group: string, offers: Offer[], folded: boolean}[]}
   */
  listed(room) {
    const fitting = this.fitting;
    const groups = grouped(fitting);
    const folds = !this.typed && groups.size > 1 && fitting.length > room;
    return [...groups].map(([group, offers]) => {
      const complete = offers.filter((offer) => this.#isComplete(offer));
      if (!folds || offers.length === 1) return { group, offers, folded: false };
      // Pieces that lead on from a whole move are marked on the table.
      if (complete.length && complete.length <= FEW) return { group, offers: complete, folded: false };
      return { group, offers, folded: true };
    });
  }

  /**
   * Takes a tap, which adds the piece, takes it back, or starts again from it. False if no offer has the piece.
   * @param {string} piece
   */
  tap(piece) {
    if (this.fitting.some((offer) => stillToTap(offer, this.tapped)?.includes(piece))) {
      this.tapped.push(piece);
    } else if (this.tapped.includes(piece)) {
      this.tapped = this.tapped.filter((other) => other !== piece);
    } else if (this.#restartsFrom(piece)) {
      return true;
    } else {
      return false;
    }
    this.#picked = undefined;
    return true;
  }

  /** @param {Offer} offer */
  pick(offer) {
    this.#picked = offer;
  }

  /** @param {string} group */
  open(group) {
    this.group = group;
    this.#picked = undefined;
  }

  /** @param {string} text */
  type(text) {
    this.typed = text;
    this.#picked = undefined;
  }

  clear() {
    this.tapped = [];
    this.group = this.typed = "";
    this.#picked = undefined;
  }

  /** @param {Offer} offer */
  #isComplete(offer) {
    return this.tapped.length > 0 && offer.taps.length === this.tapped.length;
  }

  /**
   * A change of mind keeps as many of the earlier taps as go with the new piece.
   * @param {string} piece
   */
  #restartsFrom(piece) {
    for (let kept = this.tapped.length; kept >= 0; kept--) {
      const tapped = [...this.tapped.slice(0, kept), piece];
      const fits = this.offers.filter((offer) => stillToTap(offer, tapped));
      if (!fits.length) continue;
      const group = fits.some((offer) => offer.group === this.group) ? this.group : "";
      this.clear();
      Object.assign(this, { tapped, group });
      return true;
    }
    return false;
  }
}
