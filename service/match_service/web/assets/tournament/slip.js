// A table's result, as its players or a judge give it.

/** @import { Plan, Score, Slip, Table } from "./messages.js" */
import { el } from "../common/dom.js";
import { drawName, isolated } from "../common/names.js";

/** @param {Score} score */
const scoreWords = ({ won = 0, lost = 0, drawn = 0 }) => `${won}–${lost}${drawn ? `–${drawn}` : ""}`;

/**
 * @param {Slip} slip
 * @param {Table} table
 * @param {Plan} plan
 */
export function slipText({ winner, drawn = [], score, forfeit }, { players }, { bestOf }) {
  const named = players.filter(({ number }) => number === winner || drawn.includes(number));
  const names = named.map(({ name }) => isolated(name)).join(", ");
  const what = winner
    ? `${names} won`
    : drawn.length === players.length
      ? "A draw"
      : names
        ? `${names} drew`
        : "All lost";
  return what + (forfeit ? " by forfeit" : bestOf > 1 && score ? ` ${scoreWords(score)}` : "");
}

/**
 * A form whose `slip` is undefined until it is filled in. The server has the last word on what a score may be.
 * @param {Table} table
 * @param {Plan} plan
 * @param {{ knockout?: boolean, judge?: boolean, onChange?: () => void }} [options] Only a judge gives a forfeit.
 */
export function slipFields(table, { bestOf }, { knockout, judge, onChange } = {}) {
  const { players } = table;
  const group = `slip-${table.round}-${table.number}`;
  const needed = Math.floor(bestOf / 2) + 1;
  /** @type {(label: Node | string, value: number | string) => HTMLElement} */
  const choice = (label, value) => el("label.check", el("input", { type: "radio", name: group, value }), label);
  const choices = el(
    "fieldset.choices",
    el("legend", "Who won?"),
    players.map(({ number, name }) => choice(drawName(name), number)),
    !knockout && choice("A draw", "draw"),
    judge && choice("Nobody: all lose", 0),
  );
  const drawers = players.map(() => el("input", { type: "checkbox", checked: true }));
  const whoDrew = el(
    "fieldset.choices",
    el("legend", "Who shares the draw?"),
    players.map(({ name }, index) => el("label.check", drawers[index], drawName(name))),
  );
  /** @type {(label: string, most: number) => [HTMLElement, HTMLSelectElement]} */
  const count = (label, most) => {
    const select = el(
      "select",
      Array.from({ length: most + 1 }, (_, games) => el("option", String(games))),
    );
    return [el("label.field", el("span", label), select), select];
  };
  const [[wonField, won], [lostField, lost], [drawnField, drawn]] = [
    count("", needed),
    count("Lost", bestOf - needed),
    count("Drawn", bestOf),
  ];
  const games = el("fieldset.games", el("legend", "Games"), wonField, lostField, drawnField);
  const forfeit = el("input", { type: "checkbox" });
  const forfeitField = el("label.check", forfeit, "By forfeit: not played");
  const chosen = () => /** @type {HTMLInputElement | null} */ (choices.querySelector(":checked"))?.value;

  function arrange() {
    const draw = chosen() === "draw";
    whoDrew.hidden = !draw;
    forfeitField.hidden = !judge || draw || !chosen();
    games.hidden = bestOf < 2 || !(draw || Number(chosen())) || (!forfeitField.hidden && forfeit.checked);
    lostField.hidden = draw;
    wonField.children[0].textContent = draw ? "Won by each" : "Winner won";
  }

  /** @returns {Slip | undefined} */
  function slip() {
    const value = chosen();
    if (!value) return undefined;
    const draw = value === "draw";
    const sharing = players.filter((_, index) => drawers[index].checked).map(({ number }) => number);
    const score = { won: Number(won.value), lost: Number((draw ? won : lost).value), drawn: Number(drawn.value) };
    return {
      round: table.round,
      table: table.number,
      ...(draw ? { drawn: sharing } : { winner: Number(value) }),
      ...(!games.hidden && { score }),
      ...(!forfeitField.hidden && forfeit.checked && { forfeit: true }),
    };
  }

  choices.onchange = () => {
    won.value = String(chosen() === "draw" ? needed - 1 : needed);
  };
  const element = el("div.stack.slip", choices, players.length > 2 && whoDrew, games, forfeitField);
  element.onchange = () => {
    arrange();
    onChange?.();
  };
  arrange();
  return { element, slip };
}
