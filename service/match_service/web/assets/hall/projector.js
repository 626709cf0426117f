// A tournament on a wall: large type, no controls, and pages that turn by themselves.

/** @import { Round, Standing, Table, View } from "../tournament/messages.js" */
import { CallError, callUntilAnswered } from "../common/connect.js";
import { el, fill, styled, svg } from "../common/dom.js";
import { drawName } from "../common/names.js";
import { RoundClock } from "../tournament/clock.js";
import { HALL, LiveTournament } from "../tournament/live-tournament.js";
import { redraw } from "../tournament/redraw.js";
import { standingNotes } from "../tournament/standings.js";
import { tableNotes } from "../tournament/tables.js";
import { decimal, planText, progressText, recordText } from "../tournament/words.js";
import { RECONNECTING, refusalText } from "./page.js";

// In milliseconds.
const TURN = 8000;
const ROWS = 12;

/** @typedef {{ number: number, name: string, table?: Table }} Seated */

/**
 * @param {Round} round
 * @returns {Seated[]}
 */
function byName({ tables = [], byes = [] }) {
  const seated = tables.flatMap((table) => table.players.map(({ number, name }) => ({ number, name, table })));
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  return [...seated, ...byes].sort((one, other) => compare(one.name, other.name));
}

/** @param {Seated} seated */
function drawSeated({ number, name, table }) {
  const others = table?.players.filter((one) => one.number !== number) ?? [];
  const { result } = table ?? {};
  const outcome = result?.winners?.includes(number) ? "won" : result?.drawn?.includes(number) ? "drew" : "lost";
  const notes = table && result ? [!result.voided && outcome, ...tableNotes(table)].filter(Boolean).join(", ") : "";
  return el(
    "li",
    el("span.lead", table ? String(table.number) : "–"),
    el("strong", drawName(name)),
    // A pod has too many opponents for a row.
    el("span.detail", table ? others.length === 1 && ["v ", drawName(others[0].name)] : "bye"),
    notes && el("small", notes),
  );
}

/** @param {Standing} line */
const drawLine = (line) =>
  el(
    "li",
    el("span.lead", String(line.rank)),
    el("strong", drawName(line.player.name)),
    el("span.detail", el("small", standingNotes(line))),
    el("span.record", recordText(line)),
    el("b", decimal(line.points)),
  );

/**
 * Shows the players until round 1, then the pairings by name while tables are out, and otherwise the standings.
 * @param {HTMLElement} element
 * @param {{ tournament: string, code?: string, only?: string, token?: string }} options With the sign-up's `code`, its
 *   QR code is shown. `only` is "pairings" or "standings". An organiser's token opens a private tournament.
 */
export function mountProjector(element, { tournament, code, only, token }) {
  const live = new LiveTournament({ tournament, credential: token }, draw);
  const clock = new RoundClock(live.now, live.signal);
  const [heading, title, list, foot] = [el("div"), el("h2"), el("ul"), el("footer")];
  const invitation = el("aside", { hidden: true });
  const wall = el("div.projector", el("header", heading, clock.element), el("section", title, list), invitation, foot);
  let [page, pages, showing, invited] = [0, 1, "", false];
  fill(element, wall);

  /** @param {View} view */
  async function invite({ tournament: { signUp = false } }) {
    if (!code || signUp === invited) return;
    invited = signUp;
    invitation.hidden = true;
    try {
      if (signUp) {
        const { qrSize, qrPath } = await callUntilAnswered(
          `${HALL}/GetInvitation`,
          { tournament, code },
          live.callOptions,
        );
        const picture = { viewBox: `0 0 ${qrSize} ${qrSize}`, role: "img", "aria-label": "The QR code to sign up by" };
        fill(invitation, svg("svg", picture, svg("path", { d: qrPath })), el("p", "Scan to sign up"));
        invitation.hidden = !invited;
        draw();
      }
    } catch (error) {
      // Sign-up has been opened again since, with another code.
      if (!(error instanceof CallError)) throw error;
    }
  }

  function draw() {
    const { view, refusal, connected } = live;
    if (refusal) return fill(wall, el("h1", { role: "alert" }, refusalText(refusal)));
    if (!view) return redraw(foot, connected, () => (connected ? "Connecting…" : RECONNECTING));
    const summary = view.tournament;
    void invite(view);
    const progress = progressText(summary, view.latest?.title);
    redraw(heading, [summary.plan.name, progress], () => [el("h1", drawName(summary.plan.name)), el("p", progress)]);
    clock.show(Boolean(summary.tablesOut) && view.latest, { paper: summary.plan.paper });

    const part = !summary.round ? "players" : only || (summary.tablesOut ? "pairings" : "standings");
    const shows = `${part} ${view.latest?.entry}`;
    if (shows !== showing) [showing, page] = [shows, 0];
    const crowded = part === "players" || (part === "pairings" && (summary.players ?? 0) > 4 * ROWS);
    const room = (innerWidth > innerHeight ? 2 : 1) + Number(crowded) - Number(!invitation.hidden);
    const size = ROWS * Math.max(1, room);
    const seated = part === "pairings" && view.round ? byName(view.round) : [];
    const count = part === "pairings" ? seated.length : (summary.players ?? 0);
    pages = Math.max(1, Math.ceil(count / size));
    page %= pages;
    live.want(part === "pairings" ? { tables: true } : { standings: { skip: page * size, count: size } });
    const where = pages > 1 ? `Page ${page + 1} of ${pages}` : "";
    const plan = planText(summary, view.game);
    redraw(foot, [connected, where, plan], () => [
      el("p", connected ? plan : el("strong", RECONNECTING)),
      el("p", where),
    ]);
    if (!live.answered) return;

    const lines = view.standings?.lines ?? [];
    const shown = seated.slice(page * size, (page + 1) * size);
    const rows = pages > 1 ? size : Math.max(1, lines.length + shown.length);
    styled(list, { "--columns": Math.ceil(rows / ROWS), "--rows": Math.ceil(rows / Math.ceil(rows / ROWS)) });
    redraw(
      title,
      part,
      () => ({ players: "Players", pairings: "Find your name, and go to that table" })[part] ?? "Standings",
    );
    redraw(list, [part, lines, shown], () => {
      if (part === "players") return lines.map(({ player }) => el("li", el("strong", drawName(player.name))));
      return part === "pairings" ? shown.map(drawSeated) : lines.map(drawLine);
    });
  }

  const turning = setInterval(() => {
    page = (page + 1) % pages;
    draw();
  }, TURN);
  live.signal.addEventListener("abort", () => clearInterval(turning));
  addEventListener("resize", draw, { signal: live.signal });
  live.want({});
  return { close: () => live.close() };
}
