// What a player does with a link: calling a judge, dropping, giving a paper result and registering a deck.

/** @import { LiveTournament } from "../tournament/live-tournament.js" */
/** @import { Plan, Slip, Table } from "../tournament/messages.js" */
import { CallError, call, callUntilAnswered, newCommandId } from "../common/connect.js";
import { confirmed, openDialog } from "../common/dialog.js";
import { el } from "../common/dom.js";
import { deckFields } from "../play/joining.js";
import { HALL, TOURNAMENTS } from "../tournament/live-tournament.js";
import { slipFields } from "../tournament/slip.js";
import { drawSentence } from "../tournament/words.js";

export class Acts {
  /**
   * What is on its way to the server, in words.
   * @type {Set<string>}
   */
  sending = new Set();
  #live;
  #onChange;

  /**
   * @param {LiveTournament} live
   * @param {() => void} onChange
   */
  constructor(live, onChange) {
    this.#live = live;
    this.#onChange = onChange;
  }

  async callJudge() {
    const detail = "A judge is told your name and table. Clocks go on meanwhile.";
    if (await confirmed("Call a judge?", detail, "Call"))
      await this.#send("your call", "RecordEvent", { event: { judgeCalled: {} } });
  }

  async drop() {
    const table = this.#live.own?.place.table;
    const playing = table && !table.result ? " Your present table must still be finished." : "";
    const detail = `You are paired no more, and only the organiser can bring you back.${playing}`;
    if (await confirmed("Drop from the tournament?", detail, "Drop"))
      await this.#send("your drop", "RecordEvent", { event: { playerDropped: {} } });
  }

  /** @param {Slip} slip */
  report(slip) {
    return this.#send("the result", "ReportResults", { slips: [slip] });
  }

  /**
   * @param {Table} table
   * @param {Plan} plan
   */
  giveResult(table, plan) {
    const paired = this.#live.own?.round;
    const send = el("button.primary", { disabled: true }, "Send the result");
    const onChange = () => send.toggleAttribute("disabled", !fields.slip());
    const fields = slipFields(table, plan, { knockout: paired?.knockout, onChange });
    const note = el("p.aside", "It counts once everyone at the table has given the same.");
    const dialog = openDialog(`Table ${table.number}`, fields.element, note, send);
    send.onclick = async () => {
      const slip = fields.slip();
      // After an unpairing, the same numbers are another table's.
      if (!slip || paired?.entry !== this.#live.own?.round?.entry) return dialog.close();
      send.disabled = true;
      if (await this.report(slip)) dialog.close();
      onChange();
    };
  }

  registerDeck() {
    const fields = deckFields((list) => call(`${HALL}/ReadTournamentDeck`, list, this.#live.callOptions));
    const send = el("button.primary", "Check and register");
    const note = el("p.aside", "You can replace it until you are paired with it.");
    const dialog = openDialog("Your deck", fields.element, note, send);
    send.onclick = async () => {
      send.disabled = true;
      const deck = await fields.deck();
      if (deck === undefined) fields.element.querySelector("textarea")?.focus();
      if (deck && (await this.#send("your deck", "RegisterDeck", { deck }))) dialog.close();
      send.disabled = false;
    };
  }

  /**
   * Sends a command until it is answered, and shows any refusal. Returns whether it was taken.
   * @param {string} what
   * @param {string} method
   * @param {object} request
   */
  async #send(what, method, request) {
    if (this.sending.has(what)) return false;
    this.sending.add(what);
    this.#onChange();
    try {
      await callUntilAnswered(
        `${TOURNAMENTS}/${method}`,
        { ...request, commandId: newCommandId() },
        this.#live.callOptions,
      );
      return true;
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      openDialog("That did not work", el("p", { role: "alert" }, drawSentence(error.message)));
      return false;
    } finally {
      this.sending.delete(what);
      this.#onChange();
    }
  }
}
