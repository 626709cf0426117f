// The forms that begin, time, undo and end rounds.

/** @import { Round, Table } from "../tournament/messages.js" */
/** @import { Desk } from "./desk.js" */
/** @import { Sender } from "./forms.js" */
import { el } from "../common/dom.js";
import { isolated } from "../common/names.js";
import { counted, drawSentence, spelt } from "../tournament/words.js";
import { go } from "./address.js";
import { button, drawNotices, FormError, field, listFields, numberInput, openForm, reasonField } from "./forms.js";

/**
 * @param {Desk} desk
 * @param {Sender} sender
 * @param {object} request
 */
async function pair(desk, sender, request) {
  /** @type {{ round: Round }} */
  const { round } = await desk.command(sender, "PairRound", request);
  go({ t: desk.id, tab: "tables" });
  const byes = round.byes ? ` and ${counted(round.byes.length, "bye")}` : "";
  const rematches = round.rematches ? ` Players meet again at ${counted(round.rematches.length, "table")}.` : "";
  return `${round.title}: ${counted(round.tables?.length ?? 0, "table")}${byes}.${rematches}`;
}

/**
 * Gives a check that a form which was opened for one round is not sent for another.
 * @param {Desk} desk
 */
function sameRound(desk) {
  const entry = desk.view.latest?.entry;
  return () => {
    if (desk.view.latest?.entry !== entry)
      throw new FormError("Another judge has paired or unpaired a round meanwhile.");
  };
}

/** @param {Desk} desk */
export function openPair(desk) {
  const { round = 0, signUp } = desk.view.tournament;
  const { roundMinutes } = desk.plan;
  const check = sameRound(desk);
  const byHand = () => {
    dialog.close();
    openPairByHand(desk);
  };
  const effects = [
    "Every player's page shows their table at once.",
    roundMinutes && `The round's ${counted(roundMinutes, "minute")} start to run.`,
    signUp && "Sign-up closes.",
  ];
  const contents = [el("p", effects.filter(Boolean).join(" ")), button("Choose the tables myself", byHand, "as-link")];
  const { dialog } = openForm(`Pair round ${round + 1}?`, contents, {
    yes: "Pair",
    send(sender) {
      check();
      return pair(desk, sender, {});
    },
  });
}

/** @param {Desk} desk */
export function openPairByHand(desk) {
  const title = `Pair round ${(desk.view.tournament.round ?? 0) + 1} by hand`;
  const check = sameRound(desk);
  const typed = "The names at each table, a table on each line";
  const list = listFields({ typed, file: "Or a sheet of pairings", example: "Ada, Bo\nCy, Di\nEd, bye" });

  /** @param {{ pairing: object, lines: string[], notices?: string[] }} read */
  function preview({ pairing, lines, notices }) {
    const reason = reasonField();
    const rows = lines.map((line) => el("li", drawSentence(line)));
    const contents = [
      drawNotices(notices),
      el("ul.preview", { tabindex: 0, "aria-label": "The tables" }, rows),
      reason.element,
      el("p.aside", "The log and the audit will say that you chose these tables."),
    ];
    openForm("Check the tables", contents, {
      yes: "Pair",
      send(sender) {
        check();
        return pair(desk, sender, { ...pairing, reason: reason.input.value }).then((sentence) => {
          dialog.close();
          return sentence;
        });
      },
    });
  }

  const { dialog } = openForm(title, list.elements, {
    yes: "Preview",
    async send(sender) {
      preview(await desk.read(sender, "ReadPairings", { file: await list.read() }));
      return false;
    },
  });
}

/** @param {Desk} desk */
export function openUnpair(desk) {
  const { number, title } = /** @type {Round} */ (desk.view.latest);
  const check = sameRound(desk);
  const reason = reasonField();
  const effect =
    "All its results stop counting, and its matches are void, even those being played. The log keeps them.";
  openForm(`Unpair ${title.toLowerCase()}?`, [el("p.notice.warning", effect), reason.element], {
    yes: "Unpair",
    danger: true,
    send(sender) {
      check();
      return desk.record(sender, { roundUnpaired: { round: number } }, reason.input.value);
    },
  });
}

/** @param {Desk} desk */
export function openRoundCount(desk) {
  const { round = 0, rounds } = desk.view.tournament;
  const value = desk.plan.cut ? undefined : rounds;
  const count = numberInput({ required: true, autofocus: true, min: Math.max(round, 1), max: 30, value });
  const reason = reasonField();
  const hint = desk.plan.cut && "The rounds after the cut come on top.";
  openForm("The number of rounds", [field("Swiss rounds", count, hint), reason.element], {
    yes: "Change it",
    send: (sender) => desk.record(sender, { roundsSet: { rounds: Number(count.value) } }, reason.input.value),
  });
}

/** @param {Desk} desk */
function openCallTime(desk) {
  const round = desk.view.tournament.round;
  const effect =
    "Five minutes remain. Then a seat that never joined loses, a series goes to its leader, and other online tables " +
    "are drawn, or in a knockout left for a judge.";
  openForm("Call time now?", [el("p", effect)], {
    yes: "Call time",
    danger: true,
    send: (sender) => desk.record(sender, { timeCalled: { round } }),
  });
}

/**
 * Extends one table or the whole round, or calls time.
 * @param {Desk} desk
 * @param {Table} [table]
 */
export function openTime(desk, table) {
  const latest = /** @type {Round} */ (desk.view.latest);
  if (!latest.deadline) return openCallTime(desk);
  const minutes = numberInput({ required: true, autofocus: true, max: 1440, value: 5 });
  const reason = reasonField();
  const callTime = () => {
    dialog.close();
    openCallTime(desk);
  };
  const contents = [
    field("Minutes to add", minutes),
    reason.element,
    !table && !latest.timeCalled && button("Call time now instead", callTime, "as-link"),
  ];
  const { dialog } = openForm(table ? `More time for table ${table.number}` : "More time for all", contents, {
    yes: "Extend",
    send(sender) {
      const timeExtended = { round: latest.number, table: table?.number, seconds: Number(minutes.value) * 60 };
      return desk.record(sender, { timeExtended }, reason.input.value);
    },
  });
  minutes.select();
}

/** @param {Desk} desk */
export function openClose(desk) {
  const { round = 0, rounds = 0, status } = desk.view.tournament;
  const left = spelt(status) !== "finished";
  const unplayed =
    rounds > round ? `${counted(rounds - round, "round")} of ${rounds} will never be played.` : "It is not finished.";
  const reason = reasonField();
  const contents = [
    left && el("p.notice.warning", unplayed),
    el(
      "p",
      "No more can be paired or played, and the seed and all decks become public. You can still correct results.",
    ),
    left && reason.element,
  ];
  openForm(`Close ${isolated(desk.plan.name)}?`, contents, {
    yes: "Close it for good",
    danger: true,
    async send(sender) {
      await desk.record(sender, { closed: {} }, reason.input.value);
      go({ t: desk.id, tab: "standings" });
      return "The tournament is closed.";
    },
  });
}
