// Starts a replay from the data that its own file holds.

import { showReplay } from "./replay.js";

const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
const analysis = Boolean(data.analysis.review);
showReplay(data, { links: true, back: data.back ? () => location.assign(data.back) : undefined, analysis });
