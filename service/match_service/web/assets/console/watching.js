// Watching a table as a spectator does, and the logged look at its secrets.

/** @import { Desk } from "./desk.js" */
import { call } from "../common/connect.js";
import { el, fill } from "../common/dom.js";
import { takeOverWithReplay } from "../play/files.js";
import { mountSpectator } from "../play/spectator.js";
import { actButton, backLink, button, openForm } from "./forms.js";
import { openRuling } from "./rulings.js";
import { CONSOLE, LONGEST_WAIT, session } from "./session.js";

/**
 * @param {Desk} desk
 * @param {string} matchId
 */
export function openLook(desk, matchId) {
  const contents = [
    el("p", "You will see every hand and all hidden cards, in a replay up to this moment."),
    el(
      "p.notice.warning",
      "The look is written into the match's log with your name. The players will see that you looked.",
    ),
  ];
  openForm("Look at this match's secrets?", contents, {
    yes: "Look, and log it",
    danger: true,
    async send({ signal }) {
      // One try only: a second, after another move, would be a second look.
      const options = { credential: session.token, timeout: LONGEST_WAIT, signal };
      const { data } = await call(`${CONSOLE}/LookAtMatch`, { matchId }, options);
      await takeOverWithReplay(data, session.token, () => desk.live.close());
      return "";
    },
  });
}

/**
 * @param {HTMLElement} root
 * @param {Desk} desk
 * @param {string} match
 * @param {HTMLElement} alerts
 * @param {AbortSignal} signal The view is left.
 */
export function showMatch(root, desk, match, alerts, signal) {
  const element = el("main");
  const bar = el(
    "header.console-bar",
    backLink(desk.href({ tab: "tables" })),
    actButton("Ruling", () => openRuling(match).then(() => "")),
    button("See secrets", () => openLook(desk, match)),
  );
  fill(root, el("div.watching", el("div", bar, alerts), element));
  const watched = mountSpectator(element, { match, token: session.token, follow: desk.live.carry });
  signal.addEventListener("abort", () => watched.close());
}
