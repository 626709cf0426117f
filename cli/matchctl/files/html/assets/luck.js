// Each seat's rolls so far, beside what fair dice give.

function tallyRolls(frames) {
  const dice = new Map();
  for (const [seat, die, value, fair] of frames.flatMap(({ rolls }) => rolls)) {
    if (!dice.has(die)) dice.set(die, new Map());
    const { count = 0, total = 0, due = 0 } = dice.get(die).get(seat) ?? {};
    dice.get(die).set(seat, { count: count + 1, total: total + value, due: due + fair });
  }
  return dice;
}

function drawLuck(seat, { count, total, due }) {
  const [average, fair] = [total / count, due / count];
  // A bar is full when every roll was the die's highest, or its lowest.
  const reach = Math.min(1, Math.abs(average - fair) / Math.max(fair - 1, 1));
  const bar = styled(el(`i.seat-${seat}`), { width: `${50 * reach}%`, [average < fair ? "right" : "left"]: "50%" });
  const figures = [String(count), average.toFixed(2), fair.toFixed(2)].map((text) => el("td", text));
  return el("tr", el("th", seatName(seat)), figures, el("td", el("span.bar", bar)), el("td", el("b", signed(average - fair, 2))));
}

function showLuck({ frames }, entry) {
  const tables = [...tallyRolls(frames.slice(0, entry))].map(([die, bySeat]) =>
    el(
      "table",
      el("tr", [die, "Rolls", "Mean", "Fair", "", "Gap"].map((heading) => el("th", heading))),
      [...bySeat].sort(([a], [b]) => a - b).map(([seat, tally]) => drawLuck(seat, tally)),
    ),
  );
  const none = frames.some(({ rolls }) => rolls.length) ? "No die has been rolled yet." : "No dice were rolled.";
  const about = `Rolls up to entry ${entry}. Over a few rolls even fair dice stray far: it is the audit that checks them.`;
  byId("luck").replaceChildren(...tables, el("p.aside", tables.length ? about : none));
}
