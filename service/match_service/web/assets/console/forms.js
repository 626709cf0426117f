// Forms in dialogs, and acts of one tap. Each is carried out once, however often it is tapped or sent.

/** @import { Attributes, Children } from "../common/dom.js" */
import { base64, CallError, newCommandId } from "../common/connect.js";
import { openDialog } from "../common/dialog.js";
import { el, fill, icon } from "../common/dom.js";
import { drawSentence } from "../tournament/words.js";
import { ask, signOutIfRevoked } from "./session.js";

export const WAITING = "The server does not answer. Trying again…";
// In milliseconds.
const TOLD_FOR = 6000;
// The server reads no more, and says so.
const MOST_FILE_BYTES = 1_000_001;

/** What is wrong with a form, in a sentence for its reader. */
export class FormError extends Error {}

const told = /** @type {HTMLElement} */ (document.getElementById("told"));
let forgetting = 0;

/**
 * Says for a moment what was done.
 * @param {string} sentence
 */
export function tell(sentence) {
  clearTimeout(forgetting);
  fill(told, sentence && drawSentence(sentence));
  forgetting = setTimeout(() => fill(told), TOLD_FOR);
}

/**
 * The sentence for a refusal. Any other error is a fault of the page's, and is thrown on.
 * @param {unknown} error
 */
export function sentenceFor(error) {
  signOutIfRevoked(error);
  if (error instanceof CallError || error instanceof FormError) return drawSentence(error.message);
  throw error;
}

/** Makes calls until they are answered. The same command keeps its id, however often it is sent. */
export class Sender {
  /** @type {Map<string, string>} */
  #ids = new Map();
  #onRetry;
  /** True while a command may or may not have been carried out. */
  unanswered = false;

  /**
   * @param {() => void} onRetry
   * @param {AbortSignal} [signal]
   */
  constructor(onRetry, signal) {
    this.#onRetry = onRetry;
    this.signal = signal;
  }

