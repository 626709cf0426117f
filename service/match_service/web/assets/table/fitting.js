// Cards show as much of their print as lets the whole table stay in sight.

// From roomy to tight: how the other areas print their cards, and how the viewer's own does.
const STEPS = [
  ["large", "large"],
  ["whole", "whole"],
  ["brief", "whole"],
  ["brief", "brief"],
  ["names", "whole"],
  ["names", "brief"],
  ["names", "names"],
  ["small", "names"],
  ["small", "small"],
  ["tiny", "small"],
  ["tiny", "tiny"],
];

// Cards grow again only once this share of them is left, so that they do not change size with every entry.
const SHARE_TO_GROW = 0.7;

export class Fitting {
  #felt;
  #step = 0;
  /** How many cards there were when a roomier step last failed to fit. */
  #tooMany = Infinity;

  /** @param {HTMLElement} felt The table's scrolling element. */
  constructor(felt) {
    this.#felt = felt;
  }

  /** Has the next fit try roomier steps too, as when the room has changed. */
  forget() {
    this.#tooMany = Infinity;
  }

  /**
   * Sets the present step on a table's areas.
   * @param {HTMLElement} felt
   */
  print(felt) {
    const steps = stepsOf(felt);
    const [others, own] = steps[Math.min(this.#step, steps.length - 1)];
    for (const element of [felt, ...felt.querySelectorAll(".area")]) {
      const print = element.matches(".own") ? own : others;
      if (element.getAttribute("data-print") !== print) element.setAttribute("data-print", print);
    }
  }

  /** Each step that is tried costs a whole layout, and most draws try only the present one. */
  fit() {
    const felt = this.#felt;
    const tightest = stepsOf(felt).length - 1;
    const cards = felt.querySelectorAll(".row .piece").length;
    /** @param {number} step */
    const fits = (step) => {
      this.#step = step;
      this.print(felt);
      return felt.scrollHeight <= felt.clientHeight;
    };
    const mayGrow = cards < this.#tooMany * SHARE_TO_GROW;
    let step = Math.min(this.#step, tightest);
    if (!mayGrow && (fits(step) || step === tightest)) return;
    // A scroll bar that a roomier step called for would take room from the next.
    felt.style.overflow = "hidden";
    while (mayGrow && step > 0 && fits(step - 1)) step--;
    while (!fits(step) && step < tightest) step++;
    felt.style.overflow = "";
    this.#tooMany = cards;
  }
}

/** @param {HTMLElement} felt */
const stepsOf = (felt) => (felt.querySelector(".own") ? STEPS : STEPS.filter(([others, own]) => others === own));

/**
 * Where the table does not fit, scrolls to what matters.
 * @param {HTMLElement} felt
 */
export function revealWhatMatters(felt) {
  if (felt.scrollHeight <= felt.clientHeight) return;
  // Later ones come first, where not all can be in sight.
  for (const wanted of [".own", ".changed, del", ".tappable"]) reveal(felt, [...felt.querySelectorAll(wanted)]);
}

/**
 * Scrolls no further than it must. scrollIntoView could move the whole page.
 * @param {HTMLElement} felt
 * @param {Element[]} elements
 */
function reveal(felt, elements) {
  // A shared counter changes with nearly every entry, and is seldom what happened.
  const telling = elements.filter((element) => !element.matches(".shared .counter"));
  const boxes = (telling.length ? telling : elements).map((element) => element.getBoundingClientRect());
  if (!boxes.length) return;
  const room = felt.getBoundingClientRect();
  const above = Math.min(...boxes.map(({ top }) => top)) - room.top - 8;
  const below = Math.max(...boxes.map(({ bottom }) => bottom)) - room.bottom + 8;
  felt.scrollTop += Math.max(below, Math.min(0, above));
}
