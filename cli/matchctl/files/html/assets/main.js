// Which entry is shown through whose eyes, and every way to change that.

const shown = { view: null, entry: entryCount, measure: measuresOf(views[0])[0] };
let autoplay = 0;
let addressUpdate = 0;

function show(entry, view = shown.view) {
  if (view !== shown.view) {
    byId("eyes").value = view.id;
    buildStory(view);
    buildTimeline(view);
    buildChart(view, shown.measure);
  }
  entry = Math.min(entryCount, Math.max(1, Math.round(entry)));
  Object.assign(shown, { view, entry });
  const frame = view.frames[entry - 1];
  showTable(frame, view.frames[entry - 2] ?? frame);
  showNow(frame, entry);
  followChart(frame, entry, shown.measure);
  if (!byId("luck").hidden) showLuck(view, entry);
  byId("entry").value = byId("slider").value = entry;
  styled(byId("slider"), { "--share": shareOf(entry) });
  for (const [id, target] of Object.entries(JUMPS)) byId(id).ariaDisabled = target() === entry;
  byId("address").value = new URL(addressOf(view, entry), location.href);
  byId("fork").textContent = `matchctl fork ${matchId} --at ${entry}`;
  byId("copy").textContent = "Copy";
  followStory(view, entry);
  // Browsers refuse a page that changes its address many times a second.
  clearTimeout(addressUpdate);
  addressUpdate = setTimeout(() => history.replaceState(null, "", addressOf(view, entry)), 150);
}

function seek(entry) {
  stop();
  show(entry);
}

function followAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  stop();
  show(Number(asked.get("entry")) || shown.entry, views.find(({ id }) => id === asked.get("as")) ?? shown.view ?? views[0]);
}

const markBefore = (marks) => marks.findLast((entry) => entry < shown.entry) ?? 1;
const markAfter = (marks) => marks.find((entry) => entry > shown.entry) ?? entryCount;

const JUMPS = {
  first: () => 1,
  "previous-key": () => markBefore(shown.view.keyMoments),
  previous: () => Math.max(1, shown.entry - 1),
  next: () => Math.min(entryCount, shown.entry + 1),
  "next-key": () => markAfter(shown.view.keyMoments),
  last: () => entryCount,
};

function stop() {
  clearTimeout(autoplay);
  autoplay = 0;
  byId("play").ariaPressed = false;
  byId("lines").ariaLive = "polite";
}

function playOn() {
  show(shown.entry < entryCount ? shown.entry + 1 : 1);
  if (shown.entry === entryCount) return stop();
  byId("play").ariaPressed = true;
  byId("lines").ariaLive = "off";
  // An entry with more to read stays longer.
  const letters = shown.view.frames[shown.entry - 1].lines.reduce((sum, [text]) => sum + text.length, 0);
  autoplay = setTimeout(playOn, Math.min(3000, 500 + 12 * letters) / byId("speed").value);
}

const togglePlay = () => (autoplay ? stop() : playOn());

function toggleTheme() {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
}

function openTab(name) {
  for (const tab of ["story", "luck", "audit"]) {
    byId(tab).hidden = tab !== name;
    byId(`${tab}-tab`).ariaPressed = tab === name;
  }
  byId("filter").hidden = name !== "story";
  show(shown.entry);
}

const KEYS = {
  ArrowLeft: () => seek(JUMPS.previous()),
  ArrowRight: () => seek(JUMPS.next()),
  ArrowUp: () => seek(markBefore(shown.view.turns)),
  ArrowDown: () => seek(markAfter(shown.view.turns)),
  "[": () => seek(JUMPS["previous-key"]()),
  "]": () => seek(JUMPS["next-key"]()),
  Home: () => seek(1),
  End: () => seek(entryCount),
  " ": togglePlay,
  g: () => byId("entry").focus(),
  v: () => show(shown.entry, views[(views.indexOf(shown.view) + 1) % views.length]),
  l: () => byId("share").click(),
  t: toggleTheme,
  "?": () => byId("help").click(),
};

