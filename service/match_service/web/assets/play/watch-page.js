// /watch#MATCH

import { linkedText, root } from "./link.js";
import { mountSpectator } from "./spectator.js";

mountSpectator(root, { match: linkedText() });
