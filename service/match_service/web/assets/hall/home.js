// A player's own panel: where to be now, the deck, the rank, the rounds so far, and all that the link can do.

/** @import { Children } from "../common/dom.js" */
/** @import { LiveTournament } from "../tournament/live-tournament.js" */
/** @import { Own, Plan, Table, View } from "../tournament/messages.js" */
/** @import { Acts } from "./acts.js" */
import { openDialog } from "../common/dialog.js";
import { el } from "../common/dom.js";
import { drawName } from "../common/names.js";
import { clockText } from "../play/clocks.js";
import { CLOCKS_GO_ON } from "../play/rules.js";
import { drawFigures, drawPlayerRound } from "../tournament/rank.js";
import { redraw, redrawEach } from "../tournament/redraw.js";
import { slipText } from "../tournament/slip.js";
import { standingNotes } from "../tournament/standings.js";
import { counted, drawSentence } from "../tournament/words.js";

/**
 * @typedef {object} Ways What the page does for the panel.
 * @property {Acts} acts
 * @property {() => void} sit
 * @property {(match: string) => Promise<void>} replay
 * @property {() => void} receipts
 * @property {() => void} leave
 * @property {(player: number) => string} playerHref
 */

/** @param {Own} own */
export const hasJoined = ({ place }) =>
  place.table?.players.some(({ number, joined }) => joined && number === place.player.number);

/** @param {Own} own */
export function seatWords(own) {
  const games = own.place.table?.games?.length ?? 0;
  return hasJoined(own) ? "Back to your game" : games > 1 ? `Play game ${games}` : "Take your seat";
}

/**
 * The games of a series so far, the player's own first.
 * @param {Own} own
 */
export function seriesText({ place: { table, player } }) {
  const players = table?.players.toSorted(
    (a, b) => Number(b.number === player.number) - Number(a.number === player.number),
  );
  if (players?.length !== 2 || (table?.games?.length ?? 0) < 2) return "";
  const [won, lost] = players.map(({ gamesWon = 0 }) => gamesWon);
  return `${won > lost ? "You lead" : won < lost ? "You trail" : "It is level at"} ${won}–${lost}.`;
}

