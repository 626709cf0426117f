// What a seat's page and a spectator's share: the table, the story, the clocks, the notices and the menu.

/** @import { Children } from "../common/dom.js" */
/** @import { Follow, LiveView } from "./live-view.js" */
/** @import { View } from "./view.js" */
import { openDialog } from "../common/dialog.js";
import { crossIcon, el, fill, icon, iconButton } from "../common/dom.js";
import { isolated, nameOf } from "../common/names.js";
import { toggleTheme } from "../common/theme.js";
import { drawDice } from "../table/dice.js";
import { drawLines, Story } from "../table/story.js";
import { Table } from "../table/table.js";
import { drawClock, drawPresence, tick } from "./clocks.js";
import { Earlier } from "./earlier.js";
import { openRules } from "./rules.js";

/** @typedef {{ label: string, run: () => unknown, danger?: boolean }} MenuItem */

/**
 * @typedef {object} Extras What a page that embeds a match adds to it. The elements stay the page's own to fill.
 * @property {MenuItem[]} [menu]
 * @property {HTMLElement} [header] Something small that is always in sight, such as a round's clock.
 * @property {HTMLElement} [banner] Shown above the table.
 * @property {HTMLElement} [after] Shown with the result.
 * @property {Follow} [follow] Carries the match on the page's own stream.
 * @property {(view: View) => void} [onOver] Called once, when the match or a rewind of it has ended.
 */

/** @typedef {{ text: string, tone?: "warning" | "error", dismissable?: boolean, action?: MenuItem }} Notice */

const TICK_MS = 200;
// More have no room, and are left to the story.
const MOST_DICE = 2;

/** @param {MenuItem} item */
export const drawButton = ({ label, run, danger }) => el(danger ? "button.danger" : "button", { onclick: run }, label);

/** @param {View} view */
export function statusOf({ frame: { deciding, players, status }, pause }) {
  const names = deciding.map((seat) => isolated(nameOf(players, seat)));
  return names.length && !pause ? `Waiting for ${new Intl.ListFormat("en-GB").format(names)}` : status;
}

export class Screen {
  /** The panel under or beside the table. */
  dock = el("section.dock.panel", { "aria-label": "The match now" });
  #title = el("h1");
  #latest = el("button.latest.quiet", { "aria-expanded": "false", onclick: () => this.#toggleStory() });
  #dice = el("div.rolled");
  #spoken = el("p.spoken", { role: "status" });
  #notices = el("div.notices", { role: "status" });
  #cover = el("section.cover");
  #storyPanel = el("section.panel", { "aria-label": "The story" });
  #story = new Story(this.#storyPanel);
  #layout;
  #live;
  #extras;
  /** @type {Set<string>} */
  #dismissed = new Set();
  #shownNotices = "";
  /** @type {View | undefined} */
  #shown;
  #earlier;
  #ended = "";

