// Cards, dice, and the marks that tell seats apart without colour.

const PLAYING_CARD = /^(10|[2-9AJQK])([♣♦♥♠])$/;
// Keeps a phone from drawing a suit as an emoji.
const AS_TEXT = "\uFE0E";
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const DIE_OUTLINES = { 4: "20,2 39,37 1,37", 8: "20,1 39,20 20,39 1,20" };
const MANY_SIDED = "20,1 37,10 37,30 20,39 3,30 3,10";

const seatMark = (seat) => el(`i.seat-mark.seat-${seat}`);
const seatName = (seat) => el("span.who", seatMark(seat), el("bdi", nameOf(seat)));

function playingCard(rank, suit) {
  const card = el("span.card.playing", el("b", rank), el("span.suit", suit + AS_TEXT));
  card.classList.toggle("red", "♦♥".includes(suit));
  card.classList.toggle("court", "JQK".includes(rank));
  return card;
}

function namedCard(label, note, text) {
  const repeatsNote = text.toLowerCase().replace(/\.$/, "") === note.toLowerCase();
  return el(
    "span.card.named",
    el("b", label || "Hidden card"),
    note && el("span.note", note),
    text && !repeatsNote && el("span.text", text),
  );
}

// `owner` is the seat whose area the card lies in, if any.
function drawCard([label, note, text, faceDown, seat, fallen], owner = 0) {
  const [, rank, suit] = PLAYING_CARD.exec(label) ?? [];
  const card = rank ? playingCard(rank, suit) : label || note ? namedCard(label, note, text) : el("span.card.back");
  card.classList.toggle("down", Boolean(faceDown));
  card.classList.toggle("fallen", Boolean(fallen));
  if (seat) card.append(seatMark(seat));
  const piece = el(`span.piece.seat-${seat || owner}`, card, rank && note && el("span.caption", note));
  piece.classList.toggle("owned", Boolean(seat));
  piece.setAttribute("role", "img");
  const words = [label || "Hidden card", seat && nameOf(seat), faceDown && "face down", note, text];
  return described(piece, words.filter(Boolean).join(" · "));
}

// A card that opens at full size when it is clicked.
function readableCard(face, owner) {
  const piece = drawCard(face, owner);
  const [label, note, text, faceDown, seat] = face;
  if (!text && !note) return piece;
  piece.setAttribute("role", "button");
  piece.tabIndex = 0;
  piece.onclick = () => {
    const state = [(seat || owner) && seatName(seat || owner), faceDown && el("span", "face down")];
    byId("closeup").replaceChildren(
      el("h2", label || "Hidden card"),
      el("p.aside", state),
      el("p", el("strong", note)),
      el("p", text),
    );
    byId("closeup").showPopover();
  };
  piece.onkeydown = (event) => {
    if (event.key === "Enter") piece.click();
  };
  return piece;
}

function drawDie([seat, die, value, fair]) {
  const sides = 2 * fair - 1;
  const shapes =
    sides === 6 && PIPS[value - 1]
      ? [
          svg("rect", { x: 2, y: 2, width: 36, height: 36, rx: 7 }),
          ...PIPS[value - 1].map((at) => svg("circle", { cx: 11 + 9 * (at % 3), cy: 11 + 9 * Math.floor(at / 3), r: 3.3 })),
        ]
      : [
          svg("polygon", { points: DIE_OUTLINES[sides] ?? MANY_SIDED }),
          svg("text", { x: 20, y: sides === 4 ? 32 : 26 }, String(value)),
        ];
  const drawn = el(`span.die.seat-${seat}`, svg("svg", { viewBox: "0 0 40 40" }, ...shapes), seatMark(seat));
  drawn.setAttribute("role", "img");
  return described(drawn, `${nameOf(seat)}, ${die}: ${value}`);
}

// Dice of one kind share a caption.
function drawDice(rolls) {
  const kinds = [...new Set(rolls.map(([, die]) => die))];
  return kinds.map((kind) => el("figure", rolls.filter(([, die]) => die === kind).map(drawDie), el("figcaption", kind)));
}
