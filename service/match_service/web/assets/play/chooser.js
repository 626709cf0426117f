// The open decision: its offers as a list, their pieces on the table, and the button that plays one.

/** @import { Table } from "../table/table.js" */
/** @import { Decision, Offer } from "./view.js" */
import { beforePaint, el, fill, icon, iconButton } from "../common/dom.js";
import { Choice } from "./choice.js";
import { isFree } from "./screen.js";

// In milliseconds. An offer that is selected unasked cannot be played sooner, or a double tap would answer two decisions.
const GUARD = 600;
// More offers than this can be searched, or if they differ only in degree, stepped through.
const MANY = 6;
// How many offers are in sight in a phone's dock.
const FEW = 2;

export class Chooser {
  #choice = new Choice([]);
  /** @type {Decision | undefined} */
  #decision;
  #key = "";
  #guarded = false;
  #guard = 0;
  #hadFocus = false;
  /** Whether the list lies under the table, where it has little room. */
  #cramped = false;
  #scroll = beforePaint(() => this.#scrollToSelected());
  /** @type {((decision: Decision) => Promise<Offer | undefined>) | undefined} */
  #askForHint;
  /** @type {Offer | undefined} */
  #hinted;
  #table;
  #play;

  #about = el("p.about");
  #list = el("div.offers", { role: "group", "aria-label": "Your choices" });
  #scroller = el("div.scroller", this.#about, this.#list);
  #search = el("input.search", { type: "search", placeholder: "Find a move", "aria-label": "Find a move" });
  #slider = el("input", { type: "range", min: 0, "aria-label": "Which one" });
  #stepper = el(
    "div.stepper",
    iconButton("Less", "−", { onclick: () => this.#step(-1) }),
    this.#slider,
    iconButton("More", "+", { onclick: () => this.#step(1) }),
  );
  #promise = el("input.promise", { placeholder: "A promise, if you like", "aria-label": "Your promise" });
  #clear = iconButton("Start again", icon("", "M9 6l-5 5 5 5M4 11h10a5 4.5 0 0 1 0 9h-2"));
  #confirm = el("button.primary.confirm");
  #guide = el("p.guide");
  #hint = el("button.hint", { onclick: (event) => this.#showHint(event) }, "Hint");
  #expand = iconButton("Show the whole list", icon("", "M6 15l6-6 6 6"), { "aria-expanded": "false" });
  element = el(
    "div.chooser",
    this.#search,
    this.#scroller,
    this.#stepper,
    this.#promise,
    el("div.buttons", this.#guide, this.#confirm, this.#hint, this.#clear, this.#expand),
  );

  /**
   * @param {Table} table
   * @param {(decision: Decision, offer: Offer, text: string) => void} play
   * @param {AbortSignal} signal Ends its listening to the keyboard.
   */
  constructor(table, play, signal) {
    this.#table = table;
    this.#play = play;
    this.element.hidden = true;
    this.#expand.classList.add("expand");
    this.#search.oninput = () => this.#change((choice) => choice.type(this.#search.value));
    this.#slider.oninput = () => this.#change((choice) => choice.pick(choice.fitting[this.#slider.valueAsNumber]));
    this.#clear.onclick = () => this.#change((choice) => choice.clear());
    this.#expand.onclick = () => this.#change(() => this.#setExpanded(this.#expand.ariaExpanded !== "true"));
    this.#confirm.onclick = () => this.#send();
    // Measured here, as asking in the middle of a draw would have the whole table laid out once more.
    new ResizeObserver(() => {
      if (this.element.hidden || this.#cramped === Boolean(this.#expand.offsetParent)) return;
      this.#cramped = !this.#cramped;
      this.#draw();
    }).observe(this.element);
    document.addEventListener("keydown", (event) => this.#onKey(event), { signal });
  }

  /**
   * What was chosen so far is kept for as long as the decision stays the same, also while it cannot be answered.
   * @param {string} match
   * @param {Decision | undefined} decision
   * @param {(decision: Decision) => Promise<Offer | undefined>} [askForHint] Only in practice.
   */
  show(match, decision, askForHint) {
    this.#askForHint = askForHint;
    if (decision === this.#decision) return;
    const reappears = !this.#decision;
    this.#hadFocus ||=
      this.element.contains(document.activeElement) && document.activeElement?.matches(":focus-visible") === true;
    this.#decision = decision;
    this.element.hidden = !decision;
    if (!decision) {
      this.#setExpanded(false);
      return this.#table.mark({});
    }
    const key = `${match} ${decision.id} ${JSON.stringify(decision.offers)}`;
    const isNew = key !== this.#key;
    if (isNew) {
      this.#key = key;
      this.#choice = new Choice(decision.offers);
      this.#promise.value = "";
    }
    if (isNew || reappears) this.#beginGuard();
    this.#draw();
    if (this.#hadFocus && (isNew || reappears)) this.#list.querySelector("button")?.focus({ preventScroll: true });
    this.#hadFocus = false;
  }

  /** @param {string} piece */
  tap(piece) {
    this.#change((choice) => choice.tap(piece));
  }

  #beginGuard() {
    this.#guarded = true;
    clearTimeout(this.#guard);
    this.#guard = setTimeout(() => {
      this.#guarded = false;
      this.#drawConfirm();
    }, GUARD);
  }

  /**
   * Selects the hint's offer as the player might have, so that it is marked on the table and waits to be confirmed.
   * @param {MouseEvent} event
   */
  async #showHint({ detail }) {
    const asked = this.#choice;
    if (!this.#decision || this.#hint.ariaDisabled === "true") return;
    this.#hint.ariaDisabled = "true";
    const offer = await this.#askForHint?.({ ...this.#decision, offers: asked.offers });
    this.#hint.ariaDisabled = "false";
    // The player may have moved or chosen meanwhile, and what is about to be confirmed must not change.
    if (!offer || asked !== this.#choice || asked.selected) return;
    this.#hinted = offer;
    this.#beginGuard();
    this.#change((choice) => {
      choice.clear();
      choice.open(offer.group);
      choice.pick(offer);
    });
    if (detail === 0) this.#confirm.focus();
  }

  /** @param {(choice: Choice) => unknown} change */
  #change(change) {
    if (!this.#decision) return;
    change(this.#choice);
    this.#draw();
  }

  #scrollToSelected() {
    const selected = this.#list.querySelector('[aria-pressed="true"]');
    if (!selected) return this.#scroller.scrollTo(0, 0);
    const [row, room] = [selected, this.#scroller].map((element) => element.getBoundingClientRect());
    // scrollIntoView could move the whole page.
    this.#scroller.scrollTop += Math.min(row.top - room.top, Math.max(0, row.bottom - room.bottom));
  }

  get #playable() {
    const { narrowed, selected } = this.#choice;
    return this.#guarded && (!narrowed || selected === this.#hinted) ? undefined : selected;
  }

  #send() {
    const offer = this.#playable;
    if (offer && this.#decision) this.#play(this.#decision, offer, offer.longestText ? this.#promise.value.trim() : "");
  }

  /** @param {number} step */
  #step(step) {
    this.#change((choice) => {
      const { fitting, selected } = choice;
      choice.pick(fitting[selected ? fitting.indexOf(selected) + step : 0] ?? selected);
    });
  }

  #draw() {
    const choice = this.#choice;
    const { fitting, selected, tapped, next } = choice;
    const room = this.#cramped && this.#expand.ariaExpanded === "false" ? FEW : MANY;
    const listed = choice.listed(room);
    this.#table.mark({ tappable: next, chosen: selected?.taps ?? tapped });
    this.#drawAbout();
    const focused = this.#list.contains(document.activeElement);
    fill(
      this.#list,
      listed.length ? listed.flatMap((group) => this.#drawGroup(group, selected)) : el("p.aside", "Nothing fits."),
    );
    if (focused) this.#list.querySelector("button")?.focus({ preventScroll: true });
    if (this.#search.value !== choice.typed) this.#search.value = choice.typed;
    this.#search.hidden = choice.offers.length <= MANY;
    this.#stepper.hidden =
      fitting.length <= MANY || new Set(fitting.map(({ group, taps }) => `${group} ${taps}`)).size > 1;
    this.#slider.max = String(fitting.length - 1);
    this.#slider.value = String(selected ? fitting.indexOf(selected) : 0);
    this.#slider.ariaValueText = selected?.text ?? "None";
    this.#promise.hidden = !selected?.longestText;
    this.#promise.maxLength = selected?.longestText ?? 0;
    this.element.classList.toggle("with-field", !this.#stepper.hidden || !this.#promise.hidden);
    this.#clear.hidden = !choice.narrowed || choice.offers.length === 1;
    this.#list.classList.toggle("kinds", !tapped.length && !choice.typed && listed.length > 1 && fitting.length > room);
    this.#drawConfirm();
    this.#scroll();
  }

  /** What the decision is about, or the print of the card that was just tapped. */
  #drawAbout() {
    const piece = this.#choice.tapped.at(-1);
    const face = piece ? this.#table.face(piece) : undefined;
    if (face?.text && face.text.toLowerCase() !== `${face.note.toLowerCase()}.`)
      fill(this.#about, el("b", face.label), `: ${face.text}`);
    else fill(this.#about, [this.#decision?.situation, this.#decision?.whyNoChoice].filter(Boolean).join(" "));
  }

  #drawConfirm() {
    const { selected, next, narrowed } = this.#choice;
    const situation = !narrowed && this.#decision?.situation;
    const guide = next.size ? "Tap a green piece, or choose from the list." : "Choose from the list.";
    fill(this.#guide, situation && el("span.situation", situation), el("span", guide));
    this.#guide.hidden = Boolean(selected);
    this.#hint.hidden = Boolean(selected) || !this.#askForHint;
    this.element.classList.toggle("tells-situation", Boolean(situation) && !selected);
    this.#confirm.hidden = !selected;
    // Not `disabled`, which would take the keyboard's focus away.
    this.#confirm.ariaDisabled = String(!this.#playable);
    const lead = [el("span.spoken", "Confirm: "), selected === this.#hinted && "Hint · "];
    const words = selected && el("span", lead, el("b", selected.group), `: ${selected.text}`);
    fill(this.#confirm, icon("", "M5 13l5 5L19 7"), words);
  }

  /**
   * @param {ReturnType<Choice["listed"]>[number]} listed
   * @param {Offer | undefined} selected
   */
  #drawGroup({ group, offers, folded }, selected) {
    // On a phone, a list of kinds leaves the details out until one is chosen.
    const [kind, ...costs] = group.split(/(?= \()/);
    const heading = el("b", kind, el("span.detail", costs.join("")));
    if (folded) {
      const onclick = () => this.#change((choice) => choice.open(group));
      return [el("button.offer", { onclick }, heading, el("span.badge", `${offers.length} ›`))];
    }
    const alone = offers.length === 1;
    const rows = offers.map((offer) => {
      /** @param {MouseEvent} event */
      const onclick = ({ detail }) => {
        this.#change((choice) => choice.pick(offer));
        const byKey = detail === 0;
        if (byKey) (offer.longestText ? this.#promise : this.#confirm).focus();
      };
      const attributes = { onclick, "aria-pressed": String(offer === selected) };
      const words = alone
        ? [heading, el("span.detail", `: ${offer.text}`)]
        : [el("span.spoken", `${group}: `), offer.text];
      return el("button.offer", attributes, el("span", words));
    });
    return alone ? rows : [el("h3", group), ...rows];
  }

  /** @param {boolean} expanded */
  #setExpanded(expanded) {
    this.#expand.ariaExpanded = String(expanded);
    this.element.classList.toggle("expanded", expanded);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { key, target } = event;
    const inSearch = target === this.#search;
    if (!this.#decision) return;
    if (key === "Enter" && event.repeat) return event.preventDefault();
    if (key === "Enter" && (inSearch || target === this.#promise)) {
      event.preventDefault();
      return (this.#choice.selected ? this.#confirm : this.#list.querySelector("button"))?.focus();
    }
    if (!inSearch && !isFree(event)) return;
    // The table and the story scroll by the arrows, and the table has a letter of its own.
    const elsewhere = target instanceof Element && target.closest(".felt, .story");
    if (key === "Escape") {
      this.#change((choice) => choice.clear());
    } else if ((key === "ArrowDown" || key === "ArrowUp") && !elsewhere) {
      event.preventDefault();
      const rows = [...this.#list.querySelectorAll("button")];
      const at = rows.findIndex((row) => (target === this.#confirm ? row.ariaPressed === "true" : row === target));
      rows.at(key === "ArrowDown" ? (at + 1) % rows.length : Math.max(0, at) - 1)?.focus();
    } else if (/^[\p{L}\p{N}]$/u.test(key) && !(elsewhere && key === "i")) {
      this.#search.focus();
    }
  }
}
