// The table: grids, then an area for what is shared and one for each seat.

const isGrid = ([kind]) => kind === "grid";
const isCounters = ([kind]) => kind === "counters";

// Seats sit at the end of the grid where their cards first stood.
function seatsFromTheTop() {
  for (const { areas } of views[0].frames) {
    const cells = areas[0].find(isGrid)?.[2] ?? [];
    const rowsOf = (seat) =>
      cells.flatMap((row, y) => row.flatMap(([, , faces]) => faces.filter((face) => face[4] === seat).map(() => y)));
    if (seats.every((seat) => rowsOf(seat).length)) return seats.toSorted((a, b) => rowsOf(a)[0] - rowsOf(b)[0]);
  }
  return seats;
}

const seating = seatsFromTheTop();

function drawArrow([from, to]) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const tip = Math.hypot(dx, dy) - 0.26;
  const neck = tip - 0.3;
  return svg("polygon", {
    points: `0,-.07 ${neck},-.07 ${neck},-.2 ${tip},0 ${neck},.2 ${neck},.07 0,.07`,
    transform: `translate(${from.x + 0.5} ${from.y + 0.5}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})`,
  });
}

function drawCell([ground, label, faces], name) {
  const cell = el(`div.cell.${ground}`, label && el("span.label", label), faces.map((face) => readableCard(face)));
  cell.classList.toggle("filled", faces.length > 0);
  cell.dataset.space = cell.title = name;
  return styled(cell, { "--cards": faces.length });
}

function drawGrid([, title, cells, columns, rows, legend], earlier, mentioned) {
  const before = earlier?.[2] ?? cells;
  const spaces = cells.flatMap((row, y) =>
    row.map((content, x) => {
      const cell = drawCell(content, columns[x] + (/^\d+$/.test(rows[y]) ? "" : " ") + rows[y]);
      cell.classList.toggle("odd", (x + y) % 2 === 1);
      cell.classList.toggle("changed", content !== before[y]?.[x]);
      cell.classList.toggle("mentioned", mentioned.has(cell.dataset.space));
      return cell;
    }),
  );
  const arrows = svg("svg", { class: "arrows", viewBox: `0 0 ${columns.length} ${rows.length}` });
  arrows.append(...gridMoves(cells, before).map(drawArrow));
  const grid = el(
    "section.grid",
    el("div.ranks", rows.map((name) => el("span", name))),
    el("div.cells", spaces, arrows),
    el("div.files", columns.map((name) => el("span", name))),
    el("div.legend", legend.map(([ground, name]) => el("span", el(`i.cell.${ground}`), name))),
  );
  grid.setAttribute("aria-label", title);
  return styled(grid, { "--columns": columns.length, "--rows": rows.length });
}

function drawRow([, title, faces], earlier, owner) {
  const { fresh, gone } = rowChanges(faces, earlier?.[2] ?? []);
  const cards = faces.map((face) => readableCard(face, owner));
  for (const index of fresh) cards[index].classList.add("changed");
  const left = gone.filter(Boolean).join(", ");
  const count = faces.reduce((sum, face) => sum + face[6], 0);
  const heading = el("h3", title, count > 4 && el("span", ` (${count})`));
  const trace = left ? described(el("del", left), `Gone: ${left}`) : !cards.length && el("span.none", "none");
  return el("div.part.row", heading, el("div.cards", cards, trace));
}

function drawCounters([, title, values], earlier) {
  const before = earlier?.[2] ?? [];
  const fresh = new Set(surplus(values, before));
  const counters = values.map(([name, value], index) => {
    const was = before.find(([other]) => other === name)?.[1];
    const step = fresh.has(index) && typeof value === "number" && typeof was === "number" && signed(value - was);
    const counter = el("span.counter", el("span", name), el("b", String(value)), step && el("ins", step));
    counter.classList.toggle("changed", fresh.has(index));
    return counter;
  });
  return el("div.part.counters", el("h3", title), counters.length ? counters : el("span.none", "none"));
}

function drawParts(parts, before, owner, mentioned) {
  const draw = { grid: (part, earlier) => drawGrid(part, earlier, mentioned), cards: drawRow, counters: drawCounters };
  return parts.map((part) => draw[part[0]](part, earlierPart(part, before), owner));
}

function showTable(frame, previous) {
  const mentioned = new Set(frame.lines.flatMap(([text]) => text.split(/\W+/)));
  const drawn = (seat, wanted = () => true) =>
    drawParts(frame.areas[seat].filter(wanted), previous.areas[seat], seat, mentioned);
  const grids = drawn(0, isGrid);
  const shared = el("section.area.shared", drawn(0, (part) => !isGrid(part)));
  const areas = seating.map((seat) => {
    const state = frame.winners.includes(seat) ? "★ wins" : frame.deciding.includes(seat) && "to decide";
    const figures = el("div.figures", drawn(seat, isCounters));
    const header = el("header", el("h2", seatName(seat)), state && el("span.state", state), figures);
    return el(`section.area.seat.seat-${seat}`, header, drawn(seat, (part) => !isCounters(part)));
  });
  const table = byId("table");
  table.className = grids.length ? "with-grid" : seats.length > 2 ? "crowded" : "facing";
  table.replaceChildren(...grids, el("div.areas", areas[0], shared, areas.slice(1)));
  fitTable();
}

// Cards show as much of their print as lets every seat stay in sight.
function fitTable() {
  const table = byId("table");
  const scrollsWithThePage = getComputedStyle(table).overflowY === "visible";
  for (const print of scrollsWithThePage ? ["small"] : ["whole", "most", "brief", "names", "small"]) {
    table.dataset.print = print;
    if (table.scrollHeight <= table.clientHeight) return;
  }
  // Too full even so. scrollIntoView could move the whole page.
  const changed = table.querySelector(".seat .changed")?.closest(".seat");
  if (!changed) return;
  const [inner, outer] = [changed.getBoundingClientRect(), table.getBoundingClientRect()];
  table.scrollTop += Math.min(inner.top - outer.top, Math.max(0, inner.bottom - outer.bottom));
}
