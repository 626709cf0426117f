// One seat of a match, from taking it to the result.

/** @import { Deck } from "./joining.js" */
/** @import { Extras, MenuItem, Notice } from "./screen.js" */
/** @import { Decision, Offer, View } from "./view.js" */
import { base64, call, PAGES, randomBytes } from "../common/connect.js";
import { confirmed } from "../common/dialog.js";
import { beforePaint, el, fill } from "../common/dom.js";
import { drawLines } from "../table/story.js";
import { Chooser } from "./chooser.js";
import { drawClock, drawPresence, timeLeft } from "./clocks.js";
import { Commands } from "./commands.js";
import { fetched, openReceipts, openReplay, saveLog } from "./files.js";
import { drawJoining } from "./joining.js";
import { LiveView } from "./live-view.js";
import { CLOCKS_GO_ON } from "./rules.js";
import { drawButton, Screen, statusOf } from "./screen.js";

/**
 * @typedef {object} SeatOptions
 * @property {string} ticket
 * @property {Deck} [deck] A registered deck, as the API's JSON. The player is then not asked for one.
 * @property {boolean} [joinAtOnce] True if the page has asked the player already.
 */

const TICKET = /^seat(\d)\.([0-9a-f]{16})\.[0-9a-f]{32}\.[0-9a-f]{32}(?![0-9a-f])/;
// In milliseconds. After this long with nothing to decide, the player may have looked away.
const NUDGE_AFTER = 3000;
// About what a person takes to glance at a useful card and keep it.
const DECLINING_WAIT = [1000, 4000];
const MOST_OF_THE_CLOCK = 0.25;

/**
 * Plays a seat in an element, until `close`. It holds one stream.
 * @param {HTMLElement} element The match fills it, so its size must not come from what it holds.
 * @param {SeatOptions & Extras} options
 */
export function mountSeat(element, options) {
  const seat = new Seat(element, options);
  return { close: () => seat.close() };
}

class Seat {
  #options;
  #number;
  #live;
  #screen;
  #commands;
  #chooser;
  #prompt = el("h2.prompt", { "aria-live": "polite" });
  #clock = el("div.slot");
  #waiting = el("div.waiting", { tabindex: 0, role: "group", "aria-label": "What has just happened" });
  #scrollWaiting = beforePaint(() => this.#waiting.scrollTo(0, this.#waiting.scrollHeight));
  #after = el("div.after");
  #afterShows = "";
  /** @type {HTMLElement | undefined} */
  #joining;
  #joinsUnasked;
  /** The match that was last joined unasked. */
  #joined = "";
  #declinesUnasked = false;
  #declining = 0;
  /** The decision that is being shown, as its match and id. */
  #asked = "";
  #idleSince = performance.now();

