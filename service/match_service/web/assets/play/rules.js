// How to play, the rules, the cards, and how the page works.

/** @import { LiveView } from "./live-view.js" */
import { CallError, callUntilAnswered, PAGES } from "../common/connect.js";
import { openDialog } from "../common/dialog.js";
import { el, fill } from "../common/dom.js";
import { tabs } from "../common/tabs.js";
import { tableHelp } from "../table/help.js";
import { drawClock } from "./clocks.js";

/** @typedef {{ heading?: string, paragraphs?: string[] }} Passage */

export const CLOCKS_GO_ON = "Clocks go on while this page is hidden or the phone is locked.";

export const unsignedNote = () =>
  el(
    "p.aside",
    "A browser does not sign its moves, so only the server vouches for them. For a seat that signs, use ",
    el("code", "matchctl play"),
    " with your ticket.",
  );

/** @param {string} text */
function drawParagraph(text) {
  const [lead = ""] = /^(?:A )?[A-Z]{3,}(?: [A-Z]{2,})*/.exec(text) ?? [];
  return el("p", lead && el("strong", lead), text.slice(lead.length));
}

/** @param {Passage[]} [passages] */
const drawPassages = (passages = []) =>
  passages.map(({ heading, paragraphs = [] }) =>
    el("section", heading && el("h3", heading), paragraphs.map(heading ? (text) => el("p", text) : drawParagraph)),
  );

/** @param {boolean} seated */
function pageHelp(seated) {
  const moving = [
    el("p", "Tap the pieces that are marked in green, or choose from the list. Nothing is sent until you confirm it."),
    el(
      "p",
      "On a keyboard, ↑ and ↓ move through the list, letters filter it, Enter chooses and then confirms, and Esc clears.",
    ),
  ];
  return [
    ...(seated ? moving : []),
    ...tableHelp(),
    el("p", "A green dot is a player who is connected. “Not seen” is one who has no connection to this server."),
    ...(seated ? [el("p", CLOCKS_GO_ON), unsignedNote()] : []),
  ];
}

/** @param {LiveView} live */
export async function openRules(live) {
  const seat = live.view?.own?.seat;
  const waiting = el("p.aside", "Loading…");
  const dialog = openDialog(live.view?.game ?? "Rules", waiting);
  dialog.id = "rules";
  if (seat) dialog.querySelector("h2")?.after(drawClock(seat));
  try {
    const rules = await callUntilAnswered(`${PAGES}/GetRules`, { matchId: live.match }, live.callOptions);
    const pages = {
      Basics: drawPassages(rules.howToPlay),
      Rules: drawPassages([...rules.rules, ...(rules.options ?? [])]),
      Cards: drawPassages(rules.cards),
      "This page": pageHelp(Boolean(seat)),
    };
    /** @type {[string, HTMLElement][]} */
    const panels = Object.entries(pages)
      .filter(([, contents]) => contents.length)
      .map(([title, contents], index) => [title, el("div.stack", { id: `rules-${index}` }, contents)]);
    waiting.replaceWith(tabs(panels).row, ...panels.map(([, panel]) => panel));
  } catch (error) {
    if (error instanceof CallError) fill(waiting, error.message);
    else dialog.close();
  }
}
