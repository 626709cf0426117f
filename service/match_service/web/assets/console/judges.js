// Who holds a token, and what each of them did.

/** @import { Desk } from "./desk.js" */
import { call, MATCHES, stream } from "../common/connect.js";
import { openDialog } from "../common/dialog.js";
import { el, fill } from "../common/dom.js";
import { drawName, isolated } from "../common/names.js";
import { TOURNAMENTS } from "../tournament/live-tournament.js";
import { drawFoot, PAGE } from "../tournament/tables.js";
import { drawSentence } from "../tournament/words.js";
import { hrefOf } from "./address.js";
import { button, field, openForm, sentenceFor, textInput } from "./forms.js";
import { openQrCode } from "./qr.js";
import { ask, LONGEST_WAIT, session } from "./session.js";

/** @typedef {{ time: string, matchId?: string, entry: number, text: string }} Act */

/** @returns {Promise<string[]>} */
const organisers = async () => (await ask(`${MATCHES}/ListOrganisers`, {})).organisers ?? [];

/**
 * These have no command id, so they are never sent a second time unasked.
 * @param {string} method
 * @param {string} organiser
 */
const once = (method, organiser) => call(`${MATCHES}/${method}`, { organiser }, { credential: session.token });

function openNewJudge() {
  const name = textInput({ required: true, autofocus: true });
  const contents = [
    field("The judge's name", name, "It stands in the logs beside all that they do."),
    el("p.notice.warning", "A judge can do all that you can, in every tournament on this server."),
  ];
  openForm("Add a judge", contents, {
    yes: "Show the QR code",
    async send(sender) {
      const { token } = await once("IssueToken", name.value);
      const note = el("p", "Have them scan this now. It is shown once, and signs in whoever sees it.");
      await openQrCode(sender, `Sign in as ${isolated(name.value)}`, `${session.webUrl}/console#${token}`, note);
      return "";
    },
  });
}

/** @param {string} name */
function openRevoke(name) {
  const own = name === session.organiser && el("p.notice.warning", "That is you. You will need a new token.");
  const effect = el("p", drawName(name), " is signed out on every device at once. What they did stands.");
  openForm("Revoke the tokens?", [effect, own], {
    yes: "Revoke",
    danger: true,
    send: () => once("RevokeTokens", name).then(() => `The tokens of ${isolated(name)} are revoked.`),
  });
}

export function openJudges() {
  const list = el("ul.items");
  /** @param {() => void} next */
  const instead = (next) => () => {
    dialog.close();
    next();
  };
  const dialog = openDialog("Judges", list, button("Add a judge", instead(openNewJudge), "primary"));
  /** @param {string} name */
  const drawJudge = (name) =>
    el(
      "li",
      el("p", drawName(name), " ", name === session.organiser && el("span.badge", "you")),
      button(
        ["Revoke", el("span.spoken", ` ${isolated(name)}`)],
        instead(() => openRevoke(name)),
      ),
    );
  organisers().then(
    (names) => fill(list, names.map(drawJudge)),
    (error) => fill(list, el("li.notice.error", sentenceFor(error))),
  );
}

/** @param {Desk} desk */
export function openJudgeActs(desk) {
  // A judge whose token was revoked is on no list, so any name can be typed.
  const name = textInput({ required: true, autofocus: true, list: "judges", placeholder: session.organiser });
  const known = el("datalist", { id: "judges" });
  const [list, foot] = [el("ol.items.acts"), el("div.list-foot")];
  organisers().then((names) => known.append(...names.map((value) => el("option", { value }))), sentenceFor);

  /** @param {Act} act */
  const drawAct = ({ time, text, matchId }) =>
    el(
      "li",
      el(
        "time.aside",
        new Date(time).toLocaleString(undefined, { weekday: "short", hour: "2-digit", minute: "2-digit" }),
      ),
      el(
        "p",
        drawSentence(text),
        " ",
        matchId && el("a", { href: hrefOf({ t: desk.id, watch: matchId }) }, "The match"),
      ),
    );

  /** @type {(acts: Act[], most: number) => void} */
  const show = (acts, most) => {
    fill(list, acts.slice(0, most).map(drawAct));
    if (acts.length) drawFoot(foot, acts.length, most, () => show(acts, most + 2 * PAGE));
    else list.append(el("li", "Nobody of that name has done anything in this tournament."));
    foot.hidden = !acts.length;
    foot.querySelector("button")?.setAttribute("type", "button");
  };
  openForm("What a judge did", [field("The judge's name", name), known, list, foot], {
    yes: "Show",
    reads: true,
    async send({ signal }) {
      const request = { tournament: desk.id, organiser: name.value };
      const options = { credential: session.token, timeout: LONGEST_WAIT, signal };
      const acts = [];
      for await (const part of stream(`${TOURNAMENTS}/ListJudgeActs`, request, options)) acts.push(...part.acts);
      show(acts.reverse(), PAGE);
      return false;
    },
  });
}
