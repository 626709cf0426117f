// /play#TICKET

import { fragment } from "../common/fragment.js";
import { root } from "./link.js";
import { mountSeat } from "./seat.js";

mountSeat(root, { ticket: fragment() });
