// The projector's view. A public tournament's needs no token, so it opens as a page of its own.

/** @import { Desk } from "./desk.js" */
import { el, fill } from "../common/dom.js";
import { session } from "./session.js";

/**
 * @param {Desk} desk
 * @param {string} label
 * @param {string} [code] The sign-up's, to show its QR code.
 */
export function projectorLink(desk, label, code) {
  const open = `projector#${desk.id}${code ? `.${code}` : ""}`;
  // A tab that has an opener starts with its token.
  const own = { href: desk.href({ project: code ?? "all" }), rel: "opener" };
  return el("a.button", { target: "_blank", ...(desk.plan.match.private ? own : { href: open }) }, label);
}

/**
 * @param {HTMLElement} root
 * @param {string} tournament
 * @param {string} code
 * @param {AbortSignal} signal The view is left.
 */
export async function showProjector(root, tournament, code, signal) {
  signal.addEventListener("abort", () => location.reload());
  document.head.append(el("link", { rel: "stylesheet", href: "assets/hall/projector.css" }));
  const { mountProjector } = await import("../hall/projector.js");
  const element = el("div");
  fill(root, element);
  mountProjector(element, { tournament, code: code === "all" ? undefined : code, token: session.token });
}