  /**
   * @param {HTMLElement} element The match fills it, so its size must not come from what it holds.
   * @param {LiveView} live
   * @param {Extras} extras
   * @param {{ menu: () => MenuItem[], onTap?: (piece: string) => void }} own
   */
  constructor(element, live, extras, { menu, onTap }) {
    this.#live = live;
    this.#extras = extras;
    this.#earlier = new Earlier(live.signal);
    const felt = el("div");
    this.table = new Table(felt, onTap);
    const header = el(
      "header.bar",
      this.#title,
      this.#dice,
      extras.header,
      iconButton("Rules and help", "?", { onclick: () => openRules(live) }),
      iconButton("Menu", icon("", "M4 6h16M4 12h16M4 18h16"), { onclick: () => this.#openMenu(menu()) }),
    );
    const above = el("div.above", extras.banner, this.#notices);
    const parts = [header, this.#latest, this.#spoken, above, felt, this.#storyPanel, this.dock, this.#cover];
    this.#layout = el("div.layout", parts);
    const match = el("div.match", this.#layout);
    fill(element, match);
    this.cover(el("p.aside", "Connecting…"));

    const ticking = setInterval(() => tick(document.body, live), TICK_MS);
    const title = document.title;
    live.signal.addEventListener("abort", () => {
      clearInterval(ticking);
      match.remove();
      document.title = title;
    });
    document.addEventListener("keydown", (event) => event.key === "?" && isFree(event) && openRules(live), {
      signal: live.signal,
    });
  }

  /**
   * Shows something in place of the table, or with nothing the table again.
   * @param {Children[]} contents
   */
  cover(...contents) {
    this.#layout.classList.toggle("covered", contents.length > 0);
    if (contents.length !== 1 || this.#cover.firstChild !== contents[0]) fill(this.#cover, ...contents);
  }

  /**
   * @param {string} sentence
   * @param {MenuItem[]} [ways]
   */
  refuse(sentence, ways = []) {
    const panel = el("div.panel.stack", el("h2", "The match cannot be shown"), el("p", { role: "alert" }, sentence));
    panel.append(el("div.actions", ways.map(drawButton)));
    fill(this.#notices);
    this.#shownNotices = "";
    this.cover(panel);
  }

  /**
   * Draws all but the dock and the cover.
   * @param {string} state A few words for the tab's title.
   * @param {(Notice | false)[]} [notices] Beside those that every viewer is given.
   */
  draw(state, notices = []) {
    const { view, connected } = this.#live;
    this.#drawNotices([
      !connected && { text: "The server does not answer. Reconnecting…", tone: "error" },
      ...notices,
      view?.pause ? { text: `Paused. ${view.pause.text}`, tone: "warning" } : false,
      view?.notice ? { text: view.notice.text, tone: "warning", dismissable: true } : false,
      view?.whatIf ? { text: "This is a what-if fork, and counts in no results.", dismissable: true } : false,
    ]);
    if (!view) return;
    const { players } = view.frame;
    document.title = [state, view.game, players.map(isolated).join(" v ")].filter(Boolean).join(" · ");
    players.forEach((_, index) => {
      const presence = connected && index + 1 !== view.own?.seat && drawPresence(view, index + 1);
      fill(this.table.slot(index + 1), presence, drawClock(index + 1));
    });
    if (view.frame !== this.#shown?.frame) this.#drawEntry(view);
    tick(document.body, this.#live);
    if (view.over && this.#ended !== view.id) {
      this.#ended = view.id;
      this.#extras.onOver?.(view);
    }
  }

  /**
   * The passages that the viewer has not yet answered, or for one who only watches the last few.
   * @param {View} view
   */
  static news({ story, own, out }) {
    const since = own && !out.includes(own.seat) && own.acted;
    return since ? story.filter(({ last }) => last >= since) : story.slice(-3);
  }

  /** @param {View} view */
  #drawEntry(view) {
    const { own, frame, story, rolled } = view;
    const shown = this.#shown?.id === view.id ? this.#shown : undefined;
    this.#shown = view;
    fill(this.#title, view.game);
    this.table.draw(frame, { viewer: own?.seat, previous: this.#earlier.frameFor(view) });

    const news = Screen.news(view);
    this.#story.draw(story);
    this.#story.follow(view.entry);
    if (own?.acted && news.length) {
      for (const item of [...this.#storyPanel.querySelectorAll("li")].slice(-news.length))
        item.classList.add("current");
    }
    const told = news.filter(({ weight }) => weight !== "heading");
    const key = own?.acted ? told.findLast(({ weight }) => weight === "key") : undefined;
    const latest = view.decision && key ? [key] : told.filter(({ last }) => last === told.at(-1)?.last);
    const fresh = rolled && (own?.acted || rolled.entry === view.entry) && rolled.rolls.length <= MOST_DICE;
    fill(this.#dice, fresh && drawDice(rolled.rolls, frame.players));
    fill(
      this.#latest,
      el("span.lines", el("span.spoken", "The story: "), drawLines(latest.length ? latest : story.slice(-1))),
    );
    if (shown)
      fill(
        this.#spoken,
        story.filter(({ last }) => last > shown.entry).map(({ text }) => `${text} `),
      );
  }

  /** @param {(Notice | false)[]} notices */
  #drawNotices(notices) {
    // The same words about a later entry are news again.
    const keyOf = (/** @type {Notice} */ { text }) =>
      `${text === this.#live.view?.notice?.text && this.#live.view.notice.entry} ${text}`;
    const shown = notices.filter((notice) => notice !== false).filter((notice) => !this.#dismissed.has(keyOf(notice)));
    // A screen reader would say them again.
    const keys = shown.map(keyOf).join("\n");
    if (keys === this.#shownNotices) return;
    this.#shownNotices = keys;
    const drawn = shown.map((notice) => {
      const dismiss = () => {
        this.#dismissed.add(keyOf(notice));
        this.#drawNotices(shown);
      };
      const cross = notice.dismissable && iconButton("Dismiss", crossIcon(), { onclick: dismiss });
      return el(
        `div.notice.${notice.tone ?? ""}`,
        el("p", notice.text),
        notice.action && drawButton(notice.action),
        cross,
      );
    });
    fill(this.#notices, drawn);
  }

  #toggleStory() {
    this.#latest.setAttribute("aria-expanded", String(this.#layout.classList.toggle("story-open")));
  }

  /** @param {MenuItem[]} own */
  #openMenu(own) {
    const items = [
      ...(this.#extras.menu ?? []),
      { label: "Rules and cards", run: () => openRules(this.#live) },
      { label: "Light or dark", run: toggleTheme },
      ...own,
    ];
    /** @param {MenuItem} item */
    const closing = (item) => () => {
      dialog.close();
      item.run();
    };
    const buttons = items.map((item) => drawButton({ ...item, run: closing(item) }));
    const dialog = openDialog(this.#live.view?.game ?? "Menu", buttons, el("p.aside", `Match ${this.#live.match}`));
  }
}

/**
 * Whether a key is the match's to act on, and not a field's, a dialog's or the browser's.
 * @param {KeyboardEvent} event
 */
export const isFree = ({ target, ctrlKey, metaKey, altKey }) =>
  !(ctrlKey || metaKey || altKey || document.querySelector("dialog[open]")) &&
  !(target instanceof Element && target.closest("input, textarea, select"));
