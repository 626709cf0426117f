// What a player is told before taking a seat, and the choice of a deck.

/** @import { View } from "./view.js" */
import { base64, CallError } from "../common/connect.js";
import { el, fill } from "../common/dom.js";
import { seatName } from "../common/names.js";
import { clockText } from "./clocks.js";
import { CLOCKS_GO_ON, unsignedNote } from "./rules.js";

/** @typedef {{ cards?: { count: number }[], sideboard?: { count: number }[] }} Deck */
/** @typedef {(list: { name: string, content: string }) => Promise<{ deck: Deck, remarks?: string[] }>} ReadDeck */

// The server reads no more, and says so.
const MOST_DECK_BYTES = 100_001;

/** @param {{ count: number }[]} [lines] */
const size = (lines = []) => lines.reduce((sum, { count }) => sum + count, 0);

/**
 * Fields for pasting a deck list or choosing its file.
 * @param {ReadDeck} read Has the server read and check a list.
 */
export function deckFields(read) {
  const pasted = el("textarea", {
    rows: 4,
    placeholder: "3 Name of a card",
    spellcheck: "false",
    autocapitalize: "off",
  });
  const file = el("input", { type: "file" });
  const outcome = el("p.notice.deck-outcome", { role: "status" });
  /** @type {Deck | undefined} */
  let checked;

  /** @param {string} text */
  function tell(text, tone = "") {
    outcome.className = `notice deck-outcome ${tone}`;
    fill(outcome, text);
  }

  /**
   * The deck, or undefined if no list is given. Null if the player has something to read first.
   * @returns {Promise<Deck | undefined | null>}
   */
  async function deck() {
    const chosen = file.files?.[0];
    const list = chosen ?? (pasted.value.trim() && new Blob([pasted.value]));
    if (checked || !list) return checked;
    const given = pasted.value;
    try {
      const content = base64(new Uint8Array(await list.slice(0, MOST_DECK_BYTES).arrayBuffer()));
      const { deck, remarks = [] } = await read({ name: chosen?.name ?? "The list", content });
      if (given !== pasted.value || chosen !== file.files?.[0]) return null;
      checked = deck;
      const sideboard = size(deck.sideboard) ? `, and ${size(deck.sideboard)} in the sideboard` : "";
      tell(
        [`The deck is legal: ${size(deck.cards)} cards${sideboard}.`, ...remarks].join("\n"),
        remarks.length ? "warning" : "",
      );
      return remarks.length ? null : deck;
    } catch (error) {
      tell(error instanceof CallError ? error.message : "The file cannot be read. Choose it again.", "error");
      return null;
    }
  }

  /** @param {HTMLInputElement | HTMLTextAreaElement} other */
  function changedInPlaceOf(other) {
    other.value = "";
    checked = undefined;
    tell("");
  }
  pasted.oninput = () => changedInPlaceOf(file);
  file.onchange = () => {
    changedInPlaceOf(pasted);
    void deck();
  };
  const fields = [el("label.field", "Paste a deck list", pasted), el("label.field", "Or choose its file", file)];
  return { element: el("div.stack", fields, outcome), deck };
}

/**
 * @param {View} view
 * @param {ReadDeck | undefined} read Unset where the seat brings no deck, or has registered one.
 * @param {(deck?: Deck) => unknown} join
 */
export function drawJoining({ game, frame, own, clockSeconds }, read, join) {
  const fields = read && deckFields(read);
  const ready = own?.readyDeck ?? null;
  const onclick = async () => {
    const deck = await fields?.deck();
    if (deck !== null) return join(deck);
    choice?.setAttribute("open", "");
  };
  const choice =
    fields &&
    el(
      "details",
      { open: ready === null },
      el("summary", ready === null ? "Bring your deck" : `Bring your own deck, in place of ${ready || "a ready one"}`),
      fields.element,
    );
  const seats = frame.players.map((_, index) =>
    el("li", seatName(frame.players, index + 1), index + 1 === own?.seat && el("span.badge", "you")),
  );
  const limit = `You have ${clockText(clockSeconds * 1000)} for each decision. ${CLOCKS_GO_ON}`;
  return el(
    "div.panel.stack.joining",
    el("h2", game),
    el("ul", seats),
    clockSeconds && el("p.notice.warning", limit),
    choice,
    el("button.primary", { onclick }, "Take your seat"),
    unsignedNote(),
  );
}
