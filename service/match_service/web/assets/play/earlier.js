// The earlier table against which changes are marked. It is kept through a reload, in the tab's own storage.

/** @import { Frame } from "../table/frame.js" */
/** @import { View } from "./view.js" */

/** @typedef {{ key: string, entry: number, acted?: number, frame: Frame, previous?: Frame }} Shown */

export class Earlier {
  /** @type {Shown | undefined} */
  #shown;

  /** @param {AbortSignal} signal Aborted once the page has left the match. */
  constructor(signal) {
    // A phone may discard a hidden page, with no further event.
    document.addEventListener("visibilitychange", () => this.#keep(), { signal });
    addEventListener("pagehide", () => this.#keep(), { signal });
  }

  /**
   * A player is shown all that changed since their own last action, and anyone else the last change.
   * @param {View} view The one that is about to be drawn.
   */
  frameFor({ id, entry, frame, own, out }) {
    const key = `${id} ${own?.seat ?? 0}`;
    const last = this.#shown ?? kept();
    const shown = last?.key === key && last.entry <= entry ? last : undefined;
    const waits = own?.acted && own.acted === shown?.acted && !out.includes(own.seat);
    const previous = waits || shown?.entry === entry ? shown?.previous : shown?.frame;
    this.#shown = { key, entry, acted: own?.acted, frame, previous };
    return previous;
  }

  #keep() {
    try {
      if (this.#shown) sessionStorage.setItem(STORED_AS, JSON.stringify(this.#shown));
    } catch {
      // Where storage is refused, a reload shows the table with no marks.
    }
  }
}

const STORED_AS = "matchctl-table";

/** @returns {Shown | undefined} */
function kept() {
  try {
    return JSON.parse(sessionStorage.getItem(STORED_AS) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}