export class Home {
  #now = el("section.panel.stack.now", { "aria-live": "polite" });
  #deck = el("section.panel.stack");
  #rank = el("section.panel.stack");
  #rounds = el("ul.player-rounds");
  #played = el("section.panel.listing", el("h2", "Your rounds"), this.#rounds);
  #more = el("div.more");
  element = el("div.stack", this.#now, this.#deck, this.#rank, this.#played, this.#more);
  #live;
  #player;
  #ways;

  /**
   * @param {LiveTournament} live
   * @param {number} player
   * @param {Ways} ways
   */
  constructor(live, player, ways) {
    this.#live = live;
    this.#player = player;
    this.#ways = ways;
  }

  wanted() {
    return { standing: this.#player };
  }

  /** @param {View} view */
  draw({ tournament, standing }) {
    const { own, answered } = this.#live;
    if (!own) return;
    const { place, rounds } = own;
    const { acts, playerHref, receipts, leave } = this.#ways;
    const seats = place.table?.players.map(({ connected, ...lasting }) => lasting);
    redraw(this.#now, [{ ...place, table: { ...place.table, players: seats } }, own.round?.title], () =>
      this.#drawNow(own, tournament.plan),
    );
    this.#now.classList.toggle("due", Boolean(place.ticket || (place.table?.paper && !place.table.result)));
    this.#deck.hidden = !own.bringsDeck || (!place.deck && (own.deckFixed || Boolean(place.done)));
    redraw(this.#deck, [place.deck, own.deckFixed, place.player.hasDeck, Boolean(place.ticket)], () =>
      this.#drawDeck(own),
    );
    const played = rounds.filter(({ table }) => !table || table.result || table.games?.[0].result);
    if (answered)
      redraw(this.#rank, [standing, tournament.players], () =>
        standing
          ? [
              drawFigures(standing, tournament.players ?? 0),
              el(
                "p.aside.centred",
                standingNotes(standing) && `${standingNotes(standing)} · `,
                el("a", { href: playerHref(this.#player) }, "Why this rank"),
              ),
            ]
          : [],
      );
    this.#rank.hidden = !rounds.some(({ outcome }) => outcome) || !this.#rank.firstChild;
    this.#played.hidden = !played.length;
    const links = { playerHref, actions: (/** @type {Table} */ table) => this.#drawReplays(table) };
    redrawEach(this.#rounds, played.reverse(), (round) => drawPlayerRound(round, this.#player, links));
    const closed = tournament.status.endsWith("CLOSED");
    redraw(this.#more, [place.judgeCalled, place.done, place.player.dropped, closed], () => [
      !closed &&
        el("button", { onclick: () => acts.callJudge(), disabled: Boolean(place.judgeCalled) }, "Call a judge"),
      el("button", { onclick: receipts }, "Receipts"),
      el("button", { onclick: leave }, "Forget this link"),
      !place.done && !place.player.dropped && el("button.danger", { onclick: () => acts.drop() }, "Drop"),
    ]);
  }

  /**
   * @param {Own} own
   * @param {Plan} plan
   * @returns {Children}
   */
  #drawNow(own, plan) {
    const { place, round } = own;
    const { table, player } = place;
    const who = el("p.who-you-are", el("span.aside", "You are "), el("strong", drawName(player.name)));
    if (!table || table.result) {
      const outcome = own.rounds.find((one) => one.round === round?.number && (one.table || one.outcome))?.text;
      const heading = outcome
        ? `${round?.title}: ${outcome}`
        : place.done
          ? "No more rounds for you"
          : round
            ? "No table this round"
            : "You are in";
      const waits = !place.done && el("p.aside", "Keep this page open: your table appears here by itself.");
      return [who, el("h2", heading), el("p", drawSentence(place.text, table?.players)), waits];
    }
    const opponents = table.players.filter(({ number }) => number !== player.number);
    const limit = plan.match.clockSeconds;
    return [
      who,
      el(
        "div",
        el("h2.your-table", `Table ${table.number}`, el("span.aside", ` · ${round?.title}`)),
        el(
          "p.opponents",
          el("span.aside", "against "),
          opponents.flatMap(({ name }, index) => [index > 0 && ", ", drawName(name)]),
        ),
      ),
      seriesText(own) && el("p", seriesText(own)),
      table.needsJudge && !table.paper && el("p.notice.warning", "This table needs a judge."),
      ...(table.paper ? this.#drawSlips(table, plan) : []),
      !place.ticket && !table.paper && !table.needsJudge && el("p", drawSentence(place.text, table.players)),
      place.ticket && el("button.primary.large", { onclick: this.#ways.sit }, seatWords(own)),
      place.ticket && limit && el("p.aside", `You have ${clockText(limit * 1000)} for each decision. ${CLOCKS_GO_ON}`),
      place.ticket &&
        table.games?.length === 1 &&
        !table.players.some(({ joined }) => joined) &&
        el("p.aside", "To play with real cards, ask a judge before anyone sits down."),
    ];
  }

  /**
   * @param {Table} table
   * @param {Plan} plan
   */
  #drawSlips(table, plan) {
    const { acts } = this.#ways;
    const given = table.players.find(({ number }) => number === this.#player)?.slip;
    const other = table.players.find(
      ({ number, slip }) => number !== this.#player && slip && JSON.stringify(slip) !== JSON.stringify(given),
    );
    const theirs = other?.slip;
    const give = () => acts.giveResult(table, plan);
    if (!given && !theirs)
      return [
        el("p", "This table is played with real cards."),
        el("button.primary.large", { onclick: give }, "Give the result"),
      ];
    const wait = theirs
      ? "These differ. Agree on one, or call a judge."
      : "It counts once the rest of the table confirms it.";
    return [
      given && el("p", "You reported: ", el("strong", slipText(given, table, plan))),
      theirs && el("p", drawName(other.name), " reported: ", el("strong", slipText(theirs, table, plan))),
      given && el(theirs ? "p.notice.warning" : "p.aside", wait),
      theirs &&
        el("button.primary.large", { onclick: () => acts.report(theirs) }, given ? "Confirm theirs" : "Confirm"),
      el("button", { onclick: give }, "Give another result"),
    ];
  }

  /** @param {Own} own */
  #drawDeck({ place, deckFixed }) {
    const { deck, player } = place;
    const register = () => this.#ways.acts.registerDeck();
    if (!deck && !player.hasDeck) {
      const otherwise = "Without one, you choose a deck each time that you sit down.";
      const button = el(place.ticket ? "button" : "button.primary", { onclick: register }, "Register a deck");
      return [
        el("h2", "Your deck"),
        el("p", `Register one for every round that is yet to be paired. ${otherwise}`),
        button,
      ];
    }
    /** @type {(title: string, lines?: { count: number, card?: string }[]) => Children} */
    const listed = (title, lines = []) =>
      lines.length
        ? [
            el("h3", title),
            el(
              "ul",
              lines.map(({ count, card = "" }) => el("li", `${count} × `, drawName(card))),
            ),
          ]
        : [];
    const show = () => openDialog("Your deck", listed("Cards", deck?.cards), listed("Sideboard", deck?.sideboard));
    const size = deck?.cards?.reduce((sum, { count }) => sum + count, 0) ?? 0;
    return [
      el("h2", "Your deck"),
      el(
        "p",
        deck ? `Registered: ${counted(size, "card")}.` : "Registered, from the next round on.",
        deckFixed && " Only a judge can replace it.",
      ),
      el(
        "div.actions",
        deck && el("button", { onclick: show }, "See the list"),
        !deckFixed && el("button", { onclick: register }, "Replace it"),
      ),
    ];
  }

  /** @param {Table} table */
  #drawReplays({ games = [], round }) {
    return games
      .filter(({ result }) => result)
      .map(({ number, matchId }) => {
        const words = games.length > 1 ? `Game ${number}` : "Replay";
        const button = el(
          "button.quiet",
          { "aria-label": `Replay${games.length > 1 ? ` game ${number}` : ""} of round ${round}` },
          words,
        );
        button.onclick = async () => {
          [button.disabled, button.textContent] = [true, "Loading…"];
          await this.#ways.replay(matchId);
          [button.disabled, button.textContent] = [false, words];
        };
        return button;
      });
  }
}
