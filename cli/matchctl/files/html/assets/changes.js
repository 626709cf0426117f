// What an entry did, found by comparing the table with the one before.

// The members of `these` that `those` has no copy of, as indexes. Later copies count as the extra ones.
function surplus(these, those) {
  const spare = [...those];
  return these.flatMap((item, index) => {
    const twin = spare.indexOf(item);
    if (twin < 0) return [index];
    spare.splice(twin, 1);
    return [];
  });
}

// A title can hold a figure, such as the turn's number, so a part may be known again by its first counter.
function earlierPart([kind, title, content], before) {
  const alike = before.filter((part) => part[0] === kind);
  const stem = (text) => text.split(/[\d(]/)[0];
  return (
    alike.find((part) => part[1] === title) ??
    alike.find((part) => stem(part[1]) === stem(title)) ??
    alike.find((part) => kind === "counters" && part[2][0]?.[0] === content[0]?.[0])
  );
}

function rowChanges(faces, before) {
  // Copies may share one face, as in "Power Attack x2", and a stack that grows has not left.
  const labels = (row) => row.map(([label]) => label.replace(/ x\d+$/, ""));
  const left = surplus(labels(before), labels(faces)).map((index) => before[index][0]);
  // A hidden card that has only been turned up has not left.
  const hidden = Math.min(left.filter((label) => !label).length, Math.max(0, before.length - faces.length));
  return { fresh: new Set(surplus(faces, before)), gone: [...left.filter(Boolean), hidden && `${hidden} hidden`] };
}

// Pairs each card that came to a space with the space that it left.
function gridMoves(cells, before) {
  const [left, came] = [[], []];
  cells.forEach((row, y) =>
    row.forEach(([, , faces], x) => {
      const earlier = before[y]?.[x]?.[2] ?? [];
      left.push(...surplus(earlier, faces).map((index) => ({ x, y, face: earlier[index] })));
      came.push(...surplus(faces, earlier).map((index) => ({ x, y, face: faces[index] })));
    }),
  );
  const sameSpace = (one, other) => one.x === other.x && one.y === other.y;
  const sameOwner = (one, other) => one.face[4] === other.face[4];
  const sameLabel = (one, other) => one.face[0] === other.face[0];
  const turned = (one, other) => !one.face[0] || !other.face[0];
  const tests = [
    (from, to) => sameSpace(from, to) && (sameLabel(from, to) || turned(from, to)),
    sameLabel,
    turned,
  ];
  const moves = [];
  for (const fits of tests) {
    for (const to of [...came]) {
      const origins = left.filter((from) => sameOwner(from, to) && fits(from, to));
      // An arrow that would be a guess is not drawn.
      if (origins.length !== 1) continue;
      left.splice(left.indexOf(origins[0]), 1);
      came.splice(came.indexOf(to), 1);
      if (!sameSpace(origins[0], to)) moves.push([origins[0], to]);
    }
  }
  return moves;
}