  /**
   * @param {HTMLElement} element
   * @param {SeatOptions & Extras} options
   */
  constructor(element, options) {
    // The address at a ticket's end is the gRPC server's.
    const [ticket = "", number = "0", match = ""] = TICKET.exec(options.ticket) ?? [];
    this.#options = options;
    this.#number = Number(number);
    this.#joinsUnasked = Boolean(options.joinAtOnce);
    const viewer = {
      match,
      seat: this.#number,
      follow: options.follow,
      credentialFor: (/** @type {string} */ id) => ticket.replace(match, id),
    };
    this.#live = new LiveView(viewer, (superseded) => (superseded ? this.#leave(superseded) : this.#draw()));
    this.#commands = new Commands(this.#live, this.#number, () => this.#draw());
    const own = { menu: () => this.#menu(), onTap: (/** @type {string} */ piece) => this.#chooser.tap(piece) };
    this.#screen = new Screen(element, this.#live, options, own);
    this.#chooser = new Chooser(this.#screen.table, (...move) => this.#play(...move), this.#live.signal);
    this.#screen.dock.classList.add("seated", `seat-${number}`);
    const header = el("header", this.#prompt, this.#clock);
    fill(this.#screen.dock, header, this.#chooser.element, this.#waiting, this.#after);
    if (ticket) void this.#live.open();
    else
      this.#screen.refuse(
        "This link does not hold a whole ticket. Scan or copy it again, or ask the organiser for yours.",
      );
  }

  close() {
    clearTimeout(this.#declining);
    this.#live.close();
  }

  /**
   * A seat that was played from a browser follows its match into a rewind.
   * @param {View} view
   */
  #leave({ own, awaited }) {
    this.#joinsUnasked ||= !own?.signs && !awaited.includes(this.#number);
    this.#joining = undefined;
  }

  #draw() {
    const { view, refusal, signal } = this.#live;
    if (signal.aborted) return;
    if (refusal) {
      const again = { label: "Try again", run: () => this.#live.reconnect() };
      return this.#screen.refuse(refusal.message, [again, ...this.#receiptsItem()]);
    }
    this.#commands.catchUp();
    const decision = (view && !view.own?.signs && !this.#commands.pending && view.decision) || undefined;
    if (view) this.#drawDock(view, decision);
    this.#screen.draw(decision ? "● Your decision" : view?.over ? "Over" : "", this.#notices(view));
    if (!view || signal.aborted) return;
    if (!view.over && view.awaited.includes(this.#number)) this.#offerSeat(view);
    else this.#screen.cover();
    this.#chooser.show(view.id, decision, view.bot ? (asked) => this.#hint(asked) : undefined);
    this.#noteAsked(view, decision);
  }

  /**
   * @param {View | undefined} view
   * @returns {(Notice | false)[]}
   */
  #notices(view) {
    const { differsAt } = this.#live;
    const { refusal } = this.#commands;
    const differs = `The server's history differs from what it signed before, from entry ${differsAt}.`;
    const unwarned =
      view?.clockSeconds && !view.awaited.includes(this.#number) && !this.#joining && !view.over && !view.own?.acted;
    return [
      differsAt > 0 && {
        text: `${differs} Save your receipts, and tell the organiser.`,
        tone: "error",
        dismissable: true,
        action: this.#receiptsItem()[0],
      },
      Boolean(refusal) && !view?.over && { text: refusal, tone: "error" },
      Boolean(unwarned) && { text: CLOCKS_GO_ON, dismissable: true },
    ];
  }

  /**
   * @param {View} view
   * @param {Decision | undefined} decision
   */
  #drawDock(view, decision) {
    const words = this.#words(view, decision);
    const lead = decision ? "Your decision: " : "";
    if (this.#prompt.textContent !== lead + words) fill(this.#prompt, lead && el("span.lead", lead), el("span", words));
    // The panel of the seat that is waited for may be out of sight.
    const { deciding } = view.frame;
    const waitedFor = deciding.includes(this.#number) ? this.#number : deciding[0];
    const isOther = waitedFor && waitedFor !== this.#number && this.#live.connected;
    fill(this.#clock, isOther && drawPresence(view, waitedFor), waitedFor && drawClock(waitedFor));
    this.#screen.dock.classList.toggle("asking", Boolean(decision));
    // Between two of the player's own moves, nothing should flash.
    const sending = Boolean(this.#commands.pending) && this.#live.connected;
    this.#screen.dock.classList.toggle("sending", sending);
    this.#waiting.hidden = Boolean(decision) || sending || view.over;
    this.#after.hidden = !view.over;
    this.#screen.dock.classList.toggle("over", view.over);
    const signs =
      "This seat was taken with a key, by matchctl play, and a browser cannot sign with it." +
      " Play on from there, or ask the organiser to reseat you.";
    const lines = Screen.news(view).map((passage) => el("p.lines", drawLines([passage])));
    fill(this.#waiting, view.own?.signs ? el("p.notice.warning", signs) : lines);
    this.#scrollWaiting();
    if (view.over && this.#afterShows !== `${view.id} ${view.released}`) {
      this.#afterShows = `${view.id} ${view.released}`;
      const held =
        !view.released && el("p.aside", "The organiser holds the log back. It can be saved here once released.");
      fill(this.#after, this.#options.after, el("div.actions", this.#fileItems().map(drawButton)), held);
    }
  }

  /**
   * @param {View} view
   * @param {Decision | undefined} decision
   */
  #words(view, decision) {
    const { frame, over, out } = view;
    if (decision) return decision.prompt;
    if (this.#commands.pending)
      return this.#live.connected ? "Sending…" : "Your choice is sent when the server is back.";
    if (over && frame.winners.includes(this.#number)) return `★ ${frame.status}`;
    return !over && out.includes(this.#number) ? `You are out, and can watch. ${statusOf(view)}` : statusOf(view);
  }

  /** @param {View} view */
  #offerSeat(view) {
    const { deck } = this.#options;
    const bringsDeck = view.own?.bringsDeck;
    /** @param {Deck} [chosen] */
    const join = (chosen) => {
      // The entropy is chosen only now, after the opening has committed the server to its seed.
      this.#commands.send("Join", {
        join: { entropy: base64(randomBytes(32)), deck: bringsDeck ? (deck ?? chosen) : undefined },
      });
    };
    const asksForDeck = bringsDeck && !deck;
    if (this.#joinsUnasked && !asksForDeck && view.id === this.#live.match && view.id !== this.#joined) {
      this.#joined = view.id;
      join();
    }
    if (this.#commands.pending && !this.#joining) return;
    const read = (/** @type {object} */ list) => call(`${PAGES}/ReadDeck`, list, this.#live.callOptions);
    this.#joining ??= drawJoining(view, asksForDeck ? read : undefined, join);
    this.#screen.cover(this.#joining);
  }

  /**
   * @param {Decision} decision
   * @param {Offer} offer
   * @param {string} text
   */
  #play(decision, { choice }, text) {
    this.#commands.send("Submit", { action: { decision: decision.id, choice, ...(text && { text }) } });
  }

  /**
   * The offer that the search would take, or undefined once the player has been told why there is none.
   * @param {Decision} decision
   */
  async #hint({ id, offers }) {
    const hint = await fetched(this.#live, "GetHint", { decision: id });
    return offers.find(({ choice }) => JSON.stringify(choice) === hint?.choice);
  }

  /**
   * @param {View} view
   * @param {Decision | undefined} decision
   */
  #noteAsked(view, decision) {
    const asked = decision ? `${view.id} ${decision.id}` : "";
    if (asked === this.#asked) return;
    const waited = !this.#asked && performance.now() - this.#idleSince > NUDGE_AFTER;
    this.#asked = asked;
    this.#idleSince = performance.now();
    this.#planDecline(decision);
    const needsPlayer = decision && !(decision.onlyDeclines && this.#declinesUnasked);
    if (needsPlayer && waited && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(80);
  }

  /**
   * The wait is random, as an answer that came at once would tell the others that the seat had no choice (G4).
   * @param {Decision | null | undefined} decision
   */
  #planDecline(decision) {
    clearTimeout(this.#declining);
    if (!decision?.onlyDeclines || !this.#declinesUnasked) return;
    const [shortest, longest] = DECLINING_WAIT;
    const scale = Math.min(1, ((timeLeft(this.#live, this.#number) ?? Infinity) * MOST_OF_THE_CLOCK) / longest);
    const wait = scale * (shortest + Math.random() * (longest - shortest));
    this.#declining = setTimeout(() => this.#play(decision, decision.offers[0], ""), wait);
  }

  /** @returns {MenuItem[]} */
  #menu() {
    const view = this.#live.view;
    if (!view || view.over || view.own?.signs || view.out.includes(this.#number)) return this.#fileItems();
    const toggle = () => {
      this.#declinesUnasked = !this.#declinesUnasked;
      this.#planDecline(this.#live.view?.decision);
    };
    const label = `${this.#declinesUnasked ? "Ask me" : "Answer for me"} when I can only decline`;
    return [
      { label, run: toggle },
      ...this.#receiptsItem(),
      { label: "Resign", run: () => this.#resign(), danger: true },
    ];
  }

  #fileItems() {
    const live = this.#live;
    return [
      ...(live.view?.released ? [{ label: "Analysis", run: () => openReplay(live, true) }] : []),
      ...(live.view ? [{ label: "Replay", run: () => openReplay(live) }] : []),
      ...(live.view?.released ? [{ label: "Save the log", run: () => saveLog(live) }] : []),
      ...this.#receiptsItem(),
    ];
  }

  #receiptsItem() {
    return this.#live.receipts.length ? [{ label: "Receipts", run: () => openReceipts(this.#live) }] : [];
  }

  async #resign() {
    const match = this.#live.match;
    const sure = await confirmed("Resign this match?", "It cannot be undone.", "Resign");
    if (sure && match === this.#live.match) this.#commands.send("Resign", {});
  }
}
