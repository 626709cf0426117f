// /me#LINK

import { fragment } from "../common/fragment.js";
import { refuse } from "./page.js";
import { PlayerPage } from "./player.js";
import { readLink } from "./remembered.js";

const read = readLink(fragment());
const page = read && new PlayerPage(read);

addEventListener("hashchange", () => {
  // After a refusal or in a replay, the page is no longer there to be turned.
  const turns = readLink(fragment())?.link === read?.link && document.querySelector("#page :is(.tabs, .match)");
  if (page && turns) page.browse();
  else location.reload();
});
if (page) void page.start();
else refuse("This link is not whole", "Scan or copy it again, or ask the organiser for yours.");
