// /play#TICKET

import { linkedText, root } from "./link.js";
import { mountSeat } from "./seat.js";

mountSeat(root, { ticket: linkedText() });
