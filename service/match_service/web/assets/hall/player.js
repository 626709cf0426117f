// One player's page for a whole tournament. It shows either the tournament or the player's seat.

import { CallError } from "../common/connect.js";
import { confirmed, openDialog } from "../common/dialog.js";
import { crossIcon, el, fill, iconButton } from "../common/dom.js";
/** @import { MenuItem } from "../play/screen.js" */
/** @import { Own } from "../tournament/messages.js" */
import { fragment } from "../common/fragment.js";
import { isolated } from "../common/names.js";
import { openReplay } from "../play/files.js";
import { mountSeat } from "../play/seat.js";
import { RoundClock } from "../tournament/clock.js";
import { LiveTournament } from "../tournament/live-tournament.js";
import { redraw } from "../tournament/redraw.js";
import { drawSentence } from "../tournament/words.js";
import { Acts } from "./acts.js";
import { Browsing } from "./browsing.js";
import { Home, hasJoined, seatWords, seriesText } from "./home.js";
import { newsIn } from "./news.js";
import { refusalText, refuse, root } from "./page.js";
import { openReceipts, TournamentReceipts, ticketFor } from "./receipts.js";
import { forget, remember, remembered } from "./remembered.js";

const DIFFERS = "The server's log differs from what it signed before. Save your receipts, and tell the organiser.";
const VIBRATION = [200, 100, 200];

/** @param {string} ticket */
const matchOf = (ticket) => ticket.split(".")[1];

export class PlayerPage {
  #notices = el("div.news", { role: "status" });
  #banner = el("div");
  #next = el("div.stack.next", { "aria-live": "polite" });
  #overReplay = el("button.primary.over-replay", { onclick: () => location.reload() });
  /**
   * `match` is the one that the seat follows, and `ended` the last that it saw end.
   * @type {{ close: () => void, match: string, ended?: string } | undefined}
   */
  #seat;
  /**
   * What the player was last alerted to. Undefined until the first place has come.
   * @type {{ due: string, news: number } | undefined}
   */
  #alerted;
  #rememberedAs = "";
  #read;
  #link;
  #receipts;
  #live;
  #acts;
  #browsing;
  #clock;

