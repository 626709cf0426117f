// Calls the server that the page came from, in the Connect protocol with JSON.

import { routeOf } from "./route.js";

export const MATCHES = "match_api.v1.MatchService";
export const PAGES = "match_api.pages.v1.PageService";

// In milliseconds. A page's stream is sent something every 15 seconds, so a longer silence is a dead connection.
const LONGEST_SILENCE = 22_000;
const LONGEST_CALL = 10_000;
const LONGEST_HIDDEN = 3000;
const FIRST_WAIT = 200;
const LONGEST_WAIT = 4000;

const COMPRESSED = 1;
const END_OF_STREAM = 2;
const PREFIX_BYTES = 5;
const PASSING = ["UNAVAILABLE", "TOO_FAST", "TOO_SLOW"];
const NO_ANSWER = "The server does not answer.";

/**
 * @typedef {object} CallOptions
 * @property {string} [credential] A ticket, link or token.
 * @property {AbortSignal} [signal]
 * @property {number} [timeout] The longest wait for an answer, or for a stream's next bytes.
 */

/** A refused or failed call. `reason` is one of the API's, and a lost connection is UNAVAILABLE. */
export class CallError extends Error {
  /**
   * @param {string} reason
   * @param {string} message
   * @param {Record<string, any>} [details] The error's details in JSON, by the name of their type.
   */
  constructor(reason, message, details = {}) {
    super(message);
    this.reason = reason;
    /** @type {string} */
    this.rule = details["google.rpc.ErrorInfo"]?.metadata?.rule ?? "";
    /** @type {{signature: string, entryHash: string} | undefined} */
    this.signed = details["match_api.v1.SignedRefusal"];
  }

  /** Whether the same call may succeed later. */
  get passing() {
    return PASSING.includes(this.reason);
  }
}

/** @param {{code?: string, message?: string, details?: {type: string, debug?: any}[]}} error */
function errorFrom({ code = "unavailable", message = NO_ANSWER, details = [] }) {
  const byType = Object.fromEntries(details.map(({ type, debug }) => [type, debug]));
  return new CallError(byType["google.rpc.ErrorInfo"]?.reason ?? code.toUpperCase(), message, byType);
}

/**
 * A proxy before a server that is down answers with a page of its own.
 * @param {Response} response
 */
const refusalIn = async (response) => errorFrom(await response.json().catch(() => ({})));

/** @param {number} count */
export const randomBytes = (count) => crypto.getRandomValues(new Uint8Array(count));

/**
 * Bytes as the API's JSON spells them.
 * @param {Uint8Array} bytes
 */
export const base64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

/** Makes a command safe to send again. */
export const newCommandId = () => base64(randomBytes(12));

/** One request, which is cut off when the server has been silent for too long. */
class Exchange {
  #cut = new AbortController();
  #timer = 0;
  #options;

