// The roster, with a search.

/** @import { Player } from "../tournament/messages.js" */
/** @import { Panel } from "../tournament/panels.js" */
/** @import { Links } from "../tournament/tables.js" */
/** @import { Desk } from "./desk.js" */
import { el } from "../common/dom.js";
import { isolated } from "../common/names.js";
import { redraw, redrawEach } from "../tournament/redraw.js";
import { drawFoot, drawPlayer, PAGE } from "../tournament/tables.js";
import { searchable } from "../tournament/words.js";
import { actButton, button } from "./forms.js";
import { showLink } from "./player.js";
import { openAddPlayers, showSignUp } from "./roster.js";

/**
 * @param {Desk} desk
 * @param {Links} links
 * @returns {Panel}
 */
export function playersPanel(desk, links) {
  let most = PAGE;
  const words = { placeholder: "Find a name or number", "aria-label": "Find a name or number" };
  const search = el("input", { type: "search", autocomplete: "off", ...words, oninput: () => showUpTo(PAGE) });
  const [tools, actions, list, foot] = [
    el("div.tools", search),
    el("div.actions"),
    el("ul.items.roster"),
    el("div.list-foot"),
  ];

  /** @param {number} rows */
  function showUpTo(rows) {
    most = rows;
    draw();
  }

  /** @param {Player} player */
  const drawRow = (player) =>
    el(
      "li",
      el("span.table-number", String(player.number)),
      el(
        "p",
        drawPlayer(player, links),
        " ",
        (player.dropped || player.disqualified) && el("span.badge", player.disqualified ? "disqualified" : "dropped"),
        desk.takesDecks && el("span.badge", player.hasDeck ? "deck" : "no deck"),
      ),
      actButton(
        ["QR code", el("span.spoken", ` of ${isolated(player.name)}`)],
        (sender) => showLink(desk, sender, player),
        "quiet",
      ),
    );

  function draw() {
    const { players, tournament } = desk.view;
    const entered = players ?? [];
    // While the roster is nearly empty, the next step offers these.
    const begun = entered.length > 1 || tournament.signUp;
    redraw(actions, [desk.takesPlayers, tournament.signUp, begun], () => [
      ...(desk.takesPlayers && begun
        ? [
            button("Add players", () => openAddPlayers(desk)),
            actButton(tournament.signUp ? "Sign-up's QR code" : "Open sign-up", (sender) => showSignUp(desk, sender)),
          ]
        : []),
      tournament.signUp && actButton("Close sign-up", (sender) => desk.record(sender, { signUpSet: { open: false } })),
    ]);
    actions.hidden = !actions.children.length;
    tools.hidden = !entered.length;
    const typed = searchable(search.value);
    const found = entered.filter(
      ({ number, name }) => !typed || String(number) === typed || searchable(name).includes(typed),
    );
    redrawEach(list, found.slice(0, most), drawRow, desk.takesDecks);
    if (entered.length) drawFoot(foot, found.length, most, () => showUpTo(most + 2 * PAGE));
    else redraw(foot, null, () => el("p.aside", "Nobody has entered yet."));
  }

  return {
    element: el("div.stack", actions, tools, el("div.panel.listing", list, foot)),
    wanted: () => ({ players: true }),
    draw,
  };
}
