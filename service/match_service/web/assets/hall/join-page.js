// /join#TOURNAMENT.CODE enters a player, once.

import { base64, CallError, callUntilAnswered, randomBytes } from "../common/connect.js";
import { el, fill } from "../common/dom.js";
import { fragment } from "../common/fragment.js";
import { drawName } from "../common/names.js";
import { HALL, TOURNAMENTS } from "../tournament/live-tournament.js";
import { drawSentence } from "../tournament/words.js";
import { drawTop, RECONNECTING, refusalText, refuse, root } from "./page.js";
import { readLink, recall, remember, rememberedLinks, store } from "./remembered.js";

/** @typedef {{ request: { tournament: string, code: string, name: string, commandId: string }, title: string }} Attempt */

const [, tournament, code] = /^([0-9a-f]{16})\.([0-9a-f]+)/.exec(fragment()) ?? [];
const UNANSWERED = `matchctl-sign-up ${tournament}`;
const status = el("p.notice", { role: "status" });

/**
 * @param {string} text
 * @param {string} [tone]
 */
function tell(text, tone = "warning") {
  status.className = `notice ${tone}`;
  fill(status, text && drawSentence(text));
}

/** @param {CallError} error */
const onRetry = ({ reason }) => tell(reason === "TOO_FAST" ? "Many are signing up. Wait a moment…" : RECONNECTING);

/**
 * The attempt is stored until it has an answer, so that a reload sends the same one again. Returns any refusal.
 * @param {Attempt} attempt
 */
async function signUp(attempt) {
  store(UNANSWERED, attempt);
  try {
    const { link } = await callUntilAnswered(`${TOURNAMENTS}/SignUp`, attempt.request, { onRetry });
    const own = readLink(link.link.slice(link.link.indexOf("#") + 1))?.link ?? "";
    remember(own, { name: link.player.name, tournament: attempt.title });
    store(UNANSWERED);
    location.replace(`me#${own}`);
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    // After a failure of its own, the server may still have entered the player.
    if (error.reason !== "INTERNAL") store(UNANSWERED);
    return error;
  }
}

/** A way back for each player of this tournament whom the device remembers. */
const drawEntered = () =>
  rememberedLinks()
    .filter(({ link }) => readLink(link)?.tournament === tournament)
    .map(({ link, name }) =>
      el("a.button.primary", { href: `me#${link}` }, el("span", "Continue as ", drawName(name))),
    );

/** @param {{ name: string, game: string }} invitation */
function drawForm({ name: title, game }) {
  const name = el("input", { required: true, maxlength: 80, autocomplete: "name", enterkeyhint: "go" });
  const button = el("button.primary.large", "Sign up");
  const entered = drawEntered();
  const warning = el("p.aside", "Your name is public: it is in the pairings, the standings and the published log.");
  const form = el("form.stack", { hidden: entered.length > 0 }, el("label.field", "Your name", name), warning, button);
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (button.disabled) return;
    // Another tab has signed someone up since this one was drawn.
    if (drawEntered().length > entered.length) return location.reload();
    button.disabled = true;
    tell("");
    const request = { tournament, code, name: name.value, commandId: base64(randomBytes(18)) };
    const refusal = await signUp(recall(UNANSWERED) ?? { request, title });
    if (!refusal) return;
    tell(refusal.message, "error");
    button.disabled = false;
  };
  const another = el("button", { hidden: !entered.length }, "Sign up someone else");
  another.onclick = () => {
    [form.hidden, another.hidden] = [false, true];
    name.focus();
  };
  document.title = `Sign up · ${title}`;
  const heading = el("div", el("p.aside", `Sign up · ${game}`), el("h1", drawName(title)));
  const known = entered.length > 0 && el("p", "This device has signed up already.");
  tell("");
  fill(
    root,
    el(
      "div.column.narrow.stack",
      drawTop(el("div")),
      el("div.panel.stack", heading, known, entered, another, form, status),
    ),
  );
  name.focus();
}

async function start() {
  if (!code) return refuse("This link is not whole", "Scan the QR code again, or ask the organiser to add you.");
  fill(root, el("div.column.narrow.stack", el("p.aside", "Connecting…"), status));
  const unanswered = recall(UNANSWERED);
  if (unanswered && !(await signUp(unanswered))) return;
  try {
    drawForm(await callUntilAnswered(`${HALL}/GetInvitation`, { tournament, code }, { onRetry }));
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    refuse("You cannot sign up here", refusalText(error), drawEntered());
  }
}

addEventListener("hashchange", () => location.reload());
void start();
