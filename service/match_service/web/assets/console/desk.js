// One tournament as the console's views and forms use it: its live view, and the calls about it.

/** @import { View } from "../tournament/messages.js" */
/** @import { Address } from "./address.js" */
/** @import { Sender } from "./forms.js" */
import { LiveTournament, TOURNAMENTS } from "../tournament/live-tournament.js";
import { spelt } from "../tournament/words.js";
import { hrefOf } from "./address.js";
import { CONSOLE, session } from "./session.js";

export class Desk {
  #changes = new EventTarget();

  /**
   * @param {string} id
   * @param {AbortSignal} signal The tournament is left.
   */
  constructor(id, signal) {
    this.id = id;
    const options = { tournament: id, credential: session.token, whileHidden: true };
    this.live = new LiveTournament(options, () => this.#changes.dispatchEvent(new Event("change")));
    signal.addEventListener("abort", () => this.live.close());
  }

  /** Nothing that asks for it is shown before it has come. */
  get view() {
    return /** @type {View} */ (this.live.view);
  }

  get plan() {
    return this.view.tournament.plan;
  }

  get closed() {
    return spelt(this.view.tournament.status) === "closed";
  }

  /** Whether Swiss rounds are being played, or are yet to be. */
  get swiss() {
    return spelt(this.plan.format) === "swiss" && !this.view.knockout && !this.closed;
  }

  get takesPlayers() {
    return this.swiss || !(this.closed || this.view.tournament.round);
  }

  get takesDecks() {
    return !this.closed && session.games.some(({ info, decks }) => decks && info.id === this.plan.match.game);
  }

  /** @param {Address} address */
  href(address) {
    return hrefOf({ t: this.id, ...address });
  }

  /**
   * Calls `draw` at once, and after each change.
   * @param {() => void} draw
   * @param {AbortSignal} signal
   */
  follow(draw, signal) {
    this.#changes.addEventListener("change", draw, { signal });
    draw();
  }

  /**
   * A call of the ConsoleService.
   * @param {Sender} sender
   * @param {string} method
   */
  read(sender, method, request = {}) {
    return sender.ask(`${CONSOLE}/${method}`, { tournament: this.id, ...request });
  }

  /**
   * A call of the TournamentService that changes nothing.
   * @param {Sender} sender
   * @param {string} method
   */
  ask(sender, method, request = {}) {
    return sender.ask(`${TOURNAMENTS}/${method}`, { tournament: this.id, ...request });
  }

  /**
   * @param {Sender} sender
   * @param {string} method
   */
  command(sender, method, request = {}) {
    return sender.command(`${TOURNAMENTS}/${method}`, { tournament: this.id, ...request });
  }

  /**
   * @param {Sender} sender
   * @param {object} event
   * @returns {Promise<string>} Its entry in a sentence.
   */
  async record(sender, event, reason = "") {
    return (await this.command(sender, "RecordEvent", { event, reason })).text;
  }
}
