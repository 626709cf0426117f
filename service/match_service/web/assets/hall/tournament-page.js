// /tournament#ID, for anyone who looks on.

import { fill } from "../common/dom.js";
import { fragment } from "../common/fragment.js";
import { LiveTournament } from "../tournament/live-tournament.js";
import { Browsing } from "./browsing.js";
import { refusalText, refuse, root } from "./page.js";

const named = () => /^[0-9a-f]{16}(?=\/|$)/.exec(fragment())?.[0];
const tournament = named();

/** @param {string} tournament */
function show(tournament) {
  const live = new LiveTournament({ tournament }, () => {
    if (live.refusal) return refuse("The tournament cannot be shown", refusalText(live.refusal));
    document.title = live.view?.tournament.plan.name ?? document.title;
    browsing.draw();
  });
  const browsing = new Browsing(live, tournament);
  fill(root, browsing.element);
  browsing.open();
  addEventListener("hashchange", () => browsing.open());
}

addEventListener("hashchange", () => named() === tournament || location.reload());
if (tournament) show(tournament);
else refuse("This link names no tournament", "It should end in # and the 16 digits of the tournament's id.");
