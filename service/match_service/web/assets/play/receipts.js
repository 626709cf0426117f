// A seat's receipts: kept in the browser, and written as the file that `matchctl audit --receipts` takes.

/**
 * @typedef {{hash: string, sight: {number: number}}} Update
 * @typedef {{sent: object, refusal: {signature: string, entryHash: string}}} Refused
 * @typedef {object} Kept An update under its hash, or a refusal under its signature.
 * @property {string} match
 * @property {number} seat
 * @property {string} id
 * @property {string} follows The hash of the entry before it.
 * @property {number} keptAt
 * @property {{update?: Update, refused?: Refused}} receipt
 */

const STORE = "receipts";
// Some browsers never answer when storage is blocked, and play must not wait for that.
const LONGEST_WAIT = 2000;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
export function outcomeOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
    setTimeout(reject, LONGEST_WAIT);
  });
}

/**
 * Stores records, all or none, and never in place of one that is there.
 * @param {IDBDatabase} open
 * @param {string} store
 * @param {object[]} records
 */
export function addEach(open, store, records) {
  const transaction = open.transaction(store, "readwrite");
  for (const record of records) {
    transaction.objectStore(store).add(record).onerror = (event) => {
      // Another tab has kept it already.
      if (/** @type {IDBRequest} */ (event.target).error?.name === "ConstraintError") event.preventDefault();
    };
  }
  return new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = reject;
  });
}

/** @type {Promise<IDBDatabase> | undefined} */
let opened;

function database() {
  if (!opened) {
    const request = indexedDB.open("matchctl-receipts", 1);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE, { keyPath: ["match", "seat", "id"] });
    opened = outcomeOf(request);
    // A phone may close the database of a hidden page.
    const forget = () => {
      opened = undefined;
    };
    opened.then((open) => open.addEventListener("close", forget), forget);
  }
  return opened;
}

/** All that one seat was sent of one match. An update goes under its hash, so no other history can replace it. */
export class Receipts {
  /** @type {Map<string, Kept>} */
  #kept = new Map();
  /** @type {Kept[]} */
  #unsaved = [];
  /**
   * The hashes of the history that the server last told, from entry 1.
   * @type {string[]}
   */
  told = [];
  /** False while the browser refuses to store them. They then last as long as the page. */
  stored = true;

  /**
   * @param {string} match
   * @param {number} seat
   */
  constructor(match, seat) {
    this.match = match;
    this.seat = seat;
  }

  /** Takes in what is stored, by an earlier visit or another tab. */
  async load() {
    try {
      const own = IDBKeyRange.bound([this.match, this.seat], [this.match, this.seat, []]);
      const store = (await database()).transaction(STORE).objectStore(STORE);
      for (const kept of await outcomeOf(store.getAll(own))) this.#kept.set(kept.id, kept);
    } catch {
      this.stored = false;
    }
    if (!this.told.length)
      this.told =
        this.#histories()
          .at(-1)
          ?.map((kept) => kept.id) ?? [];
  }

  /** @param {Update[]} updates The next of the history that the server tells. */
  keepUpdates(updates) {
    for (const update of updates) {
      this.told.length = update.sight.number - 1;
      this.#keep(update.hash, this.told.at(-1) ?? "", { update });
      this.told.push(update.hash);
    }
    void this.#save();
  }

  /** @param {Refused} refused */
  keepRefusal(refused) {
    this.#keep(refused.refusal.signature, refused.refusal.entryHash, { refused });
    void this.#save();
  }

  /** The first entry for which the server once signed something else than it now tells, or 0. */
  firstDiffering() {
    const numbers = [...this.#kept.values()].flatMap(({ receipt: { update } }) =>
      update && this.told[update.sight.number - 1] !== update.hash ? [update.sight.number] : [],
    );
    return numbers.reduce((least, number) => Math.min(least, number), numbers[0] ?? 0);
  }

  /** A file for each history that the server has told. An honest server that lost nothing tells one. */
  files() {
    const header = { format: "matchctl-receipts", formatVersion: 1, matchId: this.match, seat: this.seat };
    const refusals = [...this.#kept.values()].filter((kept) => kept.receipt.refused);
    return this.#histories().map((history, index) => {
      const hashes = new Set(history.map((kept) => kept.id));
      const own = refusals.filter(({ follows }) => hashes.has(follows) || !this.#kept.has(follows));
      const lines = [header, ...[...history, ...own].map((kept) => kept.receipt)];
      const name = `${this.match}-seat${this.seat}${index ? `-history${index + 1}` : ""}.jsonl`;
      return { name, text: lines.map((line) => `${JSON.stringify(line)}\n`).join("") };
    });
  }

  /** Each chain of updates from entry 1 to one that nothing follows, the earliest first. */
  #histories() {
    const updates = [...this.#kept.values()].filter((kept) => kept.receipt.update);
    const followed = new Set(updates.map((kept) => kept.follows));
    const ends = updates.filter((kept) => !followed.has(kept.id)).sort((one, other) => one.keptAt - other.keptAt);
    return ends.flatMap((end) => {
      const history = [end];
      // No chain is longer than all that is kept, whatever hashes a server has sent.
      for (
        let kept = this.#kept.get(end.follows);
        kept && history.length < updates.length;
        kept = this.#kept.get(kept.follows)
      ) {
        history.push(kept);
      }
      return history.at(-1)?.follows ? [] : [history.reverse()];
    });
  }

  /**
   * @param {string} id
   * @param {string} follows
   * @param {Kept["receipt"]} receipt
   */
  #keep(id, follows, receipt) {
    if (this.#kept.has(id)) return;
    const kept = { match: this.match, seat: this.seat, id, follows, keptAt: Date.now(), receipt };
    this.#kept.set(id, kept);
    this.#unsaved.push(kept);
  }

  /** What fails to be saved is tried again with the next receipt. */
  async #save() {
    const saving = this.#unsaved.splice(0);
    if (!saving.length) return;
    try {
      await addEach(await database(), STORE, saving);
      this.stored = !this.#unsaved.length;
    } catch {
      this.#unsaved.unshift(...saving);
      this.stored = false;
    }
  }
}
