// A tournament's screen: the calls for a judge, the next step, and the view that the address names.

/** @import { JudgeCall } from "../tournament/messages.js" */
/** @import { Panel } from "../tournament/panels.js" */
import { el, fill } from "../common/dom.js";
import { drawName, isolated } from "../common/names.js";
import { RoundClock } from "../tournament/clock.js";
import { bracketPanel, standingsPanel } from "../tournament/panels.js";
import { redraw, redrawEach } from "../tournament/redraw.js";
import { drawSentence, planText } from "../tournament/words.js";
import { Desk } from "./desk.js";
import { actButton, WAITING } from "./forms.js";
import { drawBar } from "./home.js";
import { morePanel } from "./more.js";
import { drawNextStep } from "./next-step.js";
import { playerPanel } from "./player.js";
import { playersPanel } from "./players.js";
import { showSheet } from "./printing.js";
import { signOutIfRevoked } from "./session.js";
import { tablesPanel } from "./tables.js";
import { showMatch } from "./watching.js";

/** @type {Record<string, string>} */
const TABS = { players: "Players", tables: "Tables", standings: "Standings", bracket: "Bracket", more: "More" };

const TITLE = /** @type {HTMLElement} */ (document.querySelector("title"));

export class TournamentScreen {
  #title = el("span");
  #trouble = el("p.notice.error", { role: "alert" });
  #calls = el("div.judge-calls", { role: "alert" });
  #alerts = el("div.alerts", this.#trouble, this.#calls);
  #next = el("section.panel.stack.next-step", { "aria-label": "The next step" });
  #facts = el("p.aside.facts");
  #tabs = el("nav.tabs", { "aria-label": "The tournament" });
  #holder = el("div");
  #main = el("main.desk", el("div.side.stack", this.#next, this.#facts), el("div.stack", this.#tabs, this.#holder));
  #top = el("div.top");
  #left = new AbortController();
  /** @type {Record<string, string | undefined>} */
  #address = {};
  /** @type {Panel | undefined} */
  #panel;
  #tab = "";
  #root;
  #desk;
  #clock;
  #bar;

  /**
   * @param {HTMLElement} root
   * @param {string} id
   * @param {AbortSignal} signal The tournament is left.
   */
  constructor(root, id, signal) {
    this.id = id;
    this.#root = root;
    this.#desk = new Desk(id, signal);
    this.#clock = new RoundClock(this.#desk.live.now, signal);
    this.#bar = drawBar(this.#title, { back: true, aside: this.#clock.element });
    // A match that is being watched sets a title too, which must not hide a call.
    const titles = new MutationObserver(() => this.#retitle());
    titles.observe(TITLE, { childList: true });
    signal.addEventListener("abort", () => {
      titles.disconnect();
      this.#left.abort();
    });
    this.#desk.follow(() => this.#draw(), signal);
  }

  /** @param {Record<string, string | undefined>} address */
  show(address) {
    const desk = this.#desk;
    this.#left.abort();
    this.#left = new AbortController();
    this.#address = address;
    this.#panel = undefined;
    if (address.watch || address.print || !desk.live.view) desk.live.want({});
    if (address.watch) showMatch(this.#root, desk, address.watch, this.#alerts, this.#left.signal);
    else if (address.print) showSheet(this.#root, desk, address, this.#alerts, this.#left.signal);
    else if (!this.#main.isConnected) {
      fill(this.#top, this.#bar, this.#alerts);
      fill(this.#root, this.#top, this.#main);
    }
    this.#draw();
  }

  #open() {
    const [desk, address] = [this.#desk, this.#address];
    const usual = desk.view.tournament.round ? (desk.closed ? "standings" : "tables") : "players";
    this.#tab = address.tab && Object.hasOwn(TABS, address.tab) ? address.tab : usual;
    const links = {
      playerHref: (/** @type {number} */ player) => desk.href({ tab: this.#tab, player }),
      matchHref: (/** @type {string} */ watch) => desk.href({ watch }),
    };
    const want = () => this.#panel && desk.live.want(this.#panel.wanted());
    /** @type {Record<string, () => Panel>} */
    const panels = {
      players: () => playersPanel(desk, links),
      tables: () => tablesPanel(desk, links, Math.abs(Number.parseInt(address.round ?? "", 10)) % 1000 || 0),
      standings: () => standingsPanel(links, want),
      bracket: () => bracketPanel(links),
      more: () => morePanel(desk),
    };
    const player = Math.abs(Number.parseInt(address.player ?? "", 10)) % 10_000;
    this.#panel = player ? playerPanel(desk, links, player) : panels[this.#tab]();
    fill(this.#holder, el("p.aside", "Loading…"));
    want();
    return this.#panel;
  }

  #draw() {
    const desk = this.#desk;
    const { view, refusal, connected } = desk.live;
    signOutIfRevoked(refusal);
    const trouble = refusal?.message ?? (connected ? "" : WAITING);
    redraw(this.#trouble, trouble, () => trouble && drawSentence(trouble));
    this.#main.hidden = !view;
    if (!view || desk.live.signal.aborted) return;
    const { tournament, calls, latest } = view;
    redrawEach(this.#calls, calls, (call) => this.#drawCall(call));
    this.#retitle();
    if (this.#address.watch || this.#address.print) return;

    redraw(this.#title, desk.plan.name, () => drawName(desk.plan.name));
    this.#clock.show(tournament.tablesOut && latest, { paper: desk.plan.paper });
    drawNextStep(this.#next, desk);
    this.#facts.textContent = planText(tournament, view.game);
    const panel = this.#panel ?? this.#open();
    const tabs = Object.keys(TABS).filter((tab) => tab !== "bracket" || view.knockout);
    redrawEach(this.#tabs, tabs, (tab) => el("a.button", { href: desk.href({ tab }) }, TABS[tab]));
    tabs.forEach((tab, index) => {
      this.#tabs.children[index].ariaCurrent = tab === this.#tab ? "page" : null;
    });
    if (!desk.live.answered) return;
    if (panel.element.parentNode !== this.#holder) fill(this.#holder, panel.element);
    panel.draw(view);
  }

  #retitle() {
    if (!this.#desk.live.view) return;
    const { length } = this.#desk.view.calls;
    const title = `${length ? `(${length}) Judge called · ` : ""}${isolated(this.#desk.plan.name)} · Console`;
    // The document's own copy has its spaces collapsed, so it cannot be compared.
    if (TITLE.textContent !== title) TITLE.textContent = title;
  }

  /** @param {JudgeCall} call */
  #drawCall({ entry, time, player, table }) {
    const at = new Date(time).toLocaleTimeString(undefined, { hour: "2-digit", minute: "2-digit" });
    return el(
      "div.judge-call",
      el("p", el("strong", table ? `Table ${table}` : "No table"), " · ", drawName(player.name), ` called at ${at}`),
      actButton("Answer", async (sender) => {
        await this.#desk.record(sender, { callAnswered: { entry } });
        return `${isolated(player.name)} waits for you${table ? ` at table ${table}` : ""}.`;
      }),
    );
  }
}
