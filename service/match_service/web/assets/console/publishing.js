// Downloads the published folder as a zip, and shows how far the server has come with it.

/** @import { Desk } from "./desk.js" */
import { stream } from "../common/connect.js";
import { el, fill } from "../common/dom.js";
import { download } from "../play/files.js";
import { drawNotices, openForm } from "./forms.js";
import { CONSOLE, session } from "./session.js";

/** @param {Desk} desk */
export function openPublish(desk) {
  const bar = el("progress");
  const task = el("span");
  const progress = el("label.stack", { hidden: true }, task, bar);
  const outcome = el("div.stack", { role: "status" });
  const contents = [
    el("p", "It has every log, the standings, and a site that opens from ", el("code", "index.html"), "."),
    el(
      "p",
      "Unpack it, and put it on any web server. Anyone can check it with ",
      el("code", "matchctl audit FOLDER"),
      ".",
    ),
    desk.plan.match.private && el("p.notice.warning", "The tournament is private, and the folder shows all of it."),
    progress,
    outcome,
  ];

  /** @param {{ task: string, done?: number, total?: number }} reached */
  function show({ task: doing, done = 0, total }) {
    fill(task, total ? `${doing}: ${done.toLocaleString("en")} of ${total.toLocaleString("en")}` : `${doing}…`);
    if (total) Object.assign(bar, { max: total, value: done });
    else bar.removeAttribute("value");
  }

  /** @param {AbortSignal} [signal] */
  async function fetchZip(signal) {
    const parts = [];
    const options = { credential: session.token, signal };
    for await (const message of stream(`${CONSOLE}/Publish`, { tournament: desk.id }, options)) {
      const { zip, name, verdict, notices } = message;
      show(message.task ? message : { task: "Downloading" });
      if (zip) parts.push(new Blob([Uint8Array.from(atob(zip), (byte) => byte.charCodeAt(0))]));
      if (!name) continue;
      download({ name, text: new Blob(parts) });
      const tone = verdict === "clean" ? "" : "warning";
      const saved = el(
        `p.notice.${tone}`,
        el("code", name),
        " is in your downloads. Its audit says: ",
        el("strong", verdict),
        ".",
      );
      fill(outcome, saved, drawNotices(notices));
    }
  }

  openForm("The published folder", contents, {
    yes: "Download the zip",
    reads: true,
    async send({ signal }) {
      fill(outcome);
      show({ task: "Asking the server" });
      progress.hidden = false;
      await fetchZip(signal).finally(() => {
        progress.hidden = true;
      });
      return false;
    },
  });
}
