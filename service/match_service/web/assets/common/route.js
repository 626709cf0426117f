// The id that a call names in a header, by which a proxy keeps one match, or one tournament, on one replica.

const WHOLE_ID = /^[0-9a-f]{16}$/;
const KEPT = "matchctl-route ";

/** @param {string} credential */
const idIn = (credential) => /^(?:seat|player)\d+\.([0-9a-f]{16})\./.exec(credential)?.[1];

/**
 * A tournament's stream that carries a table goes where that match is, since it has far more to send of the match.
 * @param {{ matchId?: string, table?: { matchId?: string }, tournament?: string }} request
 * @param {string} [credential]
 */
export function routeOf({ matchId, table, tournament }, credential = "") {
  const id = [matchId, table?.matchId, tournament, idIn(credential)].find((one) => one && WHOLE_ID.test(one));
  try {
    return id && (sessionStorage.getItem(KEPT + id) ?? id);
  } catch {
    return id;
  }
}

/**
 * Sends this tab's calls on a practice fork to the replica that made it, which alone has its bots and hints.
 * @param {string} ticket The fork's.
 * @param {string} madeWith The ticket that asked for it.
 */
export function keepTogether(ticket, madeWith) {
  try {
    sessionStorage.setItem(KEPT + idIn(ticket), routeOf({}, madeWith) ?? "");
  } catch {
    // Where storage is refused, the fork may be played through another replica, with no hints.
  }
}
