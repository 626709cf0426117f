// The form for a new tournament. It needs a name and a game, and folds the rest away.

/** @import { Sender } from "./forms.js" */
/** @import { Game } from "./session.js" */
import { el, fill } from "../common/dom.js";
import { TOURNAMENTS } from "../tournament/live-tournament.js";
import { go } from "./address.js";
import { checkbox, field, numberInput, openForm, selectOf, sentFile, textInput } from "./forms.js";
import { CONSOLE, session } from "./session.js";

const TIE_BREAKS = "In order, from omw, gw, ogw, buchholz, buchholz-cut1, sonneborn-berger and head-to-head; or none.";

/**
 * 0 if it is empty or does not apply.
 * @param {HTMLInputElement | HTMLSelectElement} control
 */
const countIn = (control) => (control.disabled ? 0 : Number(control.value));

/**
 * @param {HTMLInputElement | HTMLSelectElement} control
 * @param {boolean} applies
 */
function offer(control, applies) {
  control.disabled = !applies;
  /** @type {HTMLElement} */ (control.parentElement).hidden = !applies;
}

/**
 * The fields that depend on the game.
 * @param {Game} game
 */
function gameFields({ info, ownFile }) {
  const options = (info.options ?? []).map((option) => ({
    ...option,
    input: textInput({ placeholder: option.defaultValue, autocapitalize: "off" }),
  }));
  const file = el("input", { type: "file" });
  const elements = [
    ownFile && field(`Your own ${ownFile}`, file, `Without a file, the house ${ownFile} is used.`),
    ...options.map(({ name, input, meaning, allowed }) => field(name, input, `${meaning}. Takes ${allowed}.`)),
  ];

  /** @param {Sender} sender */
  async function read(sender) {
    const chosen = file.files?.[0];
    const game = { game: info.id, rulesVersion: info.rulesVersion };
    const own =
      chosen && (await sender.ask(`${CONSOLE}/ReadMaterials`, { ...game, file: await sentFile(chosen, chosen.name) }));
    const given = options.map(({ name, input }) => ({ name, value: input.value.trim() }));
    return { ...game, options: given.filter(({ value }) => value), materials: own?.materials };
  }
  return { elements, read };
}

export function openNewTournament() {
  const name = textInput({ required: true, autofocus: true, placeholder: "Friday night" });
  const game = selectOf(session.games.map(({ info }) => [info.id, info.title]));
  const seats = selectOf([]);
  const format = selectOf([
    ["SWISS", "Swiss"],
    ["ROUND_ROBIN", "Round robin"],
    ["KNOCKOUT", "Knockout"],
  ]);
  const bestOf = selectOf([1, 2, 3, 5, 7, 9].map((games) => [games, games > 1 ? `Best of ${games}` : "One game"]));
  const rounds = numberInput({ max: 30, placeholder: "As usual" });
  const cut = numberInput({ min: 2, max: 2048, placeholder: "No cut" });
  const minutes = numberInput({ max: 20_160, placeholder: "No limit" });
  const clock = numberInput({ max: 604_800, placeholder: "No clock" });
  const points = textInput({ placeholder: "3, 1, 0" });
  const tieBreaks = textInput({ placeholder: "omw, gw, ogw", autocapitalize: "off" });
  const paper = checkbox("Play with real cards, and enter slips");
  const closed = checkbox("Private: only players and organisers can look on");
  const ofGame = el("div.stack");
  const contents = [
    field("Name", name),
    el("div.pair", field("Game", game), field("Players at a table", seats)),
    el(
      "details",
      el("summary", "Format and scoring"),
      el(
        "div.stack",
        el("div.pair", field("Format", format), field("At each table", bestOf)),
        el("div.pair", field("Swiss rounds", rounds), field("Then cut to the top", cut)),
        field("Points for a win, a draw and a loss", points),
        field("Tie-breaks", tieBreaks, TIE_BREAKS),
      ),
    ),
    el(
      "details",
      el("summary", "Time, paper and privacy"),
      el(
        "div.stack",
        el("div.pair", field("Minutes a round", minutes), field("Seconds a decision", clock)),
        el("div", paper.element, closed.element),
      ),
    ),
    el("details", el("summary", "The game's options"), ofGame),
  ];
  /** @type {ReturnType<typeof gameFields>} */
  let own;

  function arrange() {
    offer(seats, seats.length > 1);
    offer(bestOf, seats.value === "2");
    offer(rounds, format.value === "SWISS");
    offer(cut, format.value === "SWISS");
    offer(tieBreaks, format.value !== "KNOCKOUT");
    offer(clock, !paper.input.checked);
  }

  function chooseGame() {
    const chosen = session.games[game.selectedIndex];
    own = gameFields(chosen);
    fill(ofGame, own.elements.some(Boolean) ? own.elements : el("p.aside", "It has none."));
    fill(
      seats,
      chosen.info.seats.map((count) => el("option", String(count))),
    );
    arrange();
  }

  /** @param {Sender} sender */
  async function send(sender) {
    const match = { seats: Number(seats.value), clockSeconds: countIn(clock), private: closed.input.checked };
    const plan = {
      name: name.value,
      match: { ...match, ...(await own.read(sender)) },
      format: `TOURNAMENT_FORMAT_${format.value}`,
      rounds: countIn(rounds),
      cut: countIn(cut),
      bestOf: countIn(bestOf),
      points: points.value.trim(),
      tieBreaks: tieBreaks.disabled ? [] : tieBreaks.value.split(/[\s,;]+/).filter(Boolean),
      roundMinutes: countIn(minutes),
      paper: paper.input.checked,
    };
    const { tournament } = await sender.command(`${TOURNAMENTS}/CreateTournament`, { plan });
    go({ t: tournament.id });
    return "";
  }

  game.onchange = chooseGame;
  chooseGame();
  const { dialog } = openForm("New tournament", contents, { yes: "Create", send });
  dialog.onchange = arrange;
  // A browser cannot point at a field that is folded away.
  dialog.addEventListener(
    "invalid",
    ({ target }) => /** @type {Element} */ (target).closest("details")?.setAttribute("open", ""),
    true,
  );
}
