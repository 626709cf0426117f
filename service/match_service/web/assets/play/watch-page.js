// /watch#MATCH

import { fragment } from "../common/fragment.js";
import { root } from "./link.js";
import { mountSpectator } from "./spectator.js";

mountSpectator(root, { match: fragment() });
