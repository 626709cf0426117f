// A card on the table, and the same card held up to be read.

/** @import { Face } from "./frame.js" */
import { openDialog } from "../common/dialog.js";
import { el } from "../common/dom.js";
import { nameOf, seatMark, seatName } from "../common/names.js";

/**
 * @typedef {object} Place Where a card lies.
 * @property {string[]} players
 * @property {number} owner The seat whose area it is, or 0.
 * @property {string} name A row's title, or a space.
 */

const PLAYING_CARD = /^(10|[2-9AJQK])([♣♦♥♠])$/;
// Keeps a phone from drawing a suit as an emoji.
const AS_TEXT = "\uFE0E";
const HIDDEN = "Hidden card";
const FEW_WORDS = 20;

/** @type {WeakMap<Element, { face: Face, place: Place }>} */
const drawn = new WeakMap();

/**
 * Whether there is nothing to see of a card but its back.
 * @param {Face} face
 */
export const isBack = ({ label, note }) => !label && !note;

/** @param {Element} piece */
export const faceOf = (piece) => drawn.get(piece)?.face;

/** @param {Face} face */
const textBeyondNote = ({ note, text }) => (text.toLowerCase().replace(/\.$/, "") === note.toLowerCase() ? "" : text);

/** @param {Face} face */
function drawPaper(face) {
  const { label, note, down, fallen, seat } = face;
  const [, rank, suit] = PLAYING_CARD.exec(label) ?? [];
  const state = `${down ? ".down" : ""}${fallen ? ".fallen" : ""}`;
  const mark = seat && seatMark(seat);
  if (isBack(face)) return el("span.card.back", mark);
  if (rank) {
    const kind = `${"♦♥".includes(suit) ? ".red" : ""}${"JQK".includes(rank) ? ".court" : ""}`;
    return el(`span.card.playing${kind}${state}`, el("b", rank), el("span.suit", suit + AS_TEXT), mark);
  }
  // A few words, such as "Attack 7.", have room even where a card's text has none.
  const [figures, text] = note || face.text.length > FEW_WORDS ? [note, textBeyondNote(face)] : [face.text, ""];
  return el(
    `span.card.named${state}${figures ? ".with-note" : ""}`,
    el("b", mark, label || HIDDEN),
    figures && [" ", el("span.note", figures)],
    text && [" ", el("span.text", text)],
  );
}

/**
 * @param {Face} face
 * @param {Place} place
 */
export function drawCard(face, place) {
  const { label, note, down, seat, piece: name } = face;
  const words = [label || HIDDEN, note, textBeyondNote(face), seat && nameOf(place.players, seat), down && "face down"];
  const described = words.filter(Boolean).join(" · ");
  // The backs of a hand are all alike, and would each be a stop for the Tab key.
  const inert = isBack(face) && !name && !seat;
  const piece = el(
    `${inert ? "span" : "button"}.piece.seat-${seat || place.owner}${seat ? ".owned" : ""}`,
    { role: inert && "img", title: described, "aria-label": described, "data-piece": name || undefined },
    drawPaper(face),
    note && PLAYING_CARD.test(label) && [" ", el("span.caption", note)],
  );
  piece.classList.toggle("with-name", !isBack(face) && !PLAYING_CARD.test(label));
  drawn.set(piece, { face, place });
  return piece;
}

/**
 * Lets the elements that stay on the table stand for the cards of a new drawing.
 * @param {Element} fresh
 * @param {Element} felt
 * @param {() => void} change It makes `felt` look like `fresh`.
 */
export function keepingFaces(fresh, felt, change) {
  const cards = [...fresh.querySelectorAll(".piece")].map((piece) => drawn.get(piece));
  change();
  felt.querySelectorAll(".piece").forEach((piece, index) => {
    if (cards[index]) drawn.set(piece, cards[index]);
  });
}

/**
 * Opens all that is known of a card that `drawCard` drew.
 * @param {Element} piece
 */
export function readCard(piece) {
  const card = drawn.get(piece);
  if (!card) return;
  const { face, place } = card;
  const owner = face.seat || place.owner;
  const text = textBeyondNote(face);
  const where = [place.name, face.down && "face down"].filter(Boolean).join(" · ");
  const dialog = openDialog(
    face.label || HIDDEN,
    el(
      "div.reading",
      (isBack(face) || PLAYING_CARD.test(face.label)) && drawPaper(face),
      el(
        "div.stack",
        el("p.aside", owner && seatName(place.players, owner), el("span", where)),
        face.note && el("p", el("strong", face.note)),
        text && el("p", text),
      ),
    ),
  );
  dialog.id = "closeup";
  dialog.classList.add(`seat-${owner}`);
}