function onKey(event) {
  const act = KEYS[event.key.length === 1 ? event.key.toLowerCase() : event.key];
  // Many keyboards need AltGr or Option for a bracket.
  const shortcut = (event.ctrlKey || event.metaKey || event.altKey) && !"[]".includes(event.key);
  const ownsKey = {
    "#entry, #address": true,
    select: ["ArrowUp", "ArrowDown", " "].includes(event.key),
    "button, #keys-only": event.key === " ",
  };
  const taken = Object.entries(ownsKey).some(([controls, owns]) => owns && event.target.matches(controls));
  if (!act || shortcut || event.metaKey || taken) return;
  event.preventDefault();
  act();
}

function wireControls() {
  for (const [id, target] of Object.entries(JUMPS)) byId(id).onclick = () => seek(target());
  for (const tab of ["story", "luck", "audit"]) byId(`${tab}-tab`).onclick = () => openTab(tab);
  byId("play").onclick = togglePlay;
  byId("theme").onclick = toggleTheme;
  byId("slider").oninput = ({ target }) => seek(target.valueAsNumber);
  byId("entry").onchange = ({ target }) => seek(target.value ? target.valueAsNumber : shown.entry);
  byId("entry").onkeydown = ({ key, target }) => {
    if (key === "Escape") target.value = shown.entry;
    if (key === "Escape" || key === "Enter") target.blur();
  };
  byId("entry").onfocus = ({ target }) => {
    stop();
    target.select();
  };
  byId("eyes").onchange = ({ target }) => show(shown.entry, views[target.selectedIndex]);
  byId("keys-only").onchange = ({ target }) => {
    byId("story").classList.toggle("keys-only", target.checked);
    followStory(shown.view, shown.entry);
  };
  byId("verdict").onclick = () => {
    openTab("audit");
    byId("notes").scrollIntoView({ block: "nearest" });
  };
  byId("share").onclick = stop;
  byId("copy").onclick = async () => {
    byId("address").select();
    try {
      await navigator.clipboard.writeText(byId("address").value);
      byId("copy").textContent = "Copied";
    } catch {
      byId("copy").textContent = "Now press Ctrl+C";
    }
  };
  const seekOnChart = (event) => {
    const { left, width } = byId("chart").getBoundingClientRect();
    seek(1 + ((event.clientX - left) / width) * (entryCount - 1));
  };
  byId("chart").onclick = seekOnChart;
  byId("chart").onpointermove = (event) => {
    if (event.buttons && event.pointerType === "mouse") seekOnChart(event);
  };
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
      // Followed here, so that the Back button leaves the page and does not retrace every click.
      event.preventDefault();
      seek(Number(new URLSearchParams(link.hash.slice(1)).get("entry")));
    }
    // After a click with the mouse, Space should play, and not press that button again.
    if (event.detail) event.target.closest("button")?.blur();
  });
  document.addEventListener("keydown", onKey);
  window.addEventListener("hashchange", followAddress);
  window.addEventListener("resize", fitTable);
}

function fillIn() {
  byId("game").textContent = gameTitle;
  byId("players").append(...seats.map(seatName));
  byId("facts").textContent = byId("facts").title = facts.join(" · ");
  byId("total").textContent = `of ${entryCount}`;
  byId("entry").max = byId("slider").max = entryCount;
  byId("forking").hidden = !offersForks;
  const viewNames = { full: "Everything", spectator: "As a spectator" };
  byId("eyes").append(...views.map(({ id }) => new Option(viewNames[id] ?? `As ${nameOf(Number(id))}`, id)));
  byId("eyes").disabled = views.length === 1;
  for (const measure of measuresOf(views[0])) {
    const button = el("button", measure);
    button.onclick = () => {
      shown.measure = measure;
      buildChart(shown.view, measure);
      show(shown.entry);
    };
    byId("measures").append(button);
  }
}

fillIn();
wireControls();
followAddress();
