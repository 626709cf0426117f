// The list of tournaments, and the bar that every view has.

/** @import { Children } from "../common/dom.js" */
/** @import { Summary } from "../tournament/messages.js" */
import { openDialog } from "../common/dialog.js";
import { el, fill, icon, iconButton } from "../common/dom.js";
import { drawName } from "../common/names.js";
import { themeButton } from "../common/theme.js";
import { TOURNAMENTS } from "../tournament/live-tournament.js";
import { planText, progressText, spelt } from "../tournament/words.js";
import { hrefOf } from "./address.js";
import { backIcon, button, checkbox, sentenceFor, WAITING } from "./forms.js";
import { openJudges } from "./judges.js";
import { openNewTournament } from "./new-tournament.js";
import { ask, isKeptOnDevice, keepOnDevice, session, signOut } from "./session.js";

function openAccount() {
  const stay = checkbox("Stay signed in on this device", isKeptOnDevice());
  stay.input.onchange = () => keepOnDevice(stay.input.checked);
  const judges = () => {
    dialog.close();
    openJudges();
  };
  const dialog = openDialog(
    "Your account",
    el("p", "You are signed in as ", el("strong", drawName(session.organiser)), ". The logs have that name."),
    stay.element,
    button("Judges and their tokens", judges),
    button("Sign out", () => signOut("You have signed out.")),
  );
}

/**
 * @param {Children} title
 * @param {{ back?: boolean, aside?: HTMLElement }} [options]
 */
export function drawBar(title, { back, aside } = {}) {
  const person = icon("M12 3a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM3.5 21a8.5 7 0 0 1 17 0z");
  return el(
    "header.console-bar",
    back && el("a.button.square", { href: "#", "aria-label": "All tournaments" }, backIcon()),
    el("h1", title),
    aside,
    themeButton(),
    session.organiser && iconButton("Your account", person, { onclick: openAccount }),
  );
}

/** @param {Summary} summary */
function drawListed(summary) {
  const { id, plan, status, opened } = summary;
  const href = hrefOf({ t: id });
  if (!plan) return el("li", el("a", { href }, el("strong", id), el("span.aside", "Its log cannot be read.")));
  const game = session.games.find(({ info }) => info.id === plan.match.game)?.info.title;
  const day = new Date(opened).toLocaleDateString(undefined, { dateStyle: "medium" });
  return el(
    "li",
    el(
      "a",
      { href },
      el("strong", drawName(plan.name)),
      el("span.badge", spelt(status) === "closed" ? "Closed" : progressText(summary)),
      el("span.aside", `${planText(summary, game)} · ${day}`),
    ),
  );
}

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal The view is left.
 */
export function drawHome(root, signal) {
  const [list, foot] = [el("ul.tournaments"), el("div.list-foot", el("p.aside", "Loading…"))];
  const heading = el("div.heading", el("h2", "Tournaments"), button("New tournament", openNewTournament, "primary"));
  fill(root, drawBar("Console"), el("main.column.stack", heading, el("div.panel.listing", list, foot)));

  async function load(pageToken = "") {
    try {
      const onRetry = () => fill(foot, el("p.aside", WAITING));
      const page = await ask(`${TOURNAMENTS}/ListTournaments`, { pageToken }, { signal, onRetry });
      list.append(...(page.tournaments ?? []).map(drawListed));
      const older = () => {
        fill(foot);
        void load(page.nextPageToken);
      };
      fill(
        foot,
        page.nextPageToken && button("Show older ones", older, "quiet"),
        !list.children.length && el("p.aside", "There is none yet. A new one needs only a name and a game."),
      );
    } catch (error) {
      if (!signal.aborted) fill(foot, el("p", { role: "alert" }, sentenceFor(error)));
    }
  }
  void load();
}
