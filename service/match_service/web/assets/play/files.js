// What can be taken from a match: its replay, its log and a seat's receipts.

/** @import { LiveView } from "./live-view.js" */
import { CallError, call, PAGES } from "../common/connect.js";
import { openDialog } from "../common/dialog.js";
import { el } from "../common/dom.js";
import { unsignedNote } from "./rules.js";

// In milliseconds. These calls wait their turn with audits.
const LONGEST_WAIT = 120_000;
const SHEETS_OF_A_REPLAY = /\/(base|table|replay)\.css$/;

/** @param {{ name: string, text: BlobPart }} file */
export function download({ name, text }) {
  const url = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  el("a", { href: url, download: name }).click();
  // A phone may ask where to put it before it reads it.
  setTimeout(() => URL.revokeObjectURL(url), LONGEST_WAIT);
}

/**
 * The answer, or undefined once the reader has been told why there is none.
 * @param {Pick<LiveView, "match" | "callOptions">} live
 * @param {string} method
 * @param {object} [request]
 */
export async function fetched(live, method, request = { matchId: live.match }) {
  try {
    return await call(`${PAGES}/${method}`, request, { ...live.callOptions, timeout: LONGEST_WAIT });
  } catch (error) {
    if (error instanceof CallError) openDialog("That did not work", el("p", error.message));
  }
}

/** @param {LiveView} live */
export async function saveLog(live) {
  const file = await fetched(live, "GetLogFile");
  if (file) download({ name: `${live.match}.jsonl`, text: file.text });
}

/**
 * The replay takes the page over, and going back loads the page again.
 * @param {Pick<LiveView, "match" | "callOptions" | "close">} live
 * @param {boolean} [analysis] Whether to open it at its analysis.
 */
export async function openReplay(live, analysis) {
  const replay = await fetched(live, "GetReplay");
  if (replay) await takeOverWithReplay(replay.data, live.callOptions.credential, () => live.close(), analysis);
}

/**
 * @param {string} data In JSON.
 * @param {string} credential The one that fetched it.
 * @param {() => void} leave Ends what the page showed before.
 * @param {boolean} [analysis]
 */
export async function takeOverWithReplay(data, credential, leave, analysis) {
  const link = el("link", { rel: "stylesheet", href: new URL("../replay/replay.css", import.meta.url).href });
  const styled = new Promise((resolve) => link.addEventListener("load", resolve));
  document.head.append(link);
  const [{ showReplay }, { serverOf }] = await Promise.all([
    import("../replay/replay.js"),
    import("../replay/server.js"),
    styled,
  ]);
  const replay = JSON.parse(data);
  leave();
  // The page's own styles use some of the replay's class names.
  for (const sheet of document.styleSheets) sheet.disabled = !SHEETS_OF_A_REPLAY.test(sheet.href ?? "");
  const back = () => location.reload();
  // The browser's Back button changes only the fragment, and the page that would follow it is gone.
  addEventListener("hashchange", back);
  showReplay(replay, { back, server: serverOf(replay.name, credential), analysis });
}

/** @param {LiveView} live */
export async function openReceipts(live) {
  // Another tab may have been sent what this one was not.
  await Promise.all(live.receipts.map((receipts) => receipts.load()));
  const files = live.receipts.flatMap((receipts) => receipts.files());
  const stored = live.receipts.every((receipts) => receipts.stored);
  openDialog(
    "Receipts",
    el(
      "p",
      files.length ? "These are all that the server signed and sent to your seat." : "This browser has none.",
      " With them, ",
      el("code", "matchctl audit LOG --receipts FILE"),
      " exposes a log that was rewritten or cut short.",
    ),
    !stored && el("p.notice.warning", "This browser does not store them. Save them before you close the page."),
    files.map((file) => el("button", { onclick: () => download(file) }, `Save ${file.name}`)),
    unsignedNote(),
  );
}
