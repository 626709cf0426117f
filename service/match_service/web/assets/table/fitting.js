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

/**
 * Chooses the roomiest step that fits, and returns it. Each try is a whole layout, so it starts near the last.
 * @param {HTMLElement} felt The table's scrolling element.
 * @param {number} last
 */
export function fit(felt, last) {
  const areas = /** @type {NodeListOf<HTMLElement>} */ (felt.querySelectorAll(".area"));
  const steps = felt.querySelector(".own") ? STEPS : STEPS.filter(([others, own]) => others === own);
  /** @param {number} step */
  function fits(step) {
    const [others, own] = steps[step];
    for (const area of areas) area.dataset.print = area.matches(".own") ? own : others;
    felt.dataset.print = others;
    return felt.scrollHeight <= felt.clientHeight;
  }
  // A scroll bar that a roomier step called for would take room from the next.
  felt.style.overflow = "hidden";
  let step = Math.min(last, steps.length - 1);
  while (step > 0 && fits(step - 1)) step--;
  while (!fits(step) && step < steps.length - 1) step++;
  felt.style.overflow = "";
  return step;
}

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
