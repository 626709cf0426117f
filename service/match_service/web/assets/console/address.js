// The fragment says which view is open, so that Back and a reload work. It never keeps a token.

/**
 * @typedef {object} Address
 * @property {string} [t] The tournament's id.
 * @property {string} [tab]
 * @property {string | number} [round] Without it, the latest.
 * @property {string | number} [player]
 * @property {string} [watch] A match's id.
 * @property {string} [print] A kind of sheet.
 * @property {number} [batch] Of cards, from 0.
 * @property {string} [project] The sign-up's code, or "all", for the projector's view.
 */

/** @returns {Record<string, string | undefined>} */
export const readAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** @param {Address} address */
export function hrefOf(address) {
  const given = Object.entries(address).filter(([, value]) => value);
  return `#${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}

/**
 * Opens a view at once. The browser's own `hashchange` comes later, and would drop what had been typed by then.
 * @param {Address} address
 */
export function go(address) {
  if (location.hash === hrefOf(address)) return;
  history.pushState(null, "", hrefOf(address));
  dispatchEvent(new HashChangeEvent("hashchange"));
}
