// A link on the screen, for a phone to scan.

/** @import { Children } from "../common/dom.js" */
/** @import { Sender } from "./forms.js" */
import { openDialog } from "../common/dialog.js";
import { el, svg } from "../common/dom.js";
import { CONSOLE } from "./session.js";

/**
 * @param {Sender} sender
 * @param {string} title
 * @param {string} link
 * @param {Children[]} contents
 */
export async function openQrCode(sender, title, link, ...contents) {
  const { size, path } = await sender.ask(`${CONSOLE}/DrawQrCode`, { text: link });
  const picture = { class: "qr-code", viewBox: `0 0 ${size} ${size}`, role: "img", "aria-label": "The link's QR code" };
  // On plain HTTP a page has no clipboard, so the link is there to be selected.
  const text = el("input", { readonly: true, value: link, "aria-label": "The link" });
  text.onfocus = () => text.select();
  const local = /^https?:\/\/(localhost|127\.|\[::1\])/.test(link);
  const unreachable = [
    "Only this computer can open this link. For phones, see ",
    el("code", "matchctl serve --help"),
    ".",
  ];
  openDialog(
    title,
    svg("svg", picture, svg("path", { d: path })),
    text,
    local && el("p.notice.warning", unreachable),
    ...contents,
  );
}
