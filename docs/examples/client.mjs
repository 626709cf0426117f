// Plays one seat of any game with random legal actions. It is built from the .proto files alone.
import { createHash, generateKeyPairSync, randomBytes, randomInt, randomUUID, sign } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import grpc from "@grpc/grpc-js";
import protoLoader from "@grpc/proto-loader";

const PATIENCE_MS = 60_000;
// A timeout, a ruling or another seat got there first. The stream says what comes next.
const LAPSED = ["STALE_DECISION", "TOO_LATE", "OUT_OF_TURN", "MATCH_PAUSED", "MATCH_WAITING", "MATCH_OVER"];

const includeDirs = [fileURLToPath(new URL("../../proto", import.meta.url))];
const schema = protoLoader.loadSync("match_api/v1/service.proto", { includeDirs, enums: String, arrays: true });
const { MatchService } = grpc.loadPackageDefinition(schema).match_api.v1;

// The notation of ../log-format.md.
const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const u32 = (n) => Buffer.from([n >>> 24, n >>> 16, n >>> 8, n]);
const H = (...parts) => createHash("sha256").update(bytes(...parts)).digest();
const tag = (name) => `matchctl/1/${name}\0`;
const encode = (name, message) => schema[`match_api.v1.${name}`].serialize(message);

class Seat {
  keys = generateKeyPairSync("ed25519");
  hashes = []; // That of entry n is at n - 1.
  heardAt = 0;

  constructor(service, { seat, matchId, secret, fingerprint }) {
    Object.assign(this, { service, number: Number(seat), matchId, fingerprint });
    this.metadata = new grpc.Metadata();
    this.metadata.set("authorization", `Bearer seat${seat}.${matchId}.${secret}.${fingerprint}`);
    this.metadata.set("matchctl-route", matchId); // A proxy uses it to keep the match on one replica.
  }

  call(method, request) {
    return new Promise((resolve, reject) =>
      this.service[method](request, this.metadata, (error, response) => (error ? reject(error) : resolve(response))),
    );
  }

  // Repeats the step while a server that has answered before cannot be reached.
  async patiently(step) {
    for (let lostAt = -1; ; await sleep(250)) {
      try {
        return await step();
      } catch (error) {
        // A proxy resets the streams of a replica that has gone.
        const lost = error.code === grpc.status.UNAVAILABLE || error.details?.includes("RST_STREAM");
        if (!lost || !this.heardAt) throw error;
        if (lostAt < this.heardAt) {
          lostAt = Date.now();
          console.error(`Lost the connection after entry ${this.hashes.length}. Trying again.`);
        }
        if (Date.now() - lostAt > PATIENCE_MS) throw error;
      }
    }
  }

  take({ updates }) {
    this.heardAt = Date.now();
    for (const { sight, hash } of updates) {
      this.hashes.push(hash);
      if (sight.cause.opening) this.opening = { ...sight.cause.opening, number: sight.number };
    }
  }

  // The bytes are built here, not taken from `to_sign`, so that the key signs only what this seat chose.
  sign(kind, entry, digest) {
    const signed = bytes(tag(kind), this.matchId, u32(this.number), this.hashes[entry - 1], digest);
    return sign(null, signed, this.keys.privateKey);
  }

  async join() {
    // The opening commits the server to its seed, so read it before giving any entropy.
    await this.patiently(async () => {
      const request = { after: this.hashes.length, stopAtLatest: true, lean: true };
      for await (const { news } of this.service.Watch(request, this.metadata)) this.take(news);
    });
    if (H(tag("fingerprint"), this.opening.serverKey).toString("hex", 0, 16) !== this.fingerprint) {
      throw new Error("The match is signed by another key than the ticket names.");
    }
    const publicKey = Buffer.from(this.keys.publicKey.export({ format: "jwk" }).x, "base64url");
    const join = { entropy: randomBytes(32), publicKey };
    const signature = this.sign("join", this.opening.number, H(encode("Join", join)));
    const commandId = randomUUID(); // The same on every retry, so the seat cannot join twice.
    try {
      await this.patiently(() => this.call("Join", { commandId, join, signature }));
      console.log(`Joined match ${this.matchId} as seat ${this.number}.`);
    } catch (error) {
      if (error.code === grpc.status.ALREADY_EXISTS) error.details += " To take it again, ask the organiser to reseat you.";
      // If the match is over for this seat, there is still its end to watch, or a rewind to follow.
      if (error.code !== grpc.status.FAILED_PRECONDITION) throw error;
    }
  }

  // A decision that comes again, after a lost connection or a pause, gets the same answer under the same id.
  answer({ id, actions }) {
    if (this.sent?.action.decision !== id) {
      const { choice } = actions[randomInt(actions.length)];
      const signature = this.sign("action", id, H(encode("Choice", choice)));
      this.sent = { commandId: randomUUID(), action: { decision: id, choice }, signature };
    }
    return this.sent;
  }

  async playStream() {
    const stream = this.service.Play(this.metadata);
    stream.write({ start: { after: this.hashes.length, lean: true } });
    try {
      for await (const { news, answer } of stream) {
        if (news) this.take(news);
        if (news?.decision) stream.write({ submit: this.answer(news.decision) });
        const reason = answer?.refusal?.reason.replace("REASON_", "");
        if (reason && !LAPSED.includes(reason)) throw new Error(answer.refusal.message);
      }
    } finally {
      stream.cancel();
    }
    return (await this.call("GetView", {})).match;
  }
}

async function play(service, ticket) {
  const seat = new Seat(service, ticket);
  await seat.join();
  const match = await seat.patiently(() => seat.playStream());
  // After a rewind the ticket is valid in the match that continues this one.
  return match.supersededBy ? play(service, { ...ticket, matchId: match.supersededBy }) : match;
}

const TICKET = /^seat(?<seat>\d+)\.(?<matchId>\w+)\.(?<secret>\w+)\.(?<fingerprint>\w+)@(?<address>\S+)$/;
const ticket = process.argv[2]?.trim().match(TICKET)?.groups;
if (!ticket) {
  console.error("Usage: node client.mjs TICKET\nTICKET ends in @HOST:PORT, as `matchctl new --server` prints it.");
  process.exit(2);
}

const service = new MatchService(ticket.address, grpc.credentials.createInsecure(), {
  "grpc.max_reconnect_backoff_ms": 2000,
  // Pings notice a connection that died without closing.
  "grpc.keepalive_time_ms": 10_000,
  "grpc.keepalive_timeout_ms": 10_000,
});
try {
  const { id, result } = await play(service, ticket);
  console.log(`Match ${id} is over. Winning seats: ${result.winners.join(", ") || "none"}.`);
} catch (error) {
  console.error(`Error: ${error.details ?? error.message}`);
  process.exitCode = 1;
} finally {
  service.close();
}