  /**
   * @param {string} method
   * @param {object} request
   */
  ask(method, request) {
    return ask(method, request, { signal: this.signal, onRetry: this.#onRetry });
  }

  /**
   * @param {string} method
   * @param {object} request
   */
  async command(method, request) {
    const key = JSON.stringify([method, request]);
    const commandId = this.#ids.get(key) ?? newCommandId();
    this.#ids.set(key, commandId);
    this.unanswered = true;
    try {
      return await this.ask(method, { ...request, commandId });
    } finally {
      this.unanswered = false;
    }
  }
}

/**
 * @typedef {object} Submission
 * @property {string} yes The button that sends the form.
 * @property {boolean} [danger] It cannot be undone.
 * @property {boolean} [reads] It changes nothing, and shows its answer in the form.
 * @property {(sender: Sender) => Promise<string | false | undefined>} send Gives what to tell, or false to stay open.
 */

/**
 * A refusal is shown in the form, which keeps all that was typed.
 * @param {string} title
 * @param {Children[]} contents
 * @param {Submission} submission
 */
export function openForm(title, contents, { yes, danger, reads, send }) {
  const outcome = el("p.notice.outcome-of-form", { role: "alert" });
  const cancel = el("button", { type: "button", onclick: () => dialog.close() }, reads ? "Done" : "Cancel");
  // The second half of a double tap that opened the form does not send it.
  let tapped = false;
  const onclick = (/** @type {MouseEvent} */ event) => {
    tapped ||= event.detail < 2;
    if (!tapped) event.preventDefault();
  };
  const submit = el(`button.primary.${danger ? "grave" : ""}`, { onclick }, yes);
  const form = el("form.stack", ...contents, el("footer.stack", outcome, el("div.actions", cancel, submit)));
  const dialog = openDialog(title, form);
  const closed = new AbortController();
  /** @type {(tone: string, sentence: Children) => void} */
  const show = (tone, sentence) => {
    outcome.className = `notice outcome-of-form ${tone}`;
    fill(outcome, sentence);
  };
  const sender = new Sender(() => show("warning", WAITING), closed.signal);
  let busy = false;

  form.onsubmit = async (event) => {
    event.preventDefault();
    if (busy || !dialog.open) return;
    busy = true;
    submit.setAttribute("aria-disabled", "true");
    show("", "");
    try {
      const sentence = await send(sender);
      show("", "");
      if (sentence === false) return;
      dialog.close();
      if (sentence) tell(sentence);
    } catch (error) {
      if (!closed.signal.aborted) show("error", sentenceFor(error));
    } finally {
      busy = false;
      submit.removeAttribute("aria-disabled");
    }
  };
  dialog.addEventListener("close", () => {
    closed.abort();
    if (sender.unanswered)
      tell("The server had not answered yet. See whether that was recorded before you do it again.");
  });
  /** @type {HTMLElement} */ (form.querySelector("[autofocus]") ?? (danger ? cancel : submit)).focus();
  return { dialog, submit, signal: closed.signal };
}

/**
 * A button whose act needs no form.
 * @param {Children} label
 * @param {(sender: Sender) => Promise<string | undefined>} act Gives what to tell.
 */
export function actButton(label, act, kind = "") {
  let busy = false;
  const button = el(`button.${kind}`, { type: "button" }, label);
  button.onclick = async ({ detail }) => {
    // By the second half of a double tap, another button may have taken the place of the one that was meant.
    if (busy || detail > 1) return;
    busy = true;
    button.setAttribute("aria-disabled", "true");
    try {
      tell((await act(new Sender(() => tell(WAITING)))) ?? "");
    } catch (error) {
      const sentence = sentenceFor(error);
      tell("");
      if (button.isConnected) openDialog("That did not work", el("p.lines-kept", { role: "alert" }, sentence));
    } finally {
      busy = false;
      button.removeAttribute("aria-disabled");
    }
  };
  return button;
}

/**
 * @param {Children} label
 * @param {() => unknown} run
 */
export const button = (label, run, kind = "") =>
  el(
    `button.${kind}`,
    { type: "button", onclick: (/** @type {MouseEvent} */ { detail }) => detail < 2 && run() },
    label,
  );

export const backIcon = () => icon("", "M15 5l-7 7 7 7");

/** @param {string} href */
export const backLink = (href) => el("a.button.way-back", { href }, backIcon(), "Back");

/**
 * @param {Children} label
 * @param {HTMLElement} control
 * @param {Children} [hint]
 */
export const field = (label, control, hint) =>
  el("label.field", el("span", label), control, hint && el("small.aside", hint));

/** @param {Attributes} [attributes] */
export const textInput = (attributes) => el("input", { type: "text", autocomplete: "off", dir: "auto", ...attributes });

/** @param {Attributes} [attributes] */
export const numberInput = (attributes) => el("input", { type: "number", inputmode: "numeric", min: 1, ...attributes });

/** @param {[value: string | number, label: string][]} choices */
export const selectOf = (choices) =>
  el(
    "select",
    choices.map(([value, label]) => el("option", { value }, label)),
  );

/** @param {Children} label */
export function checkbox(label, checked = false) {
  const input = el("input", { type: "checkbox", checked });
  return { input, element: el("label.check", input, el("span", label)) };
}

/** Every reason goes into a public log. */
export function reasonField(required = false) {
  const input = textInput({ maxlength: 400, required });
  return { input, element: field(required ? "Reason" : "Reason, if any", input, "Everyone can read it.") };
}

/** @param {string[]} [sentences] */
export const drawNotices = (sentences = []) =>
  sentences.length > 0 &&
  el(
    "ul.notice.warning.notices-of-file",
    { tabindex: 0, "aria-label": "Notices" },
    sentences.map((sentence) => el("li", drawSentence(sentence))),
  );

/**
 * A file as the console's calls take it.
 * @param {Blob} blob
 * @param {string} name
 */
export async function sentFile(blob, name) {
  const bytes = await blob
    .slice(0, MOST_FILE_BYTES)
    .arrayBuffer()
    .catch(() => Promise.reject(new FormError("The file has changed or cannot be read. Choose it again.")));
  return { name, content: base64(new Uint8Array(bytes)) };
}

/**
 * A list that is either typed or a file.
 * @param {{ typed: string, file: string, example: string }} words
 */
export function listFields(words) {
  const typed = el("textarea", { rows: 6, placeholder: words.example, spellcheck: "false", autofocus: true });
  const file = el("input", { type: "file" });
  typed.oninput = () => {
    file.value = "";
  };
  file.onchange = () => {
    if (file.files?.length) file.form?.requestSubmit();
  };
  function read() {
    const chosen = file.files?.[0];
    if (!chosen && !typed.value.trim()) throw new FormError("Type a list, or choose a file.");
    return sentFile(chosen ?? new Blob([typed.value]), chosen?.name ?? "The list");
  }
  const hint = "CSV, Excel or plain text, as it was saved.";
  return { elements: [field(words.typed, typed), field(words.file, file, hint)], read };
}
