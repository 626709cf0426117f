// Sends a seat's join, action or resignation exactly once, whatever the network does.

/** @import { LiveView } from "./live-view.js" */
import { CallError, callUntilAnswered, MATCHES, newCommandId } from "../common/connect.js";

/** @typedef {{ method: string, match: string, request: { commandId: string, action?: { decision: number } } }} Command */

// In milliseconds. If a recorded command has not come back on the stream by then, the stream is dead.
const LONGEST_ECHO = 3000;
// The match moved on while the command was on its way, which is no mistake of the player's.
/** @type {Record<string, string>} */
const LAPSED = {
  STALE_DECISION: "That choice was not played, as the decision had closed.",
  TOO_LATE: "That choice was not played, as it came after your time had run out.",
  MATCH_PAUSED: "That choice was not played, as the match was paused. Make it again when play resumes.",
  MATCH_OVER: "",
  ALREADY_JOINED: "",
};

export class Commands {
  /**
   * The one that is on its way, until the view shows its outcome.
   * @type {Command | undefined}
   */
  pending;
  /** Why the last one was refused. */
  refusal = "";
  /** @type {Command | undefined} */
  #last;
  #entry = 0;
  #live;
  #seat;
  #onChange;

  /**
   * @param {LiveView} live
   * @param {number} seat
   * @param {() => void} onChange
   */
  constructor(live, seat, onChange) {
    this.#live = live;
    this.#seat = seat;
    this.#onChange = onChange;
  }

  /**
   * Does nothing while another is pending, though a resignation need not wait for a move.
   * @param {"Join" | "Submit" | "Resign"} method
   * @param {object} request
   */
  send(method, request) {
    const match = this.#live.view?.id;
    const waits = this.pending && !(method === "Resign" && this.pending.method === "Submit");
    if (waits || match !== this.#live.match) return;
    void this.#deliver({ method, match, request: { ...request, commandId: newCommandId() } });
  }

  /** Called with each view. Ends the wait for a command that it shows, and takes up one from before a reload. */
  catchUp() {
    const view = this.#live.view;
    if (!view) return;
    const { pending } = this;
    // The stream may show an action long before a lost answer is noticed, and the next clock is running.
    const answered = (view.own?.acted ?? 0) > (pending?.request.action?.decision ?? Infinity);
    if (pending && (pending.match !== view.id || answered || (this.#entry && view.entry >= this.#entry))) {
      this.pending = undefined;
    }
    if (this.#last) return;
    const kept = this.#kept(view.id);
    if (kept && view.id === this.#live.match) void this.#deliver(kept);
  }

  /** @param {Command} command */
  async #deliver(command) {
    const live = this.#live;
    const receipts = live.receipts.at(-1);
    this.pending = this.#last = command;
    this.refusal = "";
    this.#entry = 0;
    this.#keep(command.match, command);
    queueMicrotask(this.#onChange);
    try {
      const { entry } = await callUntilAnswered(`${MATCHES}/${command.method}`, command.request, live.callOptions);
      if (this.pending === command) this.#entry = entry;
      setTimeout(() => this.pending === command && live.reconnect(), LONGEST_ECHO);
    } catch (error) {
      if (live.signal.aborted) return;
      if (!(error instanceof CallError)) throw error;
      if (error.signed)
        receipts?.keepRefusal({ sent: { seat: this.#seat, ...command.request }, refusal: error.signed });
      if (this.#last === command) {
        this.pending = undefined;
        this.refusal = LAPSED[error.reason] ?? error.message;
      }
      // This page may have missed what made the command lapse.
      if (error.reason in LAPSED) live.reconnect();
    }
    if (this.#last === command) this.#keep(command.match, undefined);
    this.#onChange();
  }

  /**
   * @param {string} match
   * @returns {Command | undefined}
   */
  #kept(match) {
    try {
      return JSON.parse(sessionStorage.getItem(this.#key(match)) ?? "null") ?? undefined;
    } catch {
      return undefined;
    }
  }

  /**
   * @param {string} match
   * @param {Command | undefined} command
   */
  #keep(match, command) {
    try {
      if (command) sessionStorage.setItem(this.#key(match), JSON.stringify(command));
      else sessionStorage.removeItem(this.#key(match));
    } catch {
      // Where storage is refused, a reload asks the player again.
    }
  }

  /** @param {string} match */
  #key(match) {
    return `matchctl-command-${match}-${this.#seat}`;
  }
}
