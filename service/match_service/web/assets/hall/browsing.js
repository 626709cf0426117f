// A tournament's page, for a spectator or a player: its heading, its tabs, and the panel that the address names.

import { el, fill } from "../common/dom.js";
/** @import { LiveTournament } from "../tournament/live-tournament.js" */
/** @import { Panel } from "../tournament/panels.js" */
/** @import { Links } from "../tournament/tables.js" */
import { fragment } from "../common/fragment.js";
import { drawName } from "../common/names.js";
import { RoundClock } from "../tournament/clock.js";
import { bracketPanel, pairingsPanel, recordPanel, standingsPanel } from "../tournament/panels.js";
import { redraw } from "../tournament/redraw.js";
import { planText, progressText } from "../tournament/words.js";
import { drawTop, RECONNECTING } from "./page.js";

/** An address is BASE, or BASE/ and one of: pairings, round/N, standings, bracket, player/N. */
export class Browsing {
  #name = el("h1");
  #progress = el("p.aside");
  #trouble = el("p.notice.error", { role: "status" });
  #tabs = el("nav.tabs", { "aria-label": "The tournament" });
  #body = el("div.panel-place");
  #foot = el("footer.aside");
  /** For notices that belong above every panel. */
  above = el("div.stack.above-panel");
  /** @type {Panel | undefined} */
  #panel;
  #tab = "";
  #live;
  #base;
  #home;
  #clock;
  /** @type {Links} */
  #links;

  /**
   * @param {LiveTournament} live
   * @param {string} base The fragment's first part.
   * @param {{ home?: Panel, own?: number }} [player] A player's own panel comes first.
   */
  constructor(live, base, { home, own } = {}) {
    this.#live = live;
    this.#base = base;
    this.#home = home;
    this.#clock = new RoundClock(live.now, live.signal);
    this.#links = { own, playerHref: (player) => `#${base}/player/${player}` };
    const top = drawTop(el("div", this.#name, this.#progress), this.#clock.element);
    this.element = el("div.column.stack", top, this.#trouble, this.#tabs, this.above, this.#body, this.#foot);
  }

  /** Opens the panel that the address names. */
  open() {
    const [, part = "", number = "0"] =
      /\/(pairings|round|standings|bracket|player)(?:\/(\d{1,4}))?$/.exec(fragment()) ?? [];
    const [live, links] = [this.#live, this.#links];
    /** @param {number} round */
    const onRound = (round) => location.assign(`#${this.#base}/${round ? `round/${round}` : "pairings"}`);
    const unpaired = live.view && !live.view.tournament.round;
    this.#tab = part === "round" ? "pairings" : part || (this.#home ? "" : unpaired ? "standings" : "pairings");
    /** @type {Record<string, () => Panel>} */
    const panels = {
      pairings: () => pairingsPanel(links, Number(number), onRound),
      standings: () => standingsPanel(links, () => live.want(this.#panel?.wanted())),
      bracket: () => bracketPanel(links),
      player: () => recordPanel(links, Number(number)),
    };
    this.#panel = panels[this.#tab]?.() ?? this.#home;
    this.#body.classList.add("loading");
    live.want(this.#panel?.wanted());
    this.draw();
  }

  draw() {
    const { view, own, connected, answered } = this.#live;
    const panel = this.#panel;
    redraw(this.#trouble, connected, () => !connected && RECONNECTING);
    if (!view || !panel) return redraw(this.#progress, null, () => "Connecting…");
    const { tournament, latest } = view;
    // Before round 1 there are no pairings to open with, and the players are shown.
    if (!this.#home && !fragment().includes("/") && (this.#tab === "standings") === Boolean(tournament.round))
      return void this.open();
    this.#links.matchHref = tournament.plan.match.private ? undefined : (match) => `watch#${match}`;
    redraw(this.#name, tournament.plan.name, () => drawName(tournament.plan.name));
    const [progress, plan] = [progressText(tournament, latest?.title), planText(tournament, view.game)];
    redraw(this.#progress, progress, () => progress);
    const projector = !this.#home && el("a", { href: `projector#${tournament.id}` }, "View for a projector");
    redraw(this.#foot, plan, () => [el("p", plan), projector]);
    const table = own?.place.table;
    if (table && !table.result) this.#clock.show(own.round, table);
    else this.#clock.show(Boolean(tournament.tablesOut) && latest, { paper: tournament.plan.paper });
    this.#drawTabs(Boolean(tournament.round), view.knockout);
    if (!answered && panel !== this.#home) return;
    panel.draw(view);
    this.#body.classList.remove("loading");
    if (this.#body.firstChild !== panel.element) fill(this.#body, panel.element);
  }

  /**
   * @param {boolean} paired
   * @param {boolean} knockout
   */
  #drawTabs(paired, knockout) {
    const tabs = [
      ...(this.#home ? [["", "You"]] : []),
      ["pairings", "Pairings"],
      ["standings", paired ? "Standings" : "Players"],
      ...(knockout ? [["bracket", "Bracket"]] : []),
    ];
    redraw(this.#tabs, tabs, () =>
      tabs.map(([tab, title]) => el("a.button", { href: `#${this.#base}${tab && `/${tab}`}` }, title)),
    );
    tabs.forEach(([tab], index) => {
      this.#tabs.children[index].ariaCurrent = tab === this.#tab ? "page" : null;
    });
  }
}
