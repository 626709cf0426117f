// Taking a roster: from a list or a sheet, or by letting players sign up.

import { el } from "../common/dom.js";
import { drawName, isolated } from "../common/names.js";
import { HALL } from "../tournament/live-tournament.js";
import { counted } from "../tournament/words.js";
import { checkbox, drawNotices, FormError, field, listFields, openForm, sentFile } from "./forms.js";
/** @import { Desk } from "./desk.js" */
/** @import { Sender } from "./forms.js" */
import { printLink } from "./printing.js";
import { projectorLink } from "./projecting.js";
import { openQrCode } from "./qr.js";
import { CONSOLE } from "./session.js";

/** @typedef {{ name: string, memberId?: string, deckFile?: string }} Listed */

/** @param {string} path */
const fileName = (path) =>
  path
    .replace(/.*[\\/]/, "")
    .normalize()
    .toLowerCase();

/** @param {Desk} desk */
export function openAddPlayers(desk) {
  const list = listFields({ typed: "Names, one on each line", file: "Or a sheet", example: "Ada\nBo\nCy" });
  const { dialog } = openForm("Add players", list.elements, {
    yes: "Preview",
    async send(sender) {
      const { players, notices } = await sender.ask(`${CONSOLE}/ReadRoster`, { file: await list.read() });
      openPreview(desk, players, notices, () => dialog.close());
      return false;
    },
  });
}

/**
 * It opens over the list, so that Cancel leads back to what was typed.
 * @param {Desk} desk
 * @param {Listed[]} listed
 * @param {string[] | undefined} notices
 * @param {() => void} onAdded
 */
function openPreview(desk, listed, notices, onAdded) {
  const onlyNew = checkbox("Leave out those who have entered already", true);
  const files = el("input", { type: "file", multiple: true });
  const withDecks = desk.takesDecks ? listed.filter(({ deckFile }) => deckFile).length : 0;
  const rows = listed.map(({ name, memberId, deckFile }) =>
    el(
      "li",
      drawName(name),
      " ",
      el(
        "span.aside",
        [memberId, deckFile].flatMap((text) => (text ? [drawName(text), " "] : [])),
      ),
    ),
  );
  const contents = [
    drawNotices(notices),
    el("ol.preview", { tabindex: 0, "aria-label": "The players" }, rows),
    withDecks &&
      field(`The sheet names ${counted(withDecks, "deck")}`, files, "Choose their files, or register them later."),
    desk.view.tournament.players && onlyNew.element,
    el("p.aside", "Names are public. No email address or phone number is kept."),
  ];

  /**
   * @param {Sender} sender
   * @param {Listed} player
   */
  async function deckOf(sender, { name, deckFile }) {
    if (!deckFile || !files.files?.length) return undefined;
    const file = [...files.files].find((one) => fileName(one.name) === fileName(deckFile));
    if (!file) throw new FormError(`${isolated(deckFile)}, the deck of ${isolated(name)}, is not among the files.`);
    return (
      await sender.ask(`${HALL}/ReadTournamentDeck`, { tournament: desk.id, ...(await sentFile(file, file.name)) })
    ).deck;
  }

  openForm("Check the list", contents, {
    yes: `Add ${counted(listed.length, "player")}`,
    async send(sender) {
      const players = [];
      for (const one of listed)
        players.push({ name: one.name, memberId: one.memberId, deck: await deckOf(sender, one) });
      /** @type {{ links: { existed?: boolean }[] }} */
      const { links } = await desk.command(sender, "AddPlayers", { players, onlyNew: onlyNew.input.checked });
      const before = links.filter(({ existed }) => existed).length;
      onAdded();
      return `Added ${counted(links.length - before, "player")}.${before ? ` ${before} had entered already.` : ""}`;
    },
  });
}

/**
 * Opens sign-up if it is not open, and shows its QR code.
 * @param {Desk} desk
 * @param {Sender} sender
 */
export async function showSignUp(desk, sender) {
  if (!desk.view.tournament.signUp) await desk.record(sender, { signUpSet: { open: true } });
  const { signUpLink, signUpCode } = await desk.ask(sender, "GetLinks", {
    players: desk.view.tournament.players ? [1] : [],
  });
  if (!signUpLink) throw new FormError("Sign-up has been closed.");
  await openQrCode(
    sender,
    "Scan to sign up",
    signUpLink,
    el("p.aside", "Anyone with this code can enter, until you close sign-up or pair a round."),
    el("div.actions.evenly", printLink(desk, "Print it", "sign-up"), projectorLink(desk, "Project it", signUpCode)),
  );
  return "";
}
