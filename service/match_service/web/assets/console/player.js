// One player: all that can be done to them, above what their rank rests on.

/** @import { Player } from "../tournament/messages.js" */
/** @import { Panel } from "../tournament/panels.js" */
/** @import { Links } from "../tournament/tables.js" */
/** @import { Desk } from "./desk.js" */
/** @import { Sender } from "./forms.js" */
import { el } from "../common/dom.js";
import { drawName, isolated } from "../common/names.js";
import { deckFields } from "../play/joining.js";
import { HALL } from "../tournament/live-tournament.js";
import { recordPanel } from "../tournament/panels.js";
import { redraw } from "../tournament/redraw.js";
import {
  actButton,
  button,
  FormError,
  field,
  numberInput,
  openForm,
  reasonField,
  selectOf,
  textInput,
} from "./forms.js";
import { openLiftPenalty, openPenalty } from "./penalties.js";
import { openQrCode } from "./qr.js";
import { ask } from "./session.js";

/**
 * @param {Desk} desk
 * @param {Sender} sender
 * @param {Player} player
 */
export async function showLink(desk, sender, { number, name }) {
  const { links } = await desk.ask(sender, "GetLinks", { players: [number] });
  const note = el("p.aside", "Show it to this player alone. Whoever scans it can play as them.");
  await openQrCode(sender, isolated(name), links[0].link, note);
  return "";
}

/** @type {(desk: Desk, player: Player) => void} */
function openReplaceLink(desk, player) {
  const reason = reasonField();
  const effect =
    " gets a new link, for a card that is lost or was seen. The old one stops working, also in a live game.";
  openForm("Replace the link?", [el("p", drawName(player.name), effect), reason.element], {
    yes: "Replace it",
    danger: true,
    async send(sender) {
      await desk.command(sender, "ReplaceLink", { player: player.number, reason: reason.input.value });
      return showLink(desk, sender, player);
    },
  });
}

/** @type {(desk: Desk, player: Player) => void} */
function openRename(desk, { number, name }) {
  // A namesake is shown with the number, which is no part of the name.
  const typed = textInput({
    required: true,
    autofocus: true,
    value: name.replace(new RegExp(` \\(${number}\\)$`), ""),
  });
  openForm(`Rename ${isolated(name)}`, [field("Name", typed, "The log keeps the old name too.")], {
    yes: "Rename",
    send: (sender) => desk.record(sender, { playerRenamed: { player: number, name: typed.value } }),
  });
  typed.select();
}

/** @type {(desk: Desk, player: Player) => void} */
function openDrop(desk, { number, name }) {
  const reason = reasonField();
  const effect = el(
    "p",
    drawName(name),
    " is paired no more. A table that is still out needs its result all the same.",
  );
  openForm("Drop this player?", [effect, reason.element], {
    yes: "Drop",
    send: (sender) => desk.record(sender, { playerDropped: { player: number } }, reason.input.value),
  });
}

/** @type {(desk: Desk, player: Player) => void} */
function openBye(desk, { number, name }) {
  const round = numberInput({ required: true, max: 30, value: (desk.view.tournament.round ?? 0) + 1 });
  const outcome = selectOf([
    ["WIN", "A win"],
    ["DRAW", "A draw"],
    ["LOSS", "Nothing"],
    ["UNSPECIFIED", "Take a bye back"],
  ]);
  const reason = reasonField();
  const contents = [el("div.pair", field("Round", round), field("It scores", outcome)), reason.element];
  openForm(`A bye for ${isolated(name)}`, contents, {
    yes: "Record it",
    send(sender) {
      const byeGiven = { player: number, round: Number(round.value), outcome: `ROUND_OUTCOME_${outcome.value}` };
      return desk.record(sender, { byeGiven }, reason.input.value);
    },
  });
}

/** @type {(desk: Desk, player: Player) => void} */
function openDeck(desk, { number, name, hasDeck }) {
  const fields = deckFields((file) => ask(`${HALL}/ReadTournamentDeck`, { tournament: desk.id, ...file }));
  const reason = reasonField();
  const replaces = hasDeck && el("p.notice", "It replaces the registered deck, from the next pairing on.");
  openForm(`The deck of ${isolated(name)}`, [replaces, fields.element, reason.element], {
    yes: "Register it",
    async send(sender) {
      const deck = await fields.deck();
      if (deck === undefined) throw new FormError("Paste a deck list, or choose its file.");
      if (!deck) return false;
      await desk.command(sender, "RegisterDeck", { player: number, deck, reason: reason.input.value });
      return `The deck of ${isolated(name)} is registered.`;
    },
  });
}

/**
 * @param {Desk} desk
 * @param {Links} links
 * @param {number} number
 * @returns {Panel}
 */
export function playerPanel(desk, links, number) {
  const record = recordPanel(links, number);
  const actions = el("div.actions.on-player", { role: "group", "aria-label": "What to do" });

  /** @type {(player: Player, penalised: boolean) => (HTMLElement | false | undefined)[]} */
  const drawActions = (player, penalised) => {
    const active = !(player.dropped || player.disqualified || desk.closed);
    const canReturn = player.dropped && !player.disqualified && !desk.closed;
    return [
      actButton("QR code", (sender) => showLink(desk, sender, player)),
      el("a.button", { href: desk.href({ print: "cards", player: number }) }, "Print card"),
      button("Replace link", () => openReplaceLink(desk, player)),
      button("Rename", () => openRename(desk, player)),
      desk.takesDecks && button(player.hasDeck ? "Replace deck" : "Register deck", () => openDeck(desk, player)),
      active && desk.swiss && button("Give a bye", () => openBye(desk, player)),
      active && button("Drop", () => openDrop(desk, player)),
      canReturn && actButton("Return", (sender) => desk.record(sender, { playerReturned: { player: number } })),
      button("Penalty", () => openPenalty(desk, player)),
      penalised && actButton("Lift a penalty", (sender) => openLiftPenalty(desk, sender, player)),
    ];
  };

  return {
    element: el("div.stack", record.element),
    wanted: record.wanted,
    draw(view) {
      record.draw(view);
      if (!view.record) return;
      const [{ player }, penalised] = [view.record.standing, Boolean(view.record.penalties)];
      if (!actions.isConnected) record.element.querySelector(".panel")?.append(actions);
      redraw(actions, [player, penalised, desk.closed, desk.swiss], () => drawActions(player, penalised));
    },
  };
}
