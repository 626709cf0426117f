// Plays a seat of any game at random with nothing but fetch, over the Connect protocol.
// Usage: node fetch.mjs URL TICKET. Apart from `process`, it uses only what a browser has.
const [url, ticket] = process.argv.slice(2);

const randomBytes = (count) => btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(count))));

/** A call that the server refused. `reason` is a name from the Reason enum, such as STALE_DECISION. */
class Refusal extends Error {
  constructor({ code, message, details = [] }) {
    super(message);
    this.reason = details.find(({ type }) => type === "google.rpc.ErrorInfo")?.debug.reason ?? code;
  }
}

async function post(method, type, body) {
  // The route is the match's id. A proxy uses it to keep the match on one replica.
  const headers = { authorization: `Bearer ${ticket}`, "content-type": type, "matchctl-route": ticket.split(".")[1] };
  const response = await fetch(`${url}/match_api.v1.MatchService/${method}`, { method: "POST", headers, body });
  if (!response.ok) throw new Refusal(await response.json());
  return response;
}

async function call(method, request) {
  return (await post(method, "application/json", JSON.stringify(request))).json();
}

/** In a stream, each message comes after a byte of flags and four of its length. The flag 2 marks the end. */
async function* stream(method, request) {
  const json = new TextEncoder().encode(JSON.stringify(request));
  const framed = new Uint8Array([0, 0, 0, 0, 0, ...json]);
  new DataView(framed.buffer).setUint32(1, json.length);
  const reader = (await post(method, "application/connect+json", framed)).body.getReader();
  let unread = new Uint8Array();

  async function take(count) {
    while (unread.length < count) {
      const { value, done } = await reader.read();
      if (done) throw new Error("The connection was lost.");
      unread = new Uint8Array(await new Blob([unread, value]).arrayBuffer());
    }
    const taken = unread.slice(0, count);
    unread = unread.subarray(count);
    return taken;
  }

  for (;;) {
    const head = new DataView((await take(5)).buffer);
    const message = JSON.parse(new TextDecoder().decode(await take(head.getUint32(1))));
    if (head.getUint8(0) !== 2) yield message;
    else if (message.error) throw new Refusal(message.error);
    else return;
  }
}

/** A handler for the refusals that are no mistake, as when the match moved on while an answer was on its way. */
function ignoring(...reasons) {
  return (error) => {
    if (!reasons.includes(error.reason)) throw error;
  };
}

async function play() {
  if (!url || !ticket) throw new Error("Usage: node fetch.mjs URL TICKET");
  let joined = false;
  for await (const { news } of stream("Watch", {})) {
    // The first news has entry 1, which commits the server to its seed before this seat gives any entropy.
    if (!joined) await call("Join", { join: { entropy: randomBytes(32) } }).catch(ignoring("ALREADY_JOINED"));
    joined = true;
    // A message with no news only keeps the stream alive.
    if (!news?.decision) continue;
    const { id, actions } = news.decision;
    const { choice } = actions[Math.floor(Math.random() * actions.length)];
    await call("Submit", { commandId: randomBytes(12), action: { decision: id, choice } }).catch(
      ignoring("STALE_DECISION", "TOO_LATE", "MATCH_PAUSED", "MATCH_OVER"),
    );
  }
  const { match } = await call("GetView", {});
  console.log(`Result: ${JSON.stringify(match.result ?? match.status)}`);
}

await play().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
