// The organiser's console: signs in, and opens the view that the address names.

import { el, fill } from "../common/dom.js";
import { readAddress } from "./address.js";
import { checkbox, field, sentenceFor, WAITING } from "./forms.js";
import { drawBar, drawHome } from "./home.js";
import { showProjector } from "./projecting.js";
import { keepOnDevice, keptToken, session, signIn, tokenIn } from "./session.js";
import { TournamentScreen } from "./tournament-screen.js";

/** @import { Children } from "../common/dom.js" */

const root = /** @type {HTMLElement} */ (document.getElementById("console"));
let shown = new AbortController();
/** @type {TournamentScreen | undefined} */
let screen;

function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

function leave() {
  shown.abort();
  shown = new AbortController();
  screen = undefined;
  document.title = "Console";
  closeDialogs();
  return shown.signal;
}

/** @param {Children} sentence */
function askForToken(sentence, tone = "error") {
  leave();
  const pasted = el("input", { type: "password", autocomplete: "off", required: true });
  const stay = checkbox("Stay signed in on this device");
  const notice = el(`p.notice.${tone}`, { role: "alert" }, sentence);
  const form = el(
    "form.panel.stack",
    el("h2", "Sign in"),
    notice,
    field("Your token, or the link that has it", pasted),
    stay.element,
    el("button.primary", "Sign in"),
    el(
      "p.aside",
      "The server shows the first link when it starts. Another organiser can give you a QR code to scan, and ",
      el("code", "matchctl token"),
      " issues a token too.",
    ),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    const token = tokenIn(pasted.value);
    if (token) return enter(token, stay.input.checked);
    notice.className = "notice error";
    fill(notice, 'That is not an organiser\'s token, which starts with "token."');
  };
  fill(root, drawBar("Console"), el("main.column.sign-in", form));
  pasted.focus();
}

/** @param {string} token */
async function enter(token, stay = false) {
  const signal = leave();
  const status = el("p.aside", { role: "status" }, "Signing in…");
  session.organiser = "";
  fill(root, drawBar("Console"), el("main.column", status));
  try {
    await signIn(token, { signal, onRetry: () => fill(status, WAITING) });
  } catch (error) {
    if (!signal.aborted) askForToken(sentenceFor(error));
    return;
  }
  if (stay) keepOnDevice(true);
  route();
}

function route() {
  const linked = tokenIn(location.hash);
  if (linked) {
    history.replaceState(null, "", location.pathname);
    return void enter(linked);
  }
  if (!session.organiser) return;
  const address = readAddress();
  if (!address.t) return drawHome(root, leave());
  if (address.project) return void showProjector(root, address.t, address.project, leave());
  closeDialogs();
  if (screen?.id !== address.t) screen = new TournamentScreen(root, address.t, leave());
  screen.show(address);
}

session.onSignedOut = (sentence) => askForToken(sentence, "warning");
addEventListener("hashchange", route);
if (tokenIn(location.hash)) route();
else if (keptToken()) void enter(keptToken());
else askForToken("");
