// / lists the players whom this device remembers, and the public tournaments.

/** @import { Summary } from "../tournament/messages.js" */
/** @import { Remembered } from "./remembered.js" */
import { CallError, call, callUntilAnswered, MATCHES } from "../common/connect.js";
import { confirmed } from "../common/dialog.js";
import { el, fill } from "../common/dom.js";
import { drawName, isolated } from "../common/names.js";
import { themeButton } from "../common/theme.js";
import { TOURNAMENTS } from "../tournament/live-tournament.js";
import { redrawEach } from "../tournament/redraw.js";
import { planText, progressText, spelt } from "../tournament/words.js";
import { RECONNECTING, root } from "./page.js";
import { forget, rememberedLinks } from "./remembered.js";

// In milliseconds.
const REFRESH = 5000;

const links = el("ul.destinations");
const yours = el("section.stack", el("h2", "On this device"), links);
const list = el("ul.destinations");
const none = el("p.aside", "Loading…");
const trouble = el("p.notice.error", { role: "status" });
const older = el("button", { hidden: true, onclick: showOlder }, "Show older ones");
/** @type {Map<string, string>} */
const games = new Map();
let pages = 1;

/** @param {Remembered} one */
function drawLink({ link, name, tournament }) {
  const onclick = async () => {
    const detail = "The player stays in the tournament, and needs the link or its QR code to come back.";
    if (await confirmed(`Forget ${isolated(name)} on this device?`, detail, "Forget")) forget(link);
    drawLinks();
  };
  return el(
    "li.panel.mine",
    el(
      "a",
      { href: `me#${link}` },
      el("strong", "Continue as ", drawName(name)),
      el("span.aside", drawName(tournament)),
    ),
    el("button.quiet", { onclick, "aria-label": `Forget ${isolated(name)}` }, "Forget"),
  );
}

function drawLinks() {
  const all = rememberedLinks();
  yours.hidden = !all.length;
  redrawEach(links, all, drawLink);
}

/** @param {Summary} summary */
const drawTournament = (summary) =>
  el(
    "li.panel",
    el(
      "a",
      { href: `tournament#${summary.id}` },
      el("strong", drawName(summary.plan.name)),
      el("span.aside", planText(summary, games.get(summary.plan.match.game))),
      el(`span.progress.${spelt(summary.status)}`, progressText(summary)),
    ),
  );

async function refresh() {
  /** @type {Summary[]} */
  const found = [];
  let pageToken = "";
  try {
    for (let page = 0; page < pages && (pageToken || !page); page++) {
      const { tournaments = [], nextPageToken = "" } = await call(`${TOURNAMENTS}/ListTournaments`, { pageToken });
      found.push(...tournaments);
      pageToken = nextPageToken;
    }
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    return fill(trouble, error.passing ? RECONNECTING : error.message);
  }
  // One that the server cannot read has only its id.
  const readable = found.filter(({ plan }) => plan);
  fill(trouble);
  fill(none, "There is no public tournament yet. To play in one, scan the organiser's QR code.");
  none.hidden = readable.length > 0;
  older.hidden = !pageToken;
  redrawEach(list, readable, drawTournament);
}

function showOlder() {
  pages++;
  void refresh();
}

document.title = "Tournaments";
const top = el("header.top", el("h1", "Tournaments"), themeButton());
fill(
  root,
  el("div.column.stack", top, trouble, yours, el("section.stack", el("h2", "In this hall"), none, list, older)),
);
drawLinks();
addEventListener("pageshow", drawLinks);
addEventListener("storage", drawLinks);
const listed = await callUntilAnswered(`${MATCHES}/ListGames`, {}, { onRetry: () => fill(trouble, RECONNECTING) });
for (const { id, title } of listed.games) games.set(id, title);
for (;;) {
  if (!document.hidden) await refresh();
  await new Promise((resolve) => setTimeout(resolve, REFRESH));
}
