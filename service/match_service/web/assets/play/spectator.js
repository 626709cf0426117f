// One table, for someone who only watches.

/** @import { Extras } from "./screen.js" */
import { el, fill } from "../common/dom.js";
import { openReplay, saveLog } from "./files.js";
import { LiveView } from "./live-view.js";
import { drawButton, Screen, statusOf } from "./screen.js";

/**
 * Shows a match's public table in an element, until `close`. It holds one stream.
 * @param {HTMLElement} element The match fills it, so its size must not come from what it holds.
 * @param {Extras & { match: string, token?: string }} options An organiser's token opens a private match too.
 */
export function mountSpectator(element, options) {
  const { match, token = "", follow } = options;
  const live = new LiveView({ match, seat: 0, credentialFor: () => token, follow }, draw);
  const replay = { label: "Replay", run: () => openReplay(live) };
  const log = () => (token && live.view?.released ? [{ label: "Save the log", run: () => saveLog(live) }] : []);
  const screen = new Screen(element, live, options, { menu: () => (live.view ? [replay, ...log()] : []) });
  const status = el("h2.prompt", { "aria-live": "polite" });
  const analysis = drawButton({ label: "Analysis", run: () => openReplay(live, true) });
  const after = el("div.after", el("div.actions", analysis, drawButton(replay)), options.after);
  fill(screen.dock, el("header", status), after);

  function draw() {
    const { view, refusal } = live;
    if (refusal) return screen.refuse(refusal.message, [{ label: "Try again", run: () => live.reconnect() }]);
    if (view) {
      screen.cover();
      if (status.textContent !== statusOf(view)) fill(status, statusOf(view));
      after.hidden = !view.over;
      analysis.hidden = !(token && view.released);
      screen.dock.classList.toggle("over", view.over);
    }
    screen.draw(view?.over ? "Over" : "");
  }

  if (/^[0-9a-f]{16}$/.test(match)) void live.open();
  else screen.refuse("This link does not name a match. It should end in # and the 16 digits of the match's id.");
  return { close: () => live.close() };
}
