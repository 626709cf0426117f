// The replay page: which entry is shown through whose eyes, and every way to change that.

/** @import { ReplayData, Server } from "./data.js" */
import { el, fill, icon, iconButton } from "../common/dom.js";
import { tabs } from "../common/tabs.js";
import { themeButton, toggleTheme } from "../common/theme.js";
import { Story } from "../table/story.js";
import { Table } from "../table/table.js";
import { addressOf, readAddress } from "./address.js";
import { AnalysisPanel } from "./analysis.js";
import { Chart } from "./chart.js";
import { drawTree, unpackViews } from "./data.js";
import { openHelp, openLink } from "./dialogs.js";
import { Dock, markAfter, markBefore } from "./dock.js";

/**
 * @typedef {object} Options
 * @property {boolean} [links] Whether the page's address is the replay's own, to name an entry and a viewpoint.
 * @property {() => void} [back] What a Back button does. The replay ends only with its page, as by a reload.
 * @property {Server} [server]
 * @property {boolean} [analysis] Whether to start with the analysis open.
 */

const SIDE = "Story, analysis and audit";

/**
 * Puts a replay in place of all that the page shows. It needs base.css, table.css and replay.css.
 * @param {ReplayData} data
 * @param {Options} [options]
 */
export function showReplay(data, options = {}) {
  document.title = data.title;
  new Replay(data, options).start(options);
}

class Replay {
  #page = el("div.replay");
  #eyes = el("select", { id: "eyes", "aria-label": "Viewpoint" });
  #speed = el("select", { id: "speed", "aria-label": "Speed of play" });
  #swap = iconButton(SIDE, icon("", "M5 7h14M5 12h14M5 17h9"), { id: "swap" });
  #autoplay = 0;
  #addressUpdate = 0;
  #data;
  #links;
  #views;
  #view;
  #entry;
  #table;
  #story;
  #dock;
  #chart;
  #analysis;
  #openPanel;