  /** @param {{ link: string, player: number, tournament: string }} read */
  constructor({ link, player, tournament }) {
    this.#link = link;
    this.#read = remembered(link)?.read ?? 0;
    this.#receipts = new TournamentReceipts(tournament, player);
    this.#live = new LiveTournament({ credential: link, keeper: this.#receipts, whileHidden: true }, () =>
      this.#draw(),
    );
    this.#acts = new Acts(this.#live, () => this.#draw());
    this.#clock = new RoundClock(this.#live.now, this.#live.signal);
    const home = new Home(this.#live, player, {
      acts: this.#acts,
      sit: () => this.#sit(true),
      replay: (match) => this.#replay(match),
      receipts: () => openReceipts(this.#live, this.#receipts),
      leave: () => this.#leave(),
      playerHref: (number) => `#${link}/player/${number}`,
    });
    this.#browsing = new Browsing(this.#live, link, { home, own: player });
  }

  async start() {
    await this.#receipts.load();
    this.browse();
  }

  /** Leaves the seat, if it is open, for the part of the tournament that the address names. */
  browse() {
    this.#seat?.close();
    this.#seat = undefined;
    root.className = "";
    if (!this.#browsing.element.isConnected) fill(root, this.#browsing.element);
    fill(this.#browsing.above, this.#notices);
    this.#browsing.open();
    this.#draw();
  }

  /** @param {boolean} tapped False when the page comes back to a game by itself, and so must not join one. */
  #sit(tapped) {
    const { ticket, deck } = this.#live.own?.place ?? {};
    if (!ticket || this.#seat?.match === matchOf(ticket)) return;
    this.#seat?.close();
    // A reload then comes back to the seat.
    history.replaceState(null, "", `#${this.#link}`);
    const seat = { match: matchOf(ticket), ended: "", close: () => mounted.close() };
    /** @type {MenuItem[]} */
    const menu = [
      { label: "Call a judge", run: () => this.#acts.callJudge() },
      { label: "The tournament", run: () => this.browse() },
    ];
    root.className = "seated";
    fill(this.#banner, this.#notices);
    const mounted = mountSeat(root, {
      ticket,
      deck,
      joinAtOnce: tapped,
      menu,
      header: this.#clock.element,
      banner: this.#banner,
      after: this.#next,
      onOver: ({ id }) => {
        seat.ended = id;
        this.#draw();
      },
      follow: (following) => {
        seat.match = matchOf(following.credential ?? "");
        this.#receipts.noteSeat(following.credential ?? "");
        return this.#live.carry(following);
      },
    });
    this.#seat = seat;
    this.#live.want();
    this.#draw();
  }

  #draw() {
    const { own, view, refusal } = this.#live;
    if (refusal) return this.#refuse(refusal);
    if (!own || !view) return this.#browsing.draw();
    const { place } = own;
    const [name, tournament] = [place.player.name, view.tournament.plan.name];
    if (this.#rememberedAs !== name) remember(this.#link, { name, tournament });
    this.#rememberedAs = name;
    if (this.#alerted === undefined && place.ticket && hasJoined(own) && !fragment().includes("/")) {
      this.#alerted = { due: "", news: Infinity };
      return void this.#sit(false);
    }
    const seat = this.#seat;
    const ready = place.ticket && matchOf(place.ticket) !== seat?.match;
    const due = this.#due(own, Boolean(ready));
    this.#drawNotices(own, Boolean(ready));
    this.#clock.show(!place.table?.result && place.table && own.round, place.table);
    if (seat) this.#drawNext(own, Boolean(ready));
    else this.#browsing.draw();
    if (!root.isConnected) {
      // A replay has taken the page over.
      fill(this.#overReplay, due);
      if (due) document.body.append(this.#overReplay);
      else this.#overReplay.remove();
    }
    if (due || (root.isConnected && (!seat || seat.ended === seat.match)))
      document.title = [due && `● ${due}`, isolated(name), isolated(tournament)].filter(Boolean).join(" · ");
  }

  /**
   * What waits for the player, in a few words. The phone vibrates when that is new, and for news.
   * @param {Own} own
   * @param {boolean} ready
   */
  #due(own, ready) {
    const { table, player } = own.place;
    const { round } = own;
    const paper = table?.paper && !table.result;
    const others = paper && table.players.filter(({ slip }) => slip).map(({ number }) => number);
    const toConfirm = others && others.length > 0 && !others.includes(player.number);
    const games = table?.games?.length ?? 0;
    const where = `${round?.title}: table ${table?.number}${games > 1 ? `, game ${games}` : ""}`;
    const due = toConfirm ? "Confirm the result" : ready || (paper && others && !others.length) ? where : "";
    const news = newsIn(this.#receipts.entries, 0).at(-1)?.entry ?? 0;
    const [before, alerted] = [this.#alerted, { due: `${round?.entry} ${due}`, news }];
    const isNew = before && (news > before.news || (due && !hasJoined(own) && alerted.due !== before.due));
    if (isNew && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(VIBRATION);
    this.#alerted = alerted;
    return due;
  }

  /**
   * @param {Own} own
   * @param {boolean} ready
   */
  #drawNotices(own, ready) {
    const news = newsIn(this.#receipts.entries, this.#read);
    const { differs } = this.#receipts;
    const sending = [...this.#acts.sending];
    const elsewhere = ready && !this.#seat && fragment().includes("/") && seatWords(own);
    const dismiss = () => {
      this.#read = news[news.length - 1].entry;
      remember(this.#link, { read: this.#read });
      this.#draw();
    };
    redraw(this.#notices, [news, differs, sending, own.place.judgeCalled, elsewhere], () => [
      differs &&
        el(
          "div.notice.error",
          el("p", DIFFERS),
          el("button", { onclick: () => openReceipts(this.#live, this.#receipts) }, "Receipts"),
        ),
      ...sending.map((what) => el("div.notice", el("p", `Sending ${what}…`))),
      own.place.judgeCalled && el("div.notice", el("p", "You have called a judge. Stay at your table.")),
      news.length > 0 &&
        el(
          "div.notice.warning",
          el(
            "div",
            news.map(({ text }) => el("p", drawSentence(text))),
          ),
          iconButton("Dismiss", crossIcon(), { onclick: dismiss }),
        ),
      elsewhere &&
        el(
          "div.notice",
          el("p", "Your table is waiting."),
          el("a.button.primary", { href: `#${this.#link}` }, "Go to it"),
        ),
    ]);
  }

  /**
   * What follows a game, under its result.
   * @param {Own} own
   * @param {boolean} ready
   */
  #drawNext(own, ready) {
    const { text, table, ticket } = own.place;
    const [series, words] = [seriesText(own), seatWords(own)];
    const back = el(ready ? "button" : "button.primary", { onclick: () => this.browse() }, "The tournament");
    // The result may have yet to reach the tournament's log.
    const told = ready || !ticket;
    redraw(this.#next, [text, series, ready, ticket, words], () => [
      told && el("p", drawSentence(text, table?.players), !table?.result && series && ` ${series}`),
      el("div.actions", ready && el("button.primary", { onclick: () => this.#sit(true) }, words), back),
    ]);
  }

  /** @param {string} match */
  async #replay(match) {
    try {
      const credential = await ticketFor(this.#live, match);
      await openReplay({
        match,
        callOptions: { credential, signal: this.#live.signal },
        close: () => this.#live.want(),
      });
      this.#draw();
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      openDialog("That did not work", el("p", error.message));
    }
  }

  async #leave() {
    const detail =
      "You stay in the tournament, and need your link or its QR code to come back. The browser's history may still have it.";
    if (!(await confirmed("Forget this link on this device?", detail, "Forget"))) return;
    this.#live.close();
    forget(this.#link);
    location.replace("./");
  }

  /** @param {CallError} refusal */
  #refuse(refusal) {
    this.#live.close();
    this.#seat?.close();
    this.#seat = undefined;
    if (refusal.reason === "BAD_CREDENTIAL") forget(this.#link);
    const bad =
      "This link was replaced, or is not valid. Ask the organiser for yours: you keep your place and results.";
    const receipts =
      this.#receipts.entries.length > 0 &&
      el("button", { onclick: () => openReceipts(this.#live, this.#receipts) }, "Receipts");
    const again = el("button", { onclick: () => location.reload() }, "Try again");
    refuse(
      "This link does not work",
      refusal.reason === "BAD_CREDENTIAL" ? bad : refusalText(refusal),
      again,
      receipts,
    );
  }
}
