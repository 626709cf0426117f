// Checks a log's chain, signatures and dice as ../log-format.md specifies them. It knows no game's rules.
// Of a tournament's log it checks the chain, signatures, seed, round keys and match ids, by ../tournament-format.md.
// Exits with 0 if the log is verified, 1 for a fault, 2 if it cannot be read, and 3 if it has no fault but no reveal.
import { createHash, createHmac, createPublicKey, verify } from "node:crypto";
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join as joinPath } from "node:path";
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

const namesOf = (key) => [hex(key), hex(H(tag("fingerprint"), key).subarray(0, 16))];
const keyLine = (key, trusted) =>
  `Server key ${hex(key)}${trusted ? ", as given" : ": compare it with the published one"}.`;

// A tournament

function checkTournamentChain(entry, previous, { tournamentId, serverKey }) {
  const { hash, signature, ...body } = entry;
  const isHashed = hex(H(tag("tournament/entry"), encode("TournamentEntry", body))) === hex(entry.hash);
  demand(isHashed, "its hash does not match its content");
  demand(hex(entry.previousHash) === hex(previous?.hash ?? ""), "it does not follow the entry before");
  const signed = [tag("tournament/signature"), tournamentId, u32(entry.number), hash];
  demand(isSigned(serverKey, entry.signature, ...signed), "the server's key did not sign it");
  const earliest = previous ? instant(previous.time) : 0n;
  demand(entry.time && instant(entry.time) >= earliest, "its time is missing or goes back");
}

// Gives the id of a rewind whose log is needed and is not there.
function checkMatchId({ pairing, table, game, matchId }, earlier, logOf) {
  const paired = earlier[pairing - 1];
  demand(paired?.event.roundPaired?.tables[table - 1] && game, "it names no game of a table that was paired");
  demand(/^[0-9a-f]{16}$/.test(matchId), "it names no match");
  const own = hex(H(tag("tournament/match"), paired.hash, u32(table), u32(game))).slice(0, 16);
  if (matchId === own) return;
  const openings = logOf(matchId)?.entries.flatMap(({ cause }) => cause?.opening ?? []);
  if (!openings) return matchId;
  const isRewind = openings.slice(1).every(({ parent }) => parent?.rewindOf) && openings.at(-1)?.matchId === matchId;
  demand(isRewind && openings[0].matchId === own, `match ${matchId} is neither ${own} nor a rewind of it`);
}

function tournamentVerdict(header, entries, trusted, logOf) {
  const opened = entries[0].event?.opened;
  const commitment = hex(opened?.seedCommitment ?? "");
  const fits = (seed) => seed?.length === 32 && hex(H(tag("tournament/seed"), seed)) === commitment;
  const seed = entries.map(({ event }) => event?.closed?.seed).find(fits);
  const [earlier, lacking] = [[], []];
  for (const [index, entry] of entries.entries()) {
    try {
      demand(entry.number === index + 1, `entry ${entry.number} stands in its place`);
      demand(entry.event?.kind && !entry.event.opened === index > 0, "a log has one opening, which comes first");
      checkTournamentChain(entry, earlier.at(-1), opened);
      if (opened.formatVersion > 1) return [2, "A newer matchctl wrote the file."];
      demand(index < header.entries, "the header says that the log ends before it");
      demand(opened.tournamentId === header.tournamentId, "the header names another tournament");
      demand(!trusted || namesOf(opened.serverKey).includes(trusted), "it names another server key than the one given");
      const { roundPaired, gameEnded, closed } = entry.event;
      if (roundPaired && seed) {
        const key = H(tag("tournament/round-key"), seed, u32(roundPaired.round));
        demand(hex(key) === hex(roundPaired.key), "its key does not follow from the seed");
      }
      if (gameEnded) lacking.push(checkMatchId(gameEnded, earlier, logOf));
      demand(!closed || fits(closed.seed), "its seed is not the one committed to");
      earlier.push(entry);
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      return [1, `Fault in entry ${index + 1}: ${error.message}.`];
    }
  }
  const chained = `Tournament ${opened.tournamentId}: ${entries.length} entries, chained and signed.`;
  const report = `${chained}\n${keyLine(opened.serverKey, trusted)}`;
  const incomplete = (why) => [3, `${report}\nNo fault so far, but ${why}.`];
  if (entries.length < header.entries) return incomplete("the file has fewer entries than its header promises");
  if (!seed) return incomplete("the round keys cannot be checked before the close");
  if (lacking.some(Boolean)) return incomplete(`logs/ lacks match ${lacking.find(Boolean)}, which should be a rewind`);
  return [0, `${report}\nVerified: seed, round keys and match ids. Pairings, results and standings were not checked.`];
}

// Either kind of log

// Gives an exit code and a message. `trusted` is the server's key or its fingerprint, if known.
// `logOf` gives the log of a tournament's match by its id, if there is one.
export function verdict(data, trusted, logOf = () => undefined) {
  let header, entries, isTournament;
  try {
    ({ header, entries, isTournament } = readLog(data));
  } catch (error) {
    return [2, `Cannot read the file: ${error.message}`];
  }
  if (isTournament) return tournamentVerdict(header, entries, trusted, logOf);

  const seats = entries[0].cause?.opening?.players.length ?? 0;
  const seeds = entries.flatMap(({ cause }) => cause?.reveal?.seeds ?? []);
  const authors = Array.from({ length: seats }, () => ({ signed: 0, unsigned: 0 }));
  const log = { entries, seats, seeds, authors, eras: [], gone: new Set(), draws: 0, revealed: 0 };
  const lastOpening = entries.findLast(({ cause }) => cause?.opening);
  const isCut = entries.length < header.entries;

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
    keyLine(serverKey, trusted),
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
    const logOf = (id) => {
      const file = joinPath(dirname(path), "logs", `${id}.jsonl`);
      return existsSync(file) ? readLog(readFileSync(file)) : undefined;
    };
    return verdict(readFileSync(path), trusted, logOf);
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
