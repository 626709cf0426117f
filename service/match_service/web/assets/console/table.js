// One table, live: its seats, its games, and all that a judge can do at it.

/** @import { Game, Table, TablePlayer } from "../tournament/messages.js" */
/** @import { Desk } from "./desk.js" */
import { openDialog } from "../common/dialog.js";
import { el } from "../common/dom.js";
import { drawName, isolated } from "../common/names.js";
import { clockText } from "../play/clocks.js";
import { RoundClock } from "../tournament/clock.js";
import { redraw } from "../tournament/redraw.js";
import { drawOverturned } from "../tournament/tables.js";
import { drawSentence } from "../tournament/words.js";
import { actButton, button, openForm, reasonField } from "./forms.js";
import { openPenalty } from "./penalties.js";
import { openResult } from "./result.js";
import { openTime } from "./rounds.js";
import { openRuling } from "./rulings.js";
import { openLook } from "./watching.js";

/** @param {Table} table */
const isOnline = ({ paper, result, games }) => !paper && !result && games?.some((game) => !game.result);

/**
 * A server knows only of its own connections, and the player may be on a replica. So nobody is called disconnected.
 * @param {TablePlayer} player
 * @param {Table} table
 */
export function absence({ joined, connected, penalties }, table) {
  if (!isOnline(table) || penalties?.length) return "";
  return joined ? (connected ? "" : "not seen") : "not joined";
}

/**
 * @param {Element} element
 * @param {TablePlayer} player
 * @param {Table} table
 */
export function drawSeatMarks(element, player, table) {
  const away = absence(player, table);
  const used = isOnline(table) && player.joined ? clockText((player.secondsUsed ?? 0) * 1000) : "";
  const reported = Boolean(player.slip && !table.result);
  redraw(element, [away, used, reported], () => [
    away && el("span.badge.away", away),
    reported && el("span.badge", "gave a result"),
    used && el("span.used", { title: "Time used" }, used, el("span.spoken", " used")),
  ]);
}

/** @type {(desk: Desk, table: Table) => void} */
function openOnPaper(desk, { round, number }) {
  const reason = reasonField();
  const effect = el(
    "p",
    "Its players use real cards, and its result comes by a slip. Its online match is void for good.",
  );
  openForm(`Put table ${number} on paper?`, [effect, reason.element], {
    yes: "Put it on paper",
    danger: true,
    send: (sender) => desk.record(sender, { tableOnPaper: { round, table: number } }, reason.input.value),
  });
}

/**
 * @param {Desk} desk
 * @param {number} number A table of the round that is shown.
 */
export function openTable(desk, number) {
  const { round } = desk.view;
  const opened = round?.tables?.[number - 1];
  if (!round || !opened) return;
  const closed = new AbortController();
  const clock = new RoundClock(desk.live.now, closed.signal);
  const marks = opened.players.map(() => el("span.seat-marks"));
  const [outcome, actions, games] = [el("div"), el("div.actions.evenly"), el("div.stack")];
  /** @type {(label: string | (Node | string)[], next: () => unknown, kind?: string) => HTMLElement} */
  const instead = (label, next, kind) =>
    button(
      label,
      () => {
        dialog.close();
        next();
      },
      kind,
    );
  const seats = opened.players.map((player, index) =>
    el(
      "li",
      el(
        "p",
        el("a", { href: desk.href({ tab: "tables", player: player.number }) }, drawName(player.name)),
        " ",
        marks[index],
      ),
      instead(
        ["Penalty", el("span.spoken", ` for ${isolated(player.name)}`)],
        () => openPenalty(desk, player),
        "quiet",
      ),
    ),
  );
  const dialog = openDialog(
    `Table ${number} · ${round.title}`,
    el("div", clock.element),
    el("ul.items", seats),
    outcome,
    actions,
    games,
  );
  dialog.addEventListener("close", () => closed.abort());

  /** @type {(game: Game, several: boolean) => HTMLElement} */
  const drawGame = (game, several) =>
    el(
      "section.stack.game",
      el(
        "div",
        el("h3", several ? `Game ${game.number}` : "Its match"),
        several && game.result && el("p.aside", drawSentence(game.result)),
      ),
      el(
        "div.actions.evenly",
        el("a.button", { href: desk.href({ watch: game.matchId }) }, game.result ? "View" : "Watch"),
        actButton("Ruling", async () => {
          await openRuling(game.matchId);
          dialog.close();
          return "";
        }),
        !game.result && instead("See secrets", () => openLook(desk, game.matchId)),
      ),
    );

  desk.follow(() => {
    const shown = desk.view.round;
    const table = shown?.entry === round.entry && shown.tables?.[number - 1];
    if (!table) return dialog.close();
    const { result, paper, players, deadline } = table;
    const played = paper ? [] : (table.games ?? []);
    const unjoined = !paper && !result && played.length === 1 && !players.some(({ joined }) => joined);
    clock.show(!result && shown, table);
    /** @type {HTMLElement} */ (clock.element.parentElement).hidden = Boolean(result || !deadline);
    for (const [index, player] of players.entries()) drawSeatMarks(marks[index], player, table);
    redraw(outcome, [result, table.earlierResults, played, table.needsJudge], () => [
      table.needsJudge && el("p.notice.warning", "Only a judge can give this table its result."),
      result && el("p", drawSentence(result.text, players)),
      ...[drawOverturned(table)].flat(),
    ]);
    outcome.hidden = !outcome.children.length;
    redraw(actions, [Boolean(result), unjoined, Boolean(deadline)], () => [
      instead(result ? "Correct the result" : "Enter the result", () => openResult(desk, number), "primary"),
      !result && deadline && instead("More time", () => openTime(desk, table)),
      unjoined && instead("Put on paper", () => openOnPaper(desk, table)),
    ]);
    games.hidden = !played.length;
    redraw(games, played, () => played.map((game) => drawGame(game, desk.plan.bestOf > 1 || played.length > 1)));
  }, closed.signal);
}
