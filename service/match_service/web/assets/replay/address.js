// A link names an entry and a viewpoint, as in #entry=53&as=2.

/** @import { View } from "./data.js" */
import { el } from "../common/dom.js";
import { isolated } from "../common/names.js";

/**
 * @param {View} view
 * @param {number} entry
 */
export const addressOf = (view, entry) => `#entry=${entry}&as=${view.id}`;

/** @param {string} text */
const quoted = (text) => `"${isolated(text.slice(0, 40))}"`;

/**
 * What a link asks for, or else a notice that says why it cannot be had and offers what can.
 * Nothing is opened in its place, as another entry or viewpoint could show what the reader was not meant to see.
 * @param {string} hash
 * @param {View[]} views
 * @param {{ view: View, entry: number }} otherwise For what the link leaves out.
 * @returns {{ view: View, entry: number } | HTMLElement}
 */
export function readAddress(hash, views, otherwise) {
  const asked = new URLSearchParams(hash.slice(1));
  const [number, eyes] = [asked.get("entry") ?? String(otherwise.entry), asked.get("as") ?? otherwise.view.id];
  const count = views[0].frames.length;
  const stray = [...asked.keys()].find((key) => key !== "entry" && key !== "as");
  const view = stray === undefined ? views.find(({ id }) => id === eyes.toLowerCase()) : undefined;
  const entry = /^\d+$/.test(number) && Number(number) <= count ? Number(number) : 0;
  if (view && entry) return { view, entry };
  const problems = [
    stray !== undefined && `A link can name "entry" and "as", but not ${quoted(stray)}.`,
    !view && stray === undefined && `This page has no viewpoint ${quoted(eyes)}.`,
    !entry && `This match has no entry ${quoted(number)}. Its last is ${count}.`,
  ];
  const choices = view
    ? [
        ["First entry", addressOf(view, 1)],
        ["Last entry", addressOf(view, count)],
      ]
    : views.map((one) => [one.name, addressOf(one, entry || 1)]);
  return el(
    "main.column.stack",
    { id: "bad-link" },
    el("h1", "This link does not fit this page"),
    el("p.notice.warning", { role: "alert" }, problems.filter(Boolean).join(" ")),
    el("p", "Choose what to open."),
    el(
      "p.actions",
      choices.map(([name, href]) => el("a.button", { href }, name)),
    ),
  );
}
