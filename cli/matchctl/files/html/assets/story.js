// The sentences: those of the entry shown, the whole story, and its key moments on the timeline.

const addressOf = (view, entry) => `#entry=${entry}&as=${view.id}`;
const shareOf = (entry) => (entry - 1) / Math.max(1, entryCount - 1);

function showNow({ lines, rolls, status, winners, time }, entry) {
  const told = lines.map(([text, weight]) => el(`span.${weight}`, text));
  if (!lines.some(([text]) => text === status)) told.push(el(winners.length ? "span.status.key" : "span.status", status));
  if (entry >= firstBadEntry) told.unshift(el("span.mark.faulty", `Not to be trusted from entry ${firstBadEntry} on.`));
  byId("lines").replaceChildren(...told.flatMap((line) => [line, " "]));
  byId("dice").replaceChildren(...drawDice(rolls));
  scrollToKeyMoment();
  byId("place").title = new Date(time * 1000).toUTCString();
}

// A wordy entry would hide its key moment below the fold. A warning comes before either.
function scrollToKeyMoment() {
  const lines = byId("lines");
  lines.scrollTop = 0;
  const first = lines.querySelector(".mark, .key");
  if (!first) return;
  const [inner, outer] = [first.getBoundingClientRect(), lines.getBoundingClientRect()];
  const row = parseFloat(getComputedStyle(lines).lineHeight);
  if (inner.bottom > outer.bottom) lines.scrollTop = row * Math.round((inner.top - outer.top) / row);
}

function buildStory(view) {
  const items = document.createDocumentFragment();
  let above = "";
  for (const [first, last, text, weight] of view.passages) {
    const range = last > first ? `${first}–${last}` : String(first);
    const numbers = weight !== "heading" && el(range === above ? "small.repeated" : "small", range);
    above = numbers ? range : "";
    const link = el("a", numbers, el("span", text));
    link.href = addressOf(view, Math.min(last, entryCount));
    // The arrow keys walk the story; a thousand stops would bury whatever follows it.
    link.tabIndex = -1;
    items.append(el(`li.${weight}`, link));
  }
  byId("story").replaceChildren(items);
}

function followStory(view, entry) {
  const story = byId("story");
  for (const item of story.querySelectorAll(".current")) item.classList.remove("current");
  const current = view.passages.flatMap(([first, last], index) => (first <= entry && entry <= last ? [index] : []));
  for (const index of current) story.children[index].classList.add("current");
  const reached = view.passages.findLastIndex(([first]) => first <= entry);
  let item = story.children[reached];
  while (item && !item.offsetParent && !story.hidden) item = item.previousElementSibling;
  if (!item || story.hidden) return;
  // scrollIntoView would move the whole page on a phone.
  const top = item.offsetTop - story.scrollTop;
  if (top < 60 || top + item.offsetHeight > story.clientHeight - 30) story.scrollTop += top - story.clientHeight / 2;
}

function buildTimeline(view) {
  const marks = document.createDocumentFragment();
  for (const entry of view.keyMoments) {
    const mark = styled(el("a"), { left: `${100 * shareOf(entry)}%` });
    const told = view.frames[entry - 1].lines.filter(([, weight]) => weight === "key").map(([text]) => text);
    Object.assign(mark, { href: addressOf(view, entry), title: `${entry}: ${told.join(" ")}`, tabIndex: -1 });
    marks.append(mark);
  }
  byId("moments").replaceChildren(marks);
}