  /** @param {CallOptions & {timeout: number}} options */
  constructor(options) {
    this.#options = options;
    options.signal?.throwIfAborted();
    options.signal?.addEventListener("abort", () => this.close(), { signal: this.#cut.signal });
  }

  /**
   * @param {string} method
   * @param {object} request
   * @param {Record<string, string>} headers
   * @param {BodyInit} body
   */
  send(method, request, headers, body) {
    const { credential } = this.#options;
    const route = routeOf(request, credential);
    const sent = {
      ...headers,
      "connect-protocol-version": "1",
      ...(credential && { authorization: `Bearer ${credential}` }),
      ...(route && { "matchctl-route": route }),
    };
    // Relative, as a proxy may serve the pages under a path of its own.
    return this.heard(fetch(`./${method}`, { method: "POST", headers: sent, body, signal: this.#cut.signal }));
  }

  /**
   * @template T
   * @param {Promise<T>} answer
   */
  async heard(answer) {
    this.#timer = setTimeout(() => this.close(), this.#options.timeout);
    try {
      return await answer;
    } catch {
      this.#options.signal?.throwIfAborted();
      throw new CallError("UNAVAILABLE", NO_ANSWER);
    } finally {
      clearTimeout(this.#timer);
    }
  }

  close() {
    this.#cut.abort();
  }
}

/**
 * One try at a unary call, such as `${MATCHES}/Submit`. Throws a CallError.
 * @param {string} method
 * @param {object} request
 * @param {CallOptions} [options]
 * @returns {Promise<any>}
 */
export async function call(method, request, options = {}) {
  const exchange = new Exchange({ timeout: LONGEST_CALL, ...options });
  try {
    const headers = { "content-type": "application/json" };
    const response = await exchange.send(method, request, headers, JSON.stringify(request));
    if (!response.ok) throw await exchange.heard(refusalIn(response));
    return await exchange.heard(response.json());
  } finally {
    exchange.close();
  }
}

/**
 * A unary call that is sent again until the server answers. One that changes anything needs a command id.
 * @param {string} method
 * @param {object} request
 * @param {CallOptions & {onRetry?: (error: CallError) => void}} [options]
 * @returns {Promise<any>}
 */
export async function callUntilAnswered(method, request, options = {}) {
  for (let failures = 0; ; failures++) {
    try {
      return await call(method, request, options);
    } catch (error) {
      if (!(error instanceof CallError && error.passing)) throw error;
      options.onRetry?.(error);
      await backOff(failures, options.signal);
    }
  }
}

/**
 * Waits longer after each failure, by a random share, so that a hall's phones do not all come back at once.
 * @param {number} failures
 * @param {AbortSignal} [signal]
 */
function backOff(failures, signal) {
  const done = new AbortController();
  const end = () => done.abort();
  const timer = setTimeout(end, Math.min(LONGEST_WAIT, FIRST_WAIT * 2 ** failures) * (0.5 + Math.random() / 2));
  addEventListener("online", end, { signal: done.signal });
  signal?.addEventListener("abort", end, { signal: done.signal });
  return new Promise((resolve) => done.signal.addEventListener("abort", () => resolve(clearTimeout(timer))));
}

/** @param {object} request */
function enveloped(request) {
  const json = new TextEncoder().encode(JSON.stringify(request));
  const bytes = new Uint8Array(PREFIX_BYTES + json.length);
  new DataView(bytes.buffer).setUint32(1, json.length);
  bytes.set(json, PREFIX_BYTES);
  return bytes;
}

/**
 * @param {number} flags
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
async function messageIn(flags, bytes) {
  if (!(flags & COMPRESSED)) return JSON.parse(new TextDecoder().decode(bytes));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/**
 * The messages of one server stream. Throws a CallError, also if the stream is cut or falls silent.
 * @param {string} method
 * @param {object} request
 * @param {CallOptions} [options]
 * @returns {AsyncGenerator<any>}
 */
export async function* stream(method, request, options = {}) {
  const exchange = new Exchange({ timeout: LONGEST_SILENCE, ...options });
  const encoding = "DecompressionStream" in globalThis ? "gzip" : "identity";
  const headers = { "content-type": "application/connect+json", "connect-accept-encoding": encoding };
  try {
    const response = await exchange.send(method, request, headers, enveloped(request));
    if (!response.ok || !response.body) throw await exchange.heard(refusalIn(response));
    const reader = response.body.getReader();
    let unread = new Uint8Array();

    /** @param {number} count */
    const take = async (count) => {
      while (unread.length < count) {
        const { value } = await exchange.heard(reader.read());
        if (!value) throw new CallError("UNAVAILABLE", NO_ANSWER);
        const joined = new Uint8Array(unread.length + value.length);
        joined.set(unread);
        joined.set(value, unread.length);
        unread = joined;
      }
      const taken = unread.slice(0, count);
      unread = unread.subarray(count);
      return taken;
    };

    for (;;) {
      const prefix = new DataView((await take(PREFIX_BYTES)).buffer);
      const flags = prefix.getUint8(0);
      const message = await exchange.heard(messageIn(flags, await take(prefix.getUint32(1))));
      options.signal?.throwIfAborted();
      if (flags & END_OF_STREAM) {
        if (message.error) throw errorFrom(message.error);
        return;
      }
      // An empty one only shows that the connection is alive.
      if (Object.keys(message).length) yield message;
    }
  } finally {
    exchange.close();
  }
}

/**
 * @typedef {object} Following
 * @property {string} method
 * @property {() => object} request Asked for at each connection, so that it can say where to resume.
 * @property {string} [credential]
 * @property {(message: any, first: boolean) => void} onMessage `first` is true for a connection's first.
 * @property {(connected: boolean) => void} [onConnection] False when a connection fails, and true when one works.
 * @property {(error: CallError) => void} onRefused The server has refused for good. Nothing follows until `open`.
 */

/** Keeps a server stream open: through outages, and again when a page that was hidden comes back. */
export class Follower {
  #following;
  #connection = new AbortController();
  #listening = new AbortController();
  #hiddenAt = 0;

  /** @param {Following} following */
  constructor(following) {
    this.#following = following;
  }

  /** Connects, in place of any connection that there is. */
  open() {
    this.close();
    this.#connection = new AbortController();
    this.#listening = new AbortController();
    const options = { signal: this.#listening.signal };
    // A phone suspends a hidden page, and its connection may be dead with no sign of it.
    const check = () => {
      if (document.hidden) this.#hiddenAt = Date.now();
      else if (Math.abs(Date.now() - this.#hiddenAt) > LONGEST_HIDDEN) this.open();
    };
    document.addEventListener("visibilitychange", check, options);
    addEventListener("online", () => this.open(), options);
    addEventListener("offline", () => this.open(), options);
    void this.#follow(this.#connection.signal);
  }

  close() {
    this.#connection.abort();
    this.#listening.abort();
  }

  /** @param {AbortSignal} signal */
  async #follow(signal) {
    const { method, request, credential, onMessage, onConnection, onRefused } = this.#following;
    for (let failures = 0; !signal.aborted; failures++) {
      const begun = performance.now();
      try {
        let first = true;
        for await (const message of stream(method, request(), { credential, signal })) {
          if (first) onConnection?.(true);
          onMessage(message, first);
          first = false;
        }
      } catch (error) {
        if (signal.aborted) return;
        // A page that fails on a message must not go on looking alive.
        if (!(error instanceof CallError)) reportError(error);
        else if (!error.passing) {
          this.close();
          return onRefused(error);
        }
        onConnection?.(false);
      }
      if (performance.now() - begun > LONGEST_WAIT) failures = 0;
      await backOff(failures, signal);
    }
  }
}
