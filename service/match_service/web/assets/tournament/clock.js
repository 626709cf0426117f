// The round's clock.

/** @import { Round, Table } from "./messages.js" */
import { el } from "../common/dom.js";
import { clockText } from "../play/clocks.js";
import { redraw } from "./redraw.js";

// In milliseconds. The first is the time from the call until the server rules on an online table.
const GRACE = 5 * 60_000;
const TICK = 250;

export class RoundClock {
  element = el("span.round-clock", { role: "timer", hidden: true });
  /** @type {{ deadline: number, called: boolean, paper: boolean } | undefined} */
  #running;
  #now;

  /**
   * @param {() => number} now The server's time.
   * @param {AbortSignal} [signal] Stops it for good.
   */
  constructor(now, signal) {
    this.#now = now;
    const ticking = setInterval(() => this.#tick(), TICK);
    signal?.addEventListener("abort", () => clearInterval(ticking));
  }

  /**
   * It is hidden without a round, or without a limit.
   * @param {Round | null | false | 0} [round]
   * @param {Partial<Table>} [table] For one table's time, which may be longer.
   */
  show(round, table) {
    const deadline = round && (table?.deadline ?? round.deadline);
    this.#running = deadline
      ? { deadline: Date.parse(deadline), called: Boolean(round.timeCalled), paper: Boolean(table?.paper) }
      : undefined;
    this.#tick();
  }

  #tick() {
    this.element.hidden = !this.#running;
    if (!this.#running) return;
    const { deadline, called, paper } = this.#running;
    const left = deadline - this.#now();
    const counts = left > 0 ? left : called && !paper ? left + GRACE : 0;
    const words = left > 0 ? "" : called ? "Time called" : "Time is up";
    const figures = counts > 0 ? clockText(counts + 999) : "";
    this.element.classList.toggle("called", left <= 0);
    redraw(this.element, [words, figures], () => [
      words ? el("small", words) : el("span.spoken", "Left in the round: "),
      figures,
    ]);
  }
}
