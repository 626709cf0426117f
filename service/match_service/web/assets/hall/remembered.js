// What this device remembers: players' links, and a sign-up that has had no answer. Storage may be refused.

/** @typedef {{ link: string, name: string, tournament: string, seen: number, read?: number }} Remembered `read` is the last entry whose notice was dismissed. */

const LINKS = "matchctl-link ";
const LINK = /^player([1-9]\d{0,3})\.([0-9a-f]{16})\.[0-9a-f]{32}\.[0-9a-f]{32}(?![0-9a-f])/;

/**
 * The address at a link's end is the gRPC server's, and is left out.
 * @param {string} text
 */
export function readLink(text) {
  const found = LINK.exec(text);
  return found ? { link: found[0], player: Number(found[1]), tournament: found[2] } : undefined;
}

/** @param {string} key */
export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} key
 * @param {unknown} [value] Without it, the key is removed.
 */
export function store(key, value) {
  try {
    if (value === undefined) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
  } catch {
    // The link is still in the page's address.
  }
}

/**
 * One key for each player of each tournament, so that a new link takes the place of the one that it replaces.
 * @param {string} link
 */
const keyOf = (link) => LINKS + link.split(".", 2).join(".");

/**
 * @param {string} link
 * @returns {Remembered | undefined}
 */
export const remembered = (link) => recall(keyOf(link));

/**
 * @param {string} link
 * @param {Partial<Remembered>} facts
 */
export const remember = (link, facts) => store(keyOf(link), { ...remembered(link), link, ...facts, seen: Date.now() });

/** @param {string} link */
export function forget(link) {
  if (remembered(link)?.link === link) store(keyOf(link));
}

/**
 * The one that was last used comes first.
 * @returns {Remembered[]}
 */
export function rememberedLinks() {
  try {
    const all = Object.keys(localStorage).flatMap((key) => (key.startsWith(LINKS) ? [recall(key)] : []));
    return all.filter((one) => one?.name && readLink(one.link)).sort((one, other) => other.seen - one.seen);
  } catch {
    return [];
  }
}
