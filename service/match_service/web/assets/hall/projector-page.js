// /projector#ID, with .CODE to show the sign-up's QR code, and /pairings or /standings to show only that.

import { fragment } from "../common/fragment.js";
import { refuse, root } from "./page.js";
import { mountProjector } from "./projector.js";

const [, tournament, code, only] =
  /^([0-9a-f]{16})(?:\.([0-9a-f]+))?(?:\/(pairings|standings))?$/.exec(fragment()) ?? [];

addEventListener("hashchange", () => location.reload());
document.title = "Projector";
if (tournament) mountProjector(root, { tournament, code, only });
else refuse("This link names no tournament", "It should end in # and the 16 digits of the tournament's id.");
