// How the match stood over time, by the game's own measures.

const PLOT = { width: 1000, height: 100 };
const readingOf = (frame, seat, measure) => frame.standing[seat - 1].find(([name]) => name === measure)?.[1] ?? 0;

// Those that move at some point. If none does, the first stands for them all.
function measuresOf({ frames }) {
  const names = frames.at(-1).standing[0].map(([name]) => name);
  const moves = (name) =>
    frames.some((frame) => seats.some((seat) => readingOf(frame, seat, name) !== readingOf(frames[0], seat, name)));
  return names.some(moves) ? names.filter(moves) : names.slice(0, 1);
}

function buildChart({ frames }, measure) {
  const series = seats.map((seat) => frames.map((frame) => readingOf(frame, seat, measure)));
  const low = series.flat().reduce((a, b) => Math.min(a, b), 0);
  const high = series.flat().reduce((a, b) => Math.max(a, b), low + 1);
  const heightOf = (value) => (PLOT.height * (high - value)) / (high - low);
  const lines = series.map((values, index) => {
    const steps = values.map((value, at) =>
      at && value !== values[at - 1] ? `H${PLOT.width * shareOf(at + 1)}V${heightOf(value)}` : "",
    );
    return svg("path", { class: `line seat-${index + 1}`, d: `M0 ${heightOf(values[0])}${steps.join("")}H${PLOT.width}` });
  });
  const middle = low < 0 && high > 0 ? 0 : Math.round((high + low) / 2);
  // Of two ticks that would overlap, zero is the one to keep.
  const clear = (value) => value === middle || Math.abs(heightOf(value) - heightOf(middle)) > 15;
  const ticks = [...new Set([high, middle, low])].filter(clear);
  const rules = ticks.map((value) => svg("path", { class: "rule", d: `M0 ${heightOf(value)}H${PLOT.width}` }));
  const frame = { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, preserveAspectRatio: "none", role: "img" };
  byId("chart").replaceChildren(
    svg("svg", { ...frame, "aria-label": `${measure} of each seat, entry by entry` }, ...rules, ...lines),
    ...ticks.map((value) => styled(el("span.tick", figure(value)), { top: `${heightOf(value)}%` })),
    el("i.cursor"),
  );
  for (const button of byId("measures").children) button.ariaPressed = button.textContent === measure;
}

function followChart(frame, entry, measure) {
  styled(byId("chart").querySelector(".cursor"), { left: `${100 * shareOf(entry)}%` });
  const sample = (seat) => svg("svg", { viewBox: "0 0 26 6" }, svg("path", { class: `line seat-${seat}`, d: "M0 3H26" }));
  byId("readings").replaceChildren(
    ...seats.map((seat) => el("span", sample(seat), el("bdi", nameOf(seat)), el("b", figure(readingOf(frame, seat, measure))))),
  );
}
