// The organiser's token: where it is kept, and the calls that are made with it.

/** @import { CallOptions } from "../common/connect.js" */
import { CallError, callUntilAnswered } from "../common/connect.js";

export const CONSOLE = "match_api.pages.v1.ConsoleService";
// In milliseconds. Some calls wait their turn with audits.
export const LONGEST_WAIT = 120_000;

const KEY = "matchctl-token";
const REVOKED = "This token is unknown or has been revoked. Ask another organiser for a new one.";

/** @typedef {{ name: string, defaultValue?: string, allowed: string, meaning: string }} GameOption */
/** @typedef {{ id: string, title: string, seats: number[], rulesVersion: number, options?: GameOption[] }} GameInfo */
/** @typedef {{ info: GameInfo, ownFile?: string, decks?: boolean }} Game */

export const session = {
  token: "",
  organiser: "",
  webUrl: "",
  /** @type {Game[]} */
  games: [],
  /** @type {(sentence: string) => void} */
  onSignedOut: () => {},
};

/**
 * A browser may refuse storage. The token then lasts as long as the page.
 * @template T
 * @param {() => T} use
 */
function ifAllowed(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

export const keptToken = () => ifAllowed(() => sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY)) ?? "";

export const isKeptOnDevice = () => ifAllowed(() => localStorage.getItem(KEY)) === session.token;

/** @param {boolean} wanted */
export function keepOnDevice(wanted) {
  if (wanted) ifAllowed(() => localStorage.setItem(KEY, session.token));
  else if (isKeptOnDevice()) localStorage.removeItem(KEY);
}

/**
 * The token in a link, or in what was pasted. Empty if there is none.
 * @param {string} text
 */
export const tokenIn = (text) => text.toLowerCase().match(/token\.[0-9a-z]*/)?.[0] ?? "";

/**
 * Keeps a token for the tab, and asks the server whose it is.
 * @param {string} token
 * @param {CallOptions & { onRetry?: () => void }} options
 */
export async function signIn(token, options) {
  session.token = token;
  ifAllowed(() => sessionStorage.setItem(KEY, token));
  Object.assign(session, await ask(`${CONSOLE}/SignIn`, {}, options));
}

/** @param {string} sentence */
export function signOut(sentence) {
  keepOnDevice(false);
  ifAllowed(() => sessionStorage.removeItem(KEY));
  Object.assign(session, { token: "", organiser: "" });
  session.onSignedOut(sentence);
}

/** @param {unknown} error */
export function signOutIfRevoked(error) {
  if (session.token && error instanceof CallError && error.reason === "BAD_CREDENTIAL") signOut(REVOKED);
}

// To sign out of one tab is to sign out of those that had the same token from the device.
addEventListener("storage", ({ key, oldValue, newValue }) => {
  if (key === KEY && !newValue && oldValue === session.token) signOut("You have signed out in another tab.");
});

/**
 * A call that is sent again until the server answers.
 * @param {string} method
 * @param {object} request
 * @param {CallOptions & { onRetry?: () => void }} [options]
 */
export async function ask(method, request, options) {
  try {
    return await callUntilAnswered(method, request, { credential: session.token, timeout: 30_000, ...options });
  } catch (error) {
    signOutIfRevoked(error);
    throw error;
  }
}