  /**
   * @param {ReplayData} data
   * @param {Options} options
   */
  constructor(data, { links = false, back, server }) {
    this.#data = data;
    this.#links = links;
    this.#views = unpackViews(data);
    this.#view = this.#views[0];
    this.#entry = this.#view.frames.length;
    const seek = (/** @type {number} */ entry) => this.#seek(entry);
    const [table, story] = [el("main", { id: "table" }), el("div", { id: "story" })];
    this.#table = new Table(table);
    this.#story = new Story(story, (entry) => addressOf(this.#view, entry));
    this.#story.draw(this.#view.passages);
    this.#dock = new Dock(this.#entry, data.fault, seek, () => this.#togglePlay());
    this.#chart = new Chart(this.#view, seek);
    this.#analysis = new AnalysisPanel(data, this.#view, server, {
      seek,
      lookAt: (entry) => {
        this.#showSide(false);
        seek(entry);
      },
      onReview: () => this.#show(this.#entry),
    });
    const audit = el("div", { id: "audit" }, drawTree(data.audit));
    const { side, open } = this.#drawSide(story, audit);
    this.#openPanel = (/** @type {HTMLElement} */ panel) => {
      this.#showSide(true);
      open(panel);
    };
    const warnings = data.warnings.map((text) => el("p.notice.warning", text));
    const notices = el("aside", { id: "warnings", "aria-label": "Warnings", hidden: !warnings.length }, warnings);
    fill(this.#page, this.#drawHead(audit, back), notices, table, this.#dock.element, side);
  }

  /** @param {Options} options */
  start({ analysis }) {
    this.#page.onclick = (event) => this.#onClick(event);
    document.addEventListener("keydown", (event) => this.#onKey(event));
    if (this.#links) window.addEventListener("hashchange", () => this.#open(location.hash));
    this.#open(this.#links ? location.hash : "");
    if (analysis) this.#openPanel(this.#analysis.element);
  }

  /**
   * @param {HTMLElement} audit
   * @param {Options["back"]} back
   */
  #drawHead(audit, back) {
    const { game, facts, badge, caveats } = this.#data;
    const options = this.#views.map(({ id, name }) => new Option(name, id));
    fill(this.#eyes, options);
    this.#eyes.disabled = options.length === 1;
    this.#eyes.onchange = () => this.#show(this.#entry, this.#views[this.#eyes.selectedIndex]);
    this.#swap.onclick = () => this.#showSide(this.#swap.ariaPressed !== "true");
    this.#showSide(false);
    const verdict = el("button", { id: "verdict", title: "Show the audit", "data-caveats": caveats }, drawTree(badge));
    verdict.onclick = () => this.#openPanel(audit);
    return el(
      "header",
      { id: "head" },
      back && iconButton("Back", icon("", "M11 5l-7 7 7 7M4 12h16"), { id: "back", onclick: back }),
      el("div", { id: "about" }, el("h1", game), el("p.aside", { id: "facts" }, facts.join(" · "))),
      this.#eyes,
      verdict,
      this.#swap,
      iconButton("Help", "?", { id: "help", onclick: () => openHelp(this.#data) }),
    );
  }

  /**
   * Where there is room for only one of them, the side takes the table's place.
   * @param {boolean} shown
   */
  #showSide(shown) {
    this.#swap.ariaPressed = String(shown);
    this.#page.classList.toggle("side-shown", shown);
  }

  /**
   * @param {HTMLElement} story
   * @param {HTMLElement} audit
   */
  #drawSide(story, audit) {
    const analysis = this.#analysis.element;
    const keysOnly = el("input", { id: "keys-only", type: "checkbox" });
    const filter = el("label.check", { id: "filter" }, keysOnly, "Key moments");
    keysOnly.onchange = () => {
      story.classList.toggle("keys-only", keysOnly.checked);
      this.#story.follow(this.#entry);
    };
    /** @type {[string, HTMLElement][]} */
    const panels = [
      ["Story", story],
      ["Analysis", analysis],
      ["Audit", audit],
    ];
    const { row, open } = tabs(panels, (panel) => {
      filter.hidden = panel !== story;
      this.#chart.element.hidden = panel === analysis;
      if (panel === analysis) this.#analysis.onOpen();
      this.#show(this.#entry);
    });
    const speeds = [0.5, 1, 2, 4, 10].map((speed) => new Option(`Speed ${speed}×`, String(speed), false, speed === 1));
    fill(this.#speed, speeds);
    const share = this.#links && el("button", { id: "share", onclick: () => this.#openLink() }, "Link");
    const side = el(
      "aside",
      { id: "side", "aria-label": SIDE },
      el("div", { id: "extras" }, this.#speed, share, themeButton()),
      el("div.panel", { id: "notes" }, el("div", { id: "tabs" }, row, filter), story, analysis, audit),
      this.#chart.element,
    );
    return { side, open };
  }

  /** @param {string} hash */
  #open(hash) {
    this.#stop();
    clearTimeout(this.#addressUpdate);
    const asked = readAddress(hash, this.#views, { view: this.#view, entry: this.#entry });
    if (asked instanceof HTMLElement) return fill(document.body, asked);
    if (!this.#page.isConnected) fill(document.body, this.#page);
    this.#show(asked.entry, asked.view);
  }

  /** @param {number} wanted */
  #show(wanted, view = this.#view) {
    const entry = Math.min(view.frames.length, Math.max(1, Math.round(wanted)));
    const otherEyes = view !== this.#view;
    [this.#view, this.#entry] = [view, entry];
    if (otherEyes) this.#story.draw(view.passages);
    this.#eyes.value = view.id;
    this.#table.draw(view.frames[entry - 1], { viewer: view.seat, previous: view.frames[entry - 2] });
    this.#dock.follow(view, entry, this.#analysis.mistakes);
    this.#chart.follow(view, entry);
    this.#story.follow(entry);
    this.#analysis.follow(view, entry);
    // Browsers refuse a page that changes its address many times a second.
    clearTimeout(this.#addressUpdate);
    const asked = location.hash;
    const record = () => location.hash === asked && history.replaceState(null, "", addressOf(view, entry));
    if (this.#links) this.#addressUpdate = setTimeout(record, 150);
  }

  /** @param {number} entry */
  #seek(entry) {
    this.#stop();
    this.#show(entry);
  }

  #stop() {
    clearTimeout(this.#autoplay);
    this.#autoplay = 0;
    this.#dock.showPlaying(false);
  }

  #playOn() {
    const { frames } = this.#view;
    this.#show(this.#entry < frames.length ? this.#entry + 1 : 1);
    if (this.#entry === frames.length) return this.#stop();
    this.#dock.showPlaying(true);
    // An entry with more to read stays longer.
    const letters = frames[this.#entry - 1].lines.reduce((sum, { text }) => sum + text.length, 0);
    this.#autoplay = setTimeout(() => this.#playOn(), Math.min(3000, 500 + 12 * letters) / Number(this.#speed.value));
  }

  #togglePlay() {
    if (this.#autoplay) this.#stop();
    else this.#playOn();
  }

  #openLink() {
    this.#stop();
    openLink(new URL(addressOf(this.#view, this.#entry), location.href).href, this.#data, this.#entry);
  }

  /** @param {MouseEvent} event */
  #onClick(event) {
    const target = /** @type {Element} */ (event.target);
    const link = target.closest("a");
    if (link && !(this.#links && (event.ctrlKey || event.metaKey || event.shiftKey))) {
      // Followed here, so that the browser's Back button leaves the page and does not retrace every click.
      event.preventDefault();
      this.#open(link.hash);
    }
    // After a click with the mouse, Space should play, and not press that button again.
    if (event.detail) target.closest("button")?.blur();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const [view, entry, views] = [this.#view, this.#entry, this.#views];
    /** @type {Record<string, (() => unknown) | undefined>} */
    const keys = {
      ArrowLeft: () => this.#seek(entry - 1),
      ArrowRight: () => this.#seek(entry + 1),
      ArrowUp: () => this.#seek(markBefore(view.turns, entry)),
      ArrowDown: () => this.#seek(markAfter(view.turns, entry, view)),
      "[": () => this.#seek(markBefore(view.keyMoments, entry)),
      "]": () => this.#seek(markAfter(view.keyMoments, entry, view)),
      m: () => {
        const { mistakes } = this.#analysis;
        this.#seek((mistakes.find((one) => one.entry > entry) ?? mistakes[0])?.entry ?? entry);
      },
      a: () => this.#openPanel(this.#analysis.element),
      Home: () => this.#seek(1),
      End: () => this.#seek(view.frames.length),
      " ": () => this.#togglePlay(),
      g: () => this.#dock.field.focus(),
      v: () => this.#show(entry, views[(views.indexOf(view) + 1) % views.length]),
      l: () => this.#links && this.#openLink(),
      t: toggleTheme,
      "?": () => openHelp(this.#data),
    };
    const act = keys[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!act || !this.#page.isConnected || isTaken(event)) return;
    event.preventDefault();
    act();
  }
}

/**
 * Whether a key is the browser's, or that of the control which has the focus.
 * @param {KeyboardEvent} event
 */
function isTaken({ key, target, ctrlKey, altKey, metaKey }) {
  const within = (/** @type {string} */ controls) => /** @type {Element} */ (target).closest(controls) !== null;
  // Many keyboards need AltGr or Option for a bracket.
  if (metaKey || ((ctrlKey || altKey) && !"[]".includes(key))) return true;
  if (key === " ") return within("dialog, button, select, summary, #entry, #keys-only");
  return within(key === "ArrowUp" || key === "ArrowDown" ? "dialog, select, #entry" : "dialog, #entry");
}
