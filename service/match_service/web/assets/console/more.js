// All that is needed less often than the next step.

import { el } from "../common/dom.js";
import { redraw } from "../tournament/redraw.js";
import { spelt } from "../tournament/words.js";
import { actButton, button } from "./forms.js";
import { openJudgeActs, openJudges } from "./judges.js";
/** @import { Children } from "../common/dom.js" */
/** @import { Panel } from "../tournament/panels.js" */
/** @import { Desk } from "./desk.js" */
import { printLink } from "./printing.js";
import { projectorLink } from "./projecting.js";
import { openPublish } from "./publishing.js";
import { openQrCode } from "./qr.js";
import { openClose, openPairByHand, openRoundCount, openTime, openUnpair } from "./rounds.js";
import { session } from "./session.js";

/**
 * @param {Desk} desk
 * @returns {Panel}
 */
export function morePanel(desk) {
  const element = el("div.stack");
  /** @type {(title: string, ...actions: Children[]) => HTMLElement | false} */
  const section = (title, ...actions) =>
    actions.some(Boolean) && el("section.panel.stack", el("h3", title), el("div.actions", ...actions));

  /** @param {{ entered: boolean, paired: boolean, out: boolean, toPair: boolean, swiss: boolean, closed: boolean }} state */
  const draw = ({ entered, paired, out, toPair, swiss, closed }) => [
    section(
      "Rounds",
      toPair && button("Pair by hand", () => openPairByHand(desk)),
      out && button("Extend or call time", () => openTime(desk)),
      swiss && button("Number of rounds", () => openRoundCount(desk)),
      paired && !closed && button("Unpair the round", () => openUnpair(desk), "danger"),
    ),
    section(
      "Print",
      entered && printLink(desk, "QR cards", "cards"),
      paired && printLink(desk, "Pairings by name", "pairings"),
      paired && printLink(desk, "Pairings by table", "tables"),
      paired && printLink(desk, "Slips", "slips"),
      paired && printLink(desk, "Standings", "standings"),
    ),
    section(
      "For the hall",
      projectorLink(desk, "Projector view"),
      !desk.plan.match.private &&
        actButton("Spectators' QR code", (sender) =>
          openQrCode(sender, "Scan to follow", `${session.webUrl}/tournament#${desk.id}`).then(() => ""),
        ),
    ),
    section(
      "Judges",
      button("Judges and their tokens", openJudges),
      button("What a judge did", () => openJudgeActs(desk)),
    ),
    section(
      "The end",
      closed
        ? button("Download the published folder", () => openPublish(desk))
        : button("Close the tournament", () => openClose(desk), "danger"),
    ),
  ];

  return {
    element,
    wanted: () => ({}),
    draw({ tournament: { players, round, tablesOut, status } }) {
      const toPair = !tablesOut && ["open", "running"].includes(spelt(status));
      const { swiss, closed } = desk;
      const state = {
        entered: Boolean(players),
        paired: Boolean(round),
        out: Boolean(tablesOut),
        toPair,
        swiss,
        closed,
      };
      redraw(element, state, () => draw(state));
    },
  };
}
