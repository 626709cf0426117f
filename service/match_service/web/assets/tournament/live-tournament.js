// Keeps a page's view of a tournament up to date. It is the page's one stream, and can carry a match's too.

/** @import { CallError, Following } from "../common/connect.js" */
/** @import { Entry, Own, View, Wanted } from "./messages.js" */
import { Follower } from "../common/connect.js";
import { changed } from "../play/changes.js";

export const HALL = "match_api.pages.v1.HallService";
export const TOURNAMENTS = "match_api.v1.TournamentService";

/**
 * @typedef {object} Keeper What keeps a player's entries.
 * @property {() => number} after The entry after which they are wanted.
 * @property {(entries: Entry[], first: boolean) => boolean} keep False if it needs them from another entry.
 * @property {() => void} startOver For a server that has fewer entries than it had.
 */

/**
 * @typedef {object} Options
 * @property {string} [tournament] With a link it may be left out.
 * @property {string} [credential]
 * @property {Keeper} [keeper]
 * @property {boolean} [whileHidden] True to keep the stream in a hidden tab, until another tab has the same credential.
 */

export class LiveTournament {
  /** @type {View | undefined} */
  view;
  /** @type {Own | undefined} */
  own;
  connected = true;
  /** False from a change of what is wanted until the view has it. */
  answered = false;
  /**
   * Why the server will not show the tournament.
   * @type {CallError | undefined}
   */
  refusal;
  /** @type {Wanted | undefined} */
  #wanted;
  /** @type {Following | undefined} */
  #carried;
  /** @type {{ view?: View, own?: Own, table?: boolean }} */
  #sent = {};
  #closed = new AbortController();
  #opening = false;
  #resting = false;
  #triedAgain = false;
  /** Whether the present connection has had a message. */
  #heard = false;
  #clockOffset = 0;
  #follower;
  #options;
  #onChange;

  /**
   * It connects at the first `want`.
   * @param {Options} options
   * @param {() => void} onChange
   */
  constructor(options, onChange) {
    const { credential, whileHidden } = options;
    this.#options = options;
    this.#onChange = onChange;
    this.#follower = new Follower({
      method: `${HALL}/WatchHall`,
      credential,
      request: () => this.#request(),
      onConnection: (connected) => {
        this.connected = connected;
        this.#carried?.onConnection?.(connected);
        onChange();
      },
      onMessage: (message, first) => this.#take(message, first),
      onRefused: (error) => this.#refused(error),
    });
    // A browser has six connections to a server for all its tabs, so a hidden one gives its own up.
    const tabs = new BroadcastChannel("matchctl-hall");
    const rest = () => {
      this.#resting = true;
      this.#follower.close();
    };
    tabs.onmessage = ({ data }) => document.hidden && data === credential && rest();
    this.signal.addEventListener("abort", () => tabs.close());
    const noteVisibility = () => {
      if (document.hidden) return whileHidden || rest();
      tabs.postMessage(whileHidden && credential);
      if (this.#resting) this.reconnect();
    };
    tabs.postMessage(whileHidden && credential);
    document.addEventListener("visibilitychange", noteVisibility, { signal: this.signal });
  }

  get signal() {
    return this.#closed.signal;
  }

  /** What any call about the tournament needs. */
  get callOptions() {
    return { credential: this.#options.credential, signal: this.signal };
  }

  /** The server's time. A phone's own clock may be wrong by minutes. */
  now = () => performance.now() + this.#clockOffset;

  /** @param {Wanted} [wanted] In place of all that was wanted before. Without it, the view stays as it is. */
  want(wanted) {
    if (this.view && JSON.stringify(wanted) === JSON.stringify(this.#wanted)) return;
    this.#wanted = wanted;
    this.answered = false;
    this.reconnect();
  }

  /**
   * Stands in for a match's own Follower: give it to `mountSeat` or `mountSpectator` as `follow`.
   * @param {Following} following
   */
  carry = (following) => ({
    open: () => {
      this.#carried = following;
      this.reconnect();
    },
    close: () => {
      if (this.#carried !== following) return;
      this.#carried = undefined;
      if (!this.#resting) this.reconnect();
    },
  });

  /** Several changes that are made together cost one connection. */
  reconnect() {
    if (this.signal.aborted) return;
    this.refusal = undefined;
    this.#resting = false;
    this.#follower.close();
    if (this.#opening) return;
    this.#opening = true;
    queueMicrotask(() => {
      this.#opening = false;
      if (!this.signal.aborted) this.#follower.open();
    });
  }

  close() {
    this.#closed.abort();
    this.#follower.close();
  }

  #request() {
    const { tournament, credential, keeper } = this.#options;
    const ticket = this.#carried?.credential === credential ? undefined : this.#carried?.credential;
    this.#heard = false;
    return { tournament, wanted: this.#wanted, after: keeper?.after(), table: this.#carried?.request(), ticket };
  }

  /**
   * @param {{ view?: string, own?: string, entries?: Entry[], table?: object, time: string }} message
   * @param {boolean} first
   */
  #take({ view, own, entries = [], table, time }, first) {
    const sent = first ? {} : this.#sent;
    this.#sent = sent;
    this.#heard = true;
    this.#triedAgain = false;
    // A message can only come late, so the one that puts the server furthest ahead is the truest.
    this.#clockOffset = Math.max(first ? -Infinity : this.#clockOffset, Date.parse(time) - performance.now());
    if (this.#options.keeper?.keep(entries, first) === false) return this.reconnect();
    if (own) this.own = sent.own = changed(sent.own, JSON.parse(own));
    if (view) this.view = sent.view = changed(sent.view, JSON.parse(view));
    this.answered ||= Boolean(view);
    if (table) {
      const isFirst = !sent.table;
      sent.table = true;
      this.#carried?.onMessage(table, isFirst);
    }
    if (view || own || entries.length) this.#onChange();
  }

  /** @param {CallError} error */
  #refused(error) {
    const carried = this.#carried;
    // A link is answered before its match is tried. Otherwise it may be either, and the next connection tells.
    if (carried && (this.#heard || !this.#options.keeper)) {
      this.#carried = undefined;
      this.reconnect();
      return carried.onRefused(error);
    }
    if (["NO_SUCH_ENTRY", "DAMAGED"].includes(error.reason) && !this.#triedAgain) {
      // The store has gone back. The next stream is told what it still has.
      this.#triedAgain = true;
      this.#options.keeper?.startOver();
      return this.reconnect();
    }
    this.refusal = error;
    this.#onChange();
  }
}
