// Checks a log's chain, signatures and dice as ../log-format.md specifies them. It knows no game's rules.
// Exits with 0 if the log is verified, 1 for a fault, 2 if it cannot be read, and 3 if it has no fault but no reveal.
import { createHash, createHmac, createPublicKey, verify } from "node:crypto";
import { readFileSync, realpathSync, statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { MAX_BYTES, readLog, type } from "./read-log.mjs";

// Notation and encoding

const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const u32 = (n) => Buffer.from([n >>> 24, n >>> 16, n >>> 8, n]);
const H = (...parts) => createHash("sha256").update(bytes(...parts)).digest();
const tag = (name) => `matchctl/1/${name}\0`;
export const encode = (name, message) => type(name).encode(message ?? {}).finish();
const hex = (data) => bytes(data).toString("hex");

const P = 2n ** 255n - 19n;
const Y8 = 0x05fc536d880238b13933c6d305acdfd5f098eff289f4c345b027b2c28f95e826n;

// Node takes points of small order, and under such a key anyone can sign.
function isAllowedPoint(point) {
  const y = BigInt(`0x${hex(bytes(point).reverse())}`) % 2n ** 255n;
  return y < P && ![0n, 1n, P - 1n, Y8, P - Y8].includes(y);
}

export function isSigned(key, signature, ...parts) {
  if (key.length !== 32 || signature.length !== 64) return false;
  if (!isAllowedPoint(key) || !isAllowedPoint(signature.subarray(0, 32))) return false;
  const jwk = { kty: "OKP", crv: "Ed25519", x: bytes(key).toString("base64url") };
  return verify(null, bytes(...parts), createPublicKey({ key: jwk, format: "jwk" }), bytes(signature));
}

class Fault extends Error {}

function demand(holds, complaint) {
  if (!holds) throw new Fault(complaint);
}

// Sights and the chain

export function sight({ number, time, cause, events }, viewer) {
  const form = ({ full, audience, public: rest }) =>
    audience?.everyone || (viewer > 0 && audience?.seats.includes(viewer)) ? (full ?? {}) : rest;
  return {
    number,
    time,
    cause: cause.seat === 0 || cause.seat === viewer ? cause : { seat: cause.seat, [cause.kind]: {} },
    events: events.map(form).filter(Boolean),
  };
}

export function digestsOf(entry, seats) {
  const { salt, hash, signature, ...body } = entry;
  const digests = [H(tag("entry"), salt, encode("Entry", body))];
  for (let viewer = 0; viewer <= seats; viewer++) {
    const viewerSalt = H(tag("viewer-salt"), salt, u32(viewer)).subarray(0, 16);
    digests.push(H(tag("sight"), viewerSalt, encode("Sight", sight(entry, viewer))));
  }
  return digests;
}

export function checkChain(entry, previous, seats, { matchId, serverKey }) {
  const { salt, hash, signature } = entry;
  demand(salt.length === 16 && hash.length && signature.length, "its salt, hash or signature is missing");
  const digests = digestsOf(entry, seats);
  const link = previous ? bytes(previous.hash, previous.signature) : Buffer.alloc(32 + 64);
  demand(H(tag("chain"), link, ...digests).equals(hash), "its hash does not match its content and the entry before");
  demand(
    isSigned(serverKey, signature, tag("signature"), matchId, u32(entry.number), hash),
    "the server's key did not sign it",
  );
}

// Signed actions

export function signedBytes({ seat, kind, join, action }, matchId, anchorHash) {
  const signed = [tag(kind), matchId, u32(seat), anchorHash];
  if (join) signed.push(H(encode("Join", join)));
  if (action) signed.push(H(encode("Choice", action.choice)), action.text);
  return bytes(...signed);
}

function checkAuthor({ number, cause }, entries, era) {
  const { seat, kind, join, action, resignation } = cause;
  if (join) {
    demand(!era.keys.has(seat), `seat ${seat} has already joined`);
    era.keys.set(seat, join.publicKey);
  }
  demand(!action || era.keys.has(seat), `seat ${seat} acts without having joined`);
  const key = era.keys.get(seat);
  if (!key?.length) {
    demand(!cause.signature.length, `it is signed, but seat ${seat} has no key`);
    return false;
  }
  const anchor = join ? era.number : action ? action.decision : resignation.after;
  demand(anchor >= era.number && anchor < number, `seat ${seat}'s ${kind} names no earlier entry of this match`);
  const signed = signedBytes(cause, era.opening.matchId, entries[anchor - 1].hash);
  demand(isSigned(key, cause.signature, signed), `seat ${seat}'s key did not sign this ${kind}`);
  if (action) {
    demand(anchor > (era.answered.get(seat) ?? 0), `seat ${seat} has already answered that decision, or a later one`);
    era.answered.set(seat, anchor);
  }
  return true;
}

// Dice

export function diceKey({ seed, entropies }) {
  return H(tag("dice-key"), ...[seed, ...entropies].flatMap((part) => [u32(part?.length ?? 0), part ?? ""]));
}

export function drawValue(key, k, bound) {
  for (let attempt = 0; ; attempt++) {
    const x = createHmac("sha256", key).update(bytes(tag("draw"), u32(k), u32(attempt))).digest().readUInt32BE();
    if (x < 2 ** 32 - (2 ** 32 % bound)) return x % bound;
  }
}

function checkDice({ cause, draws }, { dice, timeouts }, log) {
  if (cause.action) timeouts.delete(cause.seat);
  if (cause.timeout) timeouts.set(cause.seat, (timeouts.get(cause.seat) ?? 0) + 1);
  if (cause.resignation || timeouts.get(cause.seat) === 3) log.gone.add(cause.seat);
  if (cause.join) dice.entropies[cause.seat - 1] ??= cause.join.entropy;
  dice.fixed ||= dice.entropies.every((part, i) => part || log.gone.has(i + 1));
  dice.key ??= dice.fixed && dice.seed ? diceKey(dice) : undefined;
  for (const { bound, value } of draws) {
    demand(dice.fixed, "it draws before every seat has joined");
    demand(value !== null && value < bound, "a draw has no value within its bound");
    const fair = dice.key ? drawValue(dice.key, log.draws, bound) : value;
    demand(value === fair, `draw ${log.draws} is logged as ${value}, but the dice give ${fair}`);
    log.draws++;
  }
}

// The whole log

function openEra({ number, cause: { opening } }, before, seats, seeds) {
  const [parent, commitment] = [opening.parent, opening.seedCommitment];
  demand(parent?.matchId === before?.opening.matchId, "its parent is not the match of the entries before it");
  demand(opening.players.length === seats, "it changes the number of seats");
  demand(!parent?.sameDice || before.dice.fixed, "it keeps dice that were not yet fixed");
  // A seed that does not fit is a fault of the reveal, not of the draws before it.
  const seed = seeds.find((seed) => seed.length === 32 && H(tag("seed"), seed).equals(bytes(commitment)));
  const dice = parent?.sameDice ? before.dice : { seed, entropies: Array(seats).fill(null) };
  return { number, opening, seed, dice, keys: new Map(), answered: new Map(), timeouts: new Map() };
}

const instant = ({ seconds, nanos }) => BigInt(String(seconds ?? 0)) * 10n ** 9n + BigInt(nanos ?? 0);

function checkEntry(entry, index, log) {
  const { entries, eras, seats, gone } = log;
  const { cause, time } = entry;
  const previous = entries[index - 1];
  demand(entry.number === index + 1, `entry ${entry.number} stands in its place`);
  demand(time && cause?.kind, "it has no time or no cause");
  demand(previous || cause.opening, "a log must begin with an opening");
  if (cause.opening) eras.push(openEra(entry, eras.at(-1), seats, log.seeds));
  const era = eras.at(-1);

  checkChain(entry, previous, seats, era.opening);
  demand(instant(time) >= 0n, "its time is before 1970");
  demand(!previous || instant(time) >= instant(previous.time), "its time is before that of the entry before");

  if (cause.join || cause.action || cause.resignation) {
    demand(!gone.has(cause.seat), `seat ${cause.seat} has left the match`);
    demand(cause.seat >= 1 && cause.seat <= seats, `there is no seat ${cause.seat}`);
    log.authors[cause.seat - 1][checkAuthor(entry, entries, era) ? "signed" : "unsigned"]++;
  } else {
    demand(!cause.signature.length, `it is signed, and no ${cause.kind} is`);
  }
  if (cause.ruling?.reseat) era.keys.delete(cause.ruling.reseat.seat);
  checkDice(entry, era, log);

  if (cause.reveal) {
    const listed = cause.reveal.seeds.map(hex).join();
    demand(listed === eras.map(({ seed }) => (seed ? hex(seed) : "?")).join(), "its seeds are not those committed to");
    log.revealed = eras.length;
  }
}

// Gives an exit code and a message. `trusted` is the server's key or its fingerprint, if known.
export function verdict(data, trusted) {
  let header, entries;
  try {
    ({ header, entries } = readLog(data));
  } catch (error) {
    return [2, `Cannot read the file: ${error.message}`];
  }

  const seats = entries[0].cause?.opening?.players.length ?? 0;
  const seeds = entries.flatMap(({ cause }) => cause?.reveal?.seeds ?? []);
  const authors = Array.from({ length: seats }, () => ({ signed: 0, unsigned: 0 }));
  const log = { entries, seats, seeds, authors, eras: [], gone: new Set(), draws: 0, revealed: 0 };
  const lastOpening = entries.findLast(({ cause }) => cause?.opening);
  const isCut = entries.length < header.entries;
  const namesOf = (key) => [hex(key), hex(H(tag("fingerprint"), key).subarray(0, 16))];

  for (const [index, entry] of entries.entries()) {
    try {
      checkEntry(entry, index, log);
      if (!index && entry.cause.opening.setup?.formatVersion > 1) return [2, "A newer matchctl wrote the file."];
      demand(index < header.entries, "the header says that the log ends before it");
      if (entry !== lastOpening) continue;
      const { matchId, serverKey } = entry.cause.opening;
      demand(matchId === header.matchId || isCut, "the header names another match");
      demand(!trusted || namesOf(serverKey).includes(trusted), "it names another server key than the one given");
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      return [1, `Fault in entry ${index + 1}: ${error.message}.`];
    }
  }

  const { matchId, serverKey } = lastOpening.cause.opening;
  const report = [
    `Match ${matchId}: ${entries.length} entries, chained and signed.`,
    `Server key ${hex(serverKey)}${trusted ? ", as given" : ": compare it with the published one"}.`,
    ...authors.map(({ signed, unsigned }, i) => `Seat ${i + 1} signed ${signed} of its ${signed + unsigned} entries.`),
  ].join("\n");
  const incomplete = (why) => [3, `${report}\nNo fault so far, but ${why}.`];
  if (isCut) return incomplete(`the file is cut short: its header promises ${header.entries} entries`);
  if (log.revealed < log.eras.length) return incomplete("the dice cannot be checked without a reveal");
  return [0, `${report}\nVerified, with all ${log.draws} draws.`];
}

function main([path, keyText, ...extra]) {
  const trusted = keyText?.trim().toLowerCase();
  if (!path || path.startsWith("-") || extra.length || !/^([0-9a-f]{32}){1,2}$/.test(trusted ?? "0".repeat(32))) {
    return [2, "Usage: node verify.mjs LOG [KEY]\nKEY is the server's key as `matchctl key` prints it, or its fingerprint."];
  }
  try {
    if (statSync(path).size > MAX_BYTES) throw new Error("it is over the limit of 100 MB");
    return verdict(readFileSync(path), trusted);
  } catch (error) {
    // Node's own exit code for an error is 1, which here means a fault.
    return [2, `Cannot read ${path}: ${error.message}`];
  }
}

// Another program may import this one.
if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  const [code, message] = main(process.argv.slice(2));
  // A log's own text may be quoted in the message, and must not reach the terminal as control codes.
  (code === 2 ? console.error : console.log)(message.replace(/[^\n -~]/g, "?"));
  process.exit(code);
}
