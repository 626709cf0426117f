// Says where the tournament stands, and offers the one step that comes next.

import { el } from "../common/dom.js";
import { redraw } from "../tournament/redraw.js";
import { counted, spelt } from "../tournament/words.js";
import { actButton, button } from "./forms.js";
/** @import { Children } from "../common/dom.js" */
/** @import { Desk } from "./desk.js" */
import { printLink } from "./printing.js";
import { projectorLink } from "./projecting.js";
import { openPublish } from "./publishing.js";
import { openAddPlayers, showSignUp } from "./roster.js";
import { openClose, openPair, openTime } from "./rounds.js";

/**
 * Its actions are made only when the step changes, so that a count which moves does not take a button away.
 * @param {Desk} desk
 * @returns {{ step: string, title: string, detail: string, actions: () => Children }}
 */
function nextStep(desk) {
  const { tournament, latest } = desk.view;
  const { players = 0, round = 0, rounds = 0, tablesOut = 0, signUp } = tournament;
  const which = latest?.title === `Round ${round}` ? `Round ${round} of ${rounds}` : (latest?.title ?? "");
  const pair = () => button(`Pair round ${round + 1}`, () => openPair(desk), "primary");

  if (desk.closed)
    return {
      step: "publish",
      title: "Closed",
      detail: "Publish the folder, and anyone can check every result.",
      actions: () => button("Download the published folder", () => openPublish(desk), "primary"),
    };
  if (!round)
    return {
      step: players < 2 ? "enter" : "begin",
      title: players ? `${counted(players, "player")} entered` : "Take the roster",
      detail: signUp ? "Sign-up is open until you pair." : "Each player needs their QR code to take part by phone.",
      actions: () =>
        players < 2
          ? [
              button("Add players", () => openAddPlayers(desk), "primary"),
              actButton("Let them sign up", (sender) => showSignUp(desk, sender)),
            ]
          : [pair(), printLink(desk, "Print QR cards", "cards")],
    };
  if (tablesOut)
    return {
      step: `play ${round}`,
      title: which,
      detail: `${counted(tablesOut, "table")} still out. ${desk.plan.paper ? "Enter the slips as they come." : "Online results come in by themselves."}`,
      actions: () => [
        printLink(desk, "Print pairings", "pairings"),
        desk.plan.paper ? printLink(desk, "Print slips", "slips") : projectorLink(desk, "Projector"),
        button("Time", () => openTime(desk)),
      ],
    };
  if (spelt(tournament.status) === "finished")
    return {
      step: "close",
      title: "All rounds are played",
      detail: "Check the standings, and then close.",
      actions: () => [
        button("Close the tournament", () => openClose(desk), "primary"),
        printLink(desk, "Print standings", "standings"),
      ],
    };
  return {
    step: `pair ${round}`,
    title: `${which}: all results are in`,
    detail: "Drop anyone who has left before you pair.",
    actions: () => [pair(), printLink(desk, "Print standings", "standings")],
  };
}

/**
 * @param {HTMLElement} element
 * @param {Desk} desk
 */
export function drawNextStep(element, desk) {
  if (!element.children.length) element.append(el("div"), el("div.actions"));
  const { step, title, detail, actions } = nextStep(desk);
  redraw(element.children[0], [title, detail], () => [el("h2", title), el("p.aside", detail)]);
  redraw(element.children[1], step, actions);
}
