// Giving a penalty, and lifting one.

/** @import { Desk } from "./desk.js" */
/** @import { Sender } from "./forms.js" */
import { el } from "../common/dom.js";
import { isolated } from "../common/names.js";
import { drawSentence } from "../tournament/words.js";
import { FormError, field, openForm, reasonField, selectOf } from "./forms.js";

const KINDS = [
  ["WARNING", "Warning", "It is on record, and changes nothing."],
  ["GAME_LOSS", "Game loss", "The present game, or else the next."],
  ["MATCH_LOSS", "Match loss", "The present table, or else the next."],
  ["DISQUALIFICATION", "Disqualification", "Paired no more, and ranked last."],
];

/** @param {[value: string | number, label: (Node | string)[]][]} choices The first is chosen. */
function radios(choices) {
  const inputs = choices.map(([value], index) =>
    el("input", { type: "radio", name: "choice", value, checked: !index }),
  );
  const labels = choices.map(([, label], index) => el("label.check", inputs[index], el("span", label)));
  return {
    element: el("div.slip", el("fieldset.choices", el("legend.spoken", "Which penalty"), labels)),
    chosen: () => inputs.find(({ checked }) => checked)?.value,
  };
}

/**
 * @param {Desk} desk
 * @param {{ number: number, name: string }} player
 */
export function openPenalty(desk, { number, name }) {
  const kind = radios(KINDS.map(([value, title, effect]) => [value, [el("strong", title), el("small.aside", effect)]]));
  const round = selectOf([[0, "The present or next"]]);
  round.append(...desk.view.titles.map((title, index) => el("option", { value: index + 1 }, title)));
  const roundField = field("In which round", round);
  const reason = reasonField(true);
  kind.element.onchange = () => {
    roundField.hidden = kind.chosen() !== "MATCH_LOSS";
  };
  roundField.hidden = true;
  openForm(`A penalty for ${isolated(name)}`, [kind.element, roundField, reason.element], {
    yes: "Give the penalty",
    danger: true,
    send(sender) {
      const given = {
        player: number,
        kind: `PENALTY_KIND_${kind.chosen()}`,
        round: roundField.hidden ? 0 : Number(round.value),
      };
      return desk.record(sender, { penaltyGiven: given }, reason.input.value);
    },
  });
}

/**
 * @param {Desk} desk
 * @param {Sender} asker
 * @param {{ number: number, name: string }} player
 */
export async function openLiftPenalty(desk, asker, player) {
  /** @type {{ penalties?: { entry: number, text: string }[] }} */
  const { penalties } = await desk.read(asker, "ListPenalties", { player: player.number });
  if (!penalties) throw new FormError(`Every penalty of ${isolated(player.name)} has been lifted.`);
  const which = radios(penalties.reverse().map(({ entry, text }) => [entry, drawSentence(text, [player])]));
  const reason = reasonField(true);
  const note = el("p.aside", "A ruling that it led to in a match stands, until you give that table another result.");
  openForm("Lift a penalty", [which.element, reason.element, note], {
    yes: "Lift it",
    send: (sender) => desk.record(sender, { penaltyLifted: { entry: Number(which.chosen()) } }, reason.input.value),
  });
  return "";
}
