// A player's receipts: the tournament's entries that concern them, and what each of their seats was sent.

/** @import { LiveTournament } from "../tournament/live-tournament.js" */
/** @import { Entry } from "../tournament/messages.js" */
import { CallError, call, MATCHES, stream } from "../common/connect.js";
import { openDialog } from "../common/dialog.js";
import { el, fill } from "../common/dom.js";
import { download } from "../play/files.js";
import { addEach, outcomeOf, Receipts } from "../play/receipts.js";
import { HALL } from "../tournament/live-tournament.js";
import { counted } from "../tournament/words.js";
import { zipped } from "./zip.js";

/** @typedef {{ owner: string, id: string, keptAt: number, entry?: Entry, seat?: number }} Kept An entry under its hash, or a seat under its match's id. */

const STORE = "kept";

function database() {
  const request = indexedDB.open("matchctl-tournaments", 1);
  request.onupgradeneeded = () => request.result.createObjectStore(STORE, { keyPath: ["owner", "id"] });
  return outcomeOf(request);
}

/** An entry goes under its hash, so no other history can replace it. */
export class TournamentReceipts {
  /** @type {Map<string, Kept>} */
  #kept = new Map();
  /** @type {Kept[]} */
  #unsaved = [];
  /**
   * The last entry that the server told of.
   * @type {Entry | undefined}
   */
  #last;
  /** False while the browser refuses to store them. They then last as long as the page. */
  stored = true;
  /** True once the server has lacked an entry that it had signed. */
  differs = false;
  #owner;

  /**
   * @param {string} tournament
   * @param {number} player
   */
  constructor(tournament, player) {
    this.tournament = tournament;
    this.player = player;
    this.#owner = `${tournament}-player${player}`;
  }

  /** Takes in what is stored, by an earlier visit or another tab. */
  async load() {
    try {
      const own = IDBKeyRange.bound([this.#owner], [this.#owner, []]);
      const store = (await database()).transaction(STORE).objectStore(STORE);
      for (const kept of await outcomeOf(store.getAll(own))) this.#kept.set(kept.id, kept);
    } catch {
      this.stored = false;
    }
    const times = new Map([...this.#kept.values()].map(({ id, keptAt }) => [id, keptAt]));
    this.#last ??= this.entries.sort((a, b) => Number(times.get(a.hash)) - Number(times.get(b.hash))).at(-1);
  }

  /** In order of number. */
  get entries() {
    return [...this.#kept.values()].flatMap(({ entry }) => entry ?? []).sort((a, b) => a.number - b.number);
  }

  /** The last entry is asked for again. Its hash covers all before it, so it shows whether the history holds. */
  after() {
    return Math.max(0, (this.#last?.number ?? 0) - 1);
  }

  /**
   * @param {Entry[]} entries
   * @param {boolean} first
   */
  keep(entries, first) {
    if (first && this.#last && entries[0]?.hash !== this.#last.hash) {
      this.startOver();
      return false;
    }
    for (const entry of entries) this.#keep(entry.hash, { entry });
    this.#last = entries.at(-1) ?? this.#last;
    void this.#save();
    return true;
  }

  startOver() {
    this.differs ||= Boolean(this.#last);
    this.#last = undefined;
  }

  /**
   * Notes a seat, so that its receipts are found even if the server later denies the match.
   * @param {string} ticket
   */
  noteSeat(ticket) {
    const [seat, match] = ticket.split(".");
    this.#keep(match, { seat: Number(seat.at(-1)) });
    void this.#save();
  }

  /** The tournament's file, and then each match's. */
  async files() {
    await this.load();
    const { tournament: tournamentId, player, entries } = this;
    const lines = [{ format: "matchctl-tournament-receipts", formatVersion: 1, tournamentId, player }, ...entries];
    const own = { name: `${this.#owner}.jsonl`, text: lines.map((line) => `${JSON.stringify(line)}\n`).join("") };
    const seats = [...this.#kept.values()].flatMap(({ id, seat }) => (seat ? new Receipts(id, seat) : []));
    await Promise.all(seats.map((receipts) => receipts.load()));
    return [...(entries.length ? [own] : []), ...seats.flatMap((receipts) => receipts.files())];
  }

  /**
   * @param {string} id
   * @param {Partial<Kept>} what
   */
  #keep(id, what) {
    if (this.#kept.has(id)) return;
    const kept = { owner: this.#owner, id, keptAt: Date.now(), ...what };
    this.#kept.set(id, kept);
    this.#unsaved.push(kept);
  }

  /** What fails to be saved is tried again with the next message. */
  async #save() {
    const saving = this.#unsaved.splice(0);
    if (!saving.length) return;
    try {
      await addEach(await database(), STORE, saving);
      this.stored = true;
    } catch {
      this.#unsaved.unshift(...saving);
      this.stored = false;
    }
  }
}

/**
 * @param {LiveTournament} live
 * @param {string} matchId
 * @returns {Promise<string>}
 */
export const ticketFor = async (live, matchId) =>
  (await call(`${HALL}/GetOwnTicket`, { matchId }, live.callOptions)).ticket;

/**
 * A match's receipts, with all that this browser was not there for.
 * @param {LiveTournament} live
 * @param {string} matchId
 * @param {TournamentReceipts} kept
 */
async function completed(live, matchId, kept) {
  const credential = await ticketFor(live, matchId);
  const receipts = new Receipts(matchId, Number(credential.split(".")[0].at(-1)));
  kept.noteSeat(credential);
  await receipts.load();
  for await (const { news } of stream(`${MATCHES}/Watch`, { stopAtLatest: true }, { credential }))
    receipts.keepUpdates(news?.updates ?? []);
  return receipts.files();
}

/**
 * @param {LiveTournament} live
 * @param {TournamentReceipts} kept
 */
export async function openReceipts(live, kept) {
  const body = el("div.stack", el("p.aside", "Gathering…"));
  const dialog = openDialog("Receipts", body);
  const files = new Map((await kept.files()).map((file) => [file.name, file]));
  const games = live.refusal ? [] : (live.own?.rounds.flatMap(({ table }) => table?.games ?? []) ?? []);
  let whole = !live.refusal;
  try {
    for (const { matchId } of games)
      for (const file of dialog.open ? await completed(live, matchId, kept) : []) files.set(file.name, file);
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    whole = false;
  }
  if (!files.size) return fill(body, el("p", "This browser has none."));
  const name = `receipts-${kept.tournament}-player${kept.player}`;
  const archive = zipped([...files.values()].map((file) => ({ ...file, name: `${name}/${file.name}` })));
  fill(
    body,
    el("p", "These are what the server signed about you: the tournament's entries, and each move of your matches."),
    el(
      "p",
      "Unpack the zip, and ",
      el("code", "matchctl audit DIR --receipts FOLDER"),
      " exposes a published tournament that was rewritten.",
    ),
    !whole && el("p.notice.warning", "These lack anything that this browser was not there for."),
    !kept.stored && el("p.notice.warning", "This browser does not store them. Save them before you close the page."),
    el("p.aside", "They show your own hidden cards, so keep them to yourself until the tournament closes."),
    el(
      "button.primary",
      { onclick: () => download({ name: `${name}.zip`, text: archive }) },
      `Save ${counted(files.size, "file")} as a zip`,
    ),
  );
}
