// A ruling in one match.

/** @import { View } from "../play/view.js" */
import { MATCHES, PAGES, stream } from "../common/connect.js";
import { el, fill } from "../common/dom.js";
import { drawName, isolated } from "../common/names.js";
import { changed } from "../play/changes.js";
import { FormError, field, numberInput, openForm, reasonField, selectOf } from "./forms.js";
import { session } from "./session.js";

/** @typedef {{ label: string, effect: string, fields?: HTMLElement[], ruling: () => object }} Kind */

/**
 * The match as a spectator sees it, or the rewind that goes on in its place.
 * @param {string} matchId
 * @returns {Promise<View>}
 */
async function viewOf(matchId) {
  for await (const { changes } of stream(`${PAGES}/WatchTable`, { matchId }, { credential: session.token })) {
    if (!changes) continue;
    const view = changed(undefined, JSON.parse(changes));
    return view.supersededBy ? viewOf(view.supersededBy) : view;
  }
  throw new FormError("The match could not be read. Try again.");
}

/** @type {(view: View) => Kind} */
function resultKind({ frame: { players } }) {
  const outcomes = players.map(() =>
    selectOf([
      ["", "Choose…"],
      ["winners", "Wins"],
      ["lost", "Loses"],
      ["drawn", "Draws"],
      ["voided", "Does not count"],
    ]),
  );
  for (const outcome of outcomes) outcome.required = true;
  /** @param {string} wanted */
  const seats = (wanted) => outcomes.flatMap(({ value }, index) => (value === wanted ? index + 1 : []));
  return {
    label: "Give the game's result",
    effect: "It ends this game, or replaces its result. The table's result follows.",
    fields: [
      el(
        "div.pair",
        players.map((name, index) => field(drawName(name), outcomes[index])),
      ),
    ],
    ruling: () => ({ result: { winners: seats("winners"), drawn: seats("drawn"), voided: seats("voided") } }),
  };
}

/**
 * The rulings that fit a match as it stands, the mildest first.
 * @param {View} view
 * @returns {Kind[]}
 */
function kindsFor(view) {
  const { frame, story, pause, over, clockSeconds, out } = view;
  const note = {
    label: "Note",
    effect: "It puts your reason on record, and changes nothing.",
    ruling: () => ({ note: {} }),
  };
  if (over) return [note, resultKind(view)];
  /** @type {[number, string][]} */
  const seats = frame.players.map((name, index) => [index + 1, isolated(name)]);
  const [timed, seconds] = [
    selectOf([[0, "Everyone"], ...seats]),
    numberInput({ required: true, max: 86_400, value: 60 }),
  ];
  const removed = selectOf([["", "Choose…"], ...seats.filter(([seat]) => !out.includes(seat))]);
  removed.required = true;
  const lines = [...new Map(story.map(({ last, text }) => [last, text]))].filter(([last]) => last < view.entry);
  const at = selectOf(
    [...lines.reverse(), /** @type {[number, string]} */ ([1, "The opening"])].map(([last, text]) => [
      last,
      `${last}. ${text}`,
    ]),
  );
  /** @type {(Kind | false | 0)[]} */
  const kinds = [
    pause
      ? { label: "Resume", effect: "Play and the clocks go on.", ruling: () => ({ resume: {} }) }
      : {
          label: "Pause",
          effect: "The clocks stop, and nobody can move until you resume.",
          ruling: () => ({ pause: {} }),
        },
    note,
    clockSeconds && {
      label: "Add time to a clock",
      effect: "It extends the open decision, or else the next one.",
      fields: [el("div.pair", field("For", timed), field("Seconds", seconds))],
      ruling: () => ({ addTime: { seat: Number(timed.value), seconds: Number(seconds.value) } }),
    },
    {
      label: "Rewind",
      effect: "The players take their seats again, and go on from there with new dice. It cannot be undone.",
      fields: [field("The last entry that stands", at)],
      ruling: () => ({ rewind: { at: Number(at.value) } }),
    },
    resultKind(view),
    seats.length > 2 && {
      label: "Remove a seat",
      effect: "That player leaves this game for good, and the others play on.",
      fields: [field("Whose", removed)],
      ruling: () => ({ remove: { seat: Number(removed.value) } }),
    },
  ];
  return kinds.flatMap((kind) => kind || []);
}

/** @param {string} match */
export async function openRuling(match) {
  const view = await viewOf(match);
  const kinds = kindsFor(view);
  const kind = selectOf(kinds.map(({ label }, index) => [index, label]));
  kind.autofocus = true;
  const details = el("div.stack");
  const reason = reasonField(true);
  const who = el(
    "p",
    view.frame.players.flatMap((name, index) => [index > 0 && " v ", drawName(name)]),
  );
  const { submit } = openForm("A ruling", [who, field("Kind", kind), details, reason.element], {
    yes: "",
    async send(sender) {
      const ruling = { ...kinds[kind.selectedIndex].ruling(), reason: reason.input.value };
      const { entry } = await sender.command(`${MATCHES}/Rule`, { matchId: view.id, ruling });
      return `The ruling is entry ${entry} of the match's log.`;
    },
  });
  function arrange() {
    const { label, effect, fields } = kinds[kind.selectedIndex];
    fill(details, el("p.notice", effect), fields);
    fill(submit, label);
  }
  kind.onchange = arrange;
  arrange();
}
