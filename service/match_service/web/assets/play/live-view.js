// Keeps one viewer's view of a match up to date, through outages and rewinds, and keeps a seat's receipts.

/** @import { CallError, Following } from "../common/connect.js" */
/** @import { View } from "./view.js" */
import { Follower, PAGES } from "../common/connect.js";
import { changed } from "./changes.js";
import { Receipts } from "./receipts.js";

/** @typedef {(following: Following) => Pick<Follower, "open" | "close">} Follow */

/**
 * @typedef {object} Viewer
 * @property {string} match
 * @property {number} seat 0 for a spectator.
 * @property {(match: string) => string} credentialFor
 * @property {Follow} [follow] For a page that has a stream of its own, to carry the match on it.
 */

export class LiveView {
  /** @type {View | undefined} */
  view;
  connected = true;
  /**
   * Why the server will not show the match.
   * @type {CallError | undefined}
   */
  refusal;
  /**
   * Of each match that was followed, the present one last.
   * @type {Receipts[]}
   */
  receipts = [];
  /** The first entry for which the server once signed something else, or 0. */
  differsAt = 0;
  /** @type {ReturnType<Follow> | undefined} */
  #follower;
  #closed = new AbortController();
  #viewer;
  #onChange;
  #clockOffset = 0;

  /**
   * @param {Viewer} viewer
   * @param {(superseded?: View) => void} onChange It is given the last view of a match that was rewound.
   */
  constructor(viewer, onChange) {
    this.#viewer = viewer;
    this.#onChange = onChange;
    this.match = viewer.match;
    // A browser has few connections to one server, so a hidden tab gives its own up unless it may be asked to move.
    const rest = () => {
      if (viewer.seat && !this.view?.over) return;
      if (document.hidden) this.#follower?.close();
      else this.reconnect();
    };
    document.addEventListener("visibilitychange", rest, { signal: this.signal });
  }

  /** Aborted once the page has left the match. */
  get signal() {
    return this.#closed.signal;
  }

  /** What any call about the present match needs. */
  get callOptions() {
    return { credential: this.#viewer.credentialFor(this.match), signal: this.signal };
  }

  /** The server's time. A phone's own clock may be wrong by minutes. */
  get now() {
    return performance.now() + this.#clockOffset;
  }

  /** Starts to follow `match`. */
  async open() {
    const receipts = this.#viewer.seat ? new Receipts(this.match, this.#viewer.seat) : undefined;
    if (receipts) this.receipts.push(receipts);
    await receipts?.load();
    if (this.signal.aborted) return;
    /** @type {View | undefined} */
    let sent;
    let triedAgain = false;
    const startOver = () => {
      receipts?.told.splice(0);
      this.reconnect();
    };
    const { follow = (following) => new Follower(following) } = this.#viewer;
    this.#follower = follow({
      method: `${PAGES}/WatchTable`,
      credential: this.callOptions.credential,
      // The last update is asked for again. Its hash covers all before it, so it shows whether the history holds.
      request: () => ({ matchId: this.match, after: Math.max(0, (receipts?.told.length ?? 0) - 1) }),
      onConnection: (connected) => {
        this.connected = connected;
        this.#onChange();
      },
      onMessage: ({ news, changes, time }, first) => {
        const updates = news?.updates ?? [];
        if (first && receipts?.told.length && updates[0]?.hash !== receipts.told.at(-1)) return startOver();
        receipts?.keepUpdates(updates);
        // A message can only come late, so the one that puts the server furthest ahead is the truest.
        this.#clockOffset = Math.max(first ? -Infinity : this.#clockOffset, Date.parse(time) - performance.now());
        if (first) sent = undefined;
        if (!changes) return;
        if (!sent) this.differsAt = receipts?.firstDiffering() ?? 0;
        triedAgain = false;
        sent = /** @type {View} */ (changed(sent, JSON.parse(changes)));
        this.#take(sent);
      },
      onRefused: (error) => {
        // The store has gone back. The next stream is told what it still has.
        if (["NO_SUCH_ENTRY", "DAMAGED"].includes(error.reason) && !triedAgain) {
          triedAgain = true;
          return startOver();
        }
        this.refusal = error;
        this.#onChange();
      },
    });
    this.#follower.open();
  }

  reconnect() {
    this.refusal = undefined;
    if (!this.signal.aborted) this.#follower?.open();
  }

  close() {
    this.#closed.abort();
    this.#follower?.close();
  }

  /** @param {View} view */
  #take(view) {
    if (!view.supersededBy) {
      this.view = view;
      return this.#onChange();
    }
    this.#follower?.close();
    this.#follower = undefined;
    this.match = view.supersededBy;
    this.#onChange(view);
    void this.open();
  }
}
