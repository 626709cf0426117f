// The match, as frames.py packed it. Equal values unpack to the same object, so === compares whole tables.

const packed = JSON.parse(byId("data").textContent);
const pool = [];
for (const item of packed.pool) pool.push(Array.isArray(item) ? item.map((place) => pool[place]) : item);

const [gameTitle, matchId, players, facts, offersForks] = pool[packed.about];

function unpackView({ id, frames: places, story }) {
  const frames = places.map((place) => {
    const [areas, lines, rolls, standing, status, deciding, winners, time] = pool[place];
    return { areas, lines, rolls, standing, status, deciding, winners, time };
  });
  const entriesWith = (wanted) =>
    frames.flatMap(({ lines }, index) => (lines.some(([, weight]) => weight === wanted) ? [index + 1] : []));
  const passages = story.map((place) => pool[place]).filter(([first]) => first <= frames.length);
  return { id, frames, passages, keyMoments: entriesWith("key"), turns: entriesWith("heading") };
}

const views = packed.views.map(unpackView);
const firstBadEntry = packed.fault || Infinity;
const entryCount = views[0].frames.length;
const seats = views[0].frames[0].standing.map((_, index) => index + 1);
const nameOf = (seat) => players[seat - 1] ?? `Seat ${seat}`;
