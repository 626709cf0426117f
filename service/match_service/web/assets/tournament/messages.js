// The messages of tournament.proto in JSON, which leaves out all that is zero or empty, and the view that
// match_service/pages/hall.py makes of them. This module holds types only, and no page loads it.

/** @import { Deck } from "../play/joining.js" */

/**
 * @typedef {object} Plan
 * @property {string} name
 * @property {{ game: string, seats: number, private?: boolean, clockSeconds?: number }} match
 * @property {string} format
 * @property {number} [cut]
 * @property {number} bestOf
 * @property {string[]} [tieBreaks]
 * @property {number} [roundMinutes]
 * @property {boolean} [paper]
 */

/**
 * @typedef {object} Summary
 * @property {string} id
 * @property {Plan} plan
 * @property {string} status
 * @property {string} opened
 * @property {number} [players]
 * @property {number} [round]
 * @property {number} [rounds]
 * @property {number} [tablesOut]
 * @property {boolean} [signUp]
 */

/** @typedef {{ number: number, name: string, dropped?: boolean, disqualified?: boolean, hasDeck?: boolean }} Player */
/** @typedef {{ won?: number, lost?: number, drawn?: number }} Score */
/** @typedef {{ round?: number, table?: number, winner?: number, drawn?: number[], score?: Score, forfeit?: boolean }} Slip */
/** @typedef {{ number: number, name: string, points?: number, requested?: boolean }} Bye */
/** @typedef {{ number: number, matchId: string, players: number[], result?: string, earlierResults?: string[] }} Game */
/** @typedef {{ winners?: number[], drawn?: number[], source: string, text: string, forfeit?: boolean, voided?: boolean }} Result */

/**
 * @typedef {object} TablePlayer
 * @property {number} number
 * @property {string} name
 * @property {number} [gamesWon]
 * @property {Slip} [slip]
 * @property {string[]} [penalties]
 * @property {boolean} [joined]
 * @property {boolean} [connected]
 * @property {number} [secondsUsed]
 */

/**
 * @typedef {object} Table
 * @property {number} round
 * @property {number} number
 * @property {TablePlayer[]} players
 * @property {boolean} [paper]
 * @property {Game[]} [games]
 * @property {Result} [result]
 * @property {Result[]} [earlierResults]
 * @property {string} [deadline]
 * @property {boolean} [needsJudge]
 */

/**
 * @typedef {object} Round
 * @property {number} number
 * @property {string} title
 * @property {number} entry
 * @property {boolean} [knockout]
 * @property {boolean} [byHand]
 * @property {Table[]} [tables]
 * @property {Bye[]} [byes]
 * @property {number[]} [rematches]
 * @property {string} [deadline]
 * @property {boolean} [timeCalled]
 */

/**
 * @typedef {object} Standing
 * @property {number} rank
 * @property {Player} player
 * @property {number} [points]
 * @property {number} [wins]
 * @property {number} [draws]
 * @property {number} [losses]
 * @property {number[]} [tieBreaks]
 * @property {string} [placing]
 * @property {number} [reported]
 */

/** @typedef {{ round: number, title: string, table?: Table, outcome?: string, points?: number, text: string }} PlayerRound */
/** @typedef {{ round?: number, opponent?: Player, value?: number, note?: string, counted?: boolean }} Term */
/** @typedef {{ name: string, title: string, meaning: string, terms?: Term[], formula?: string, value?: number }} Sum */

/**
 * @typedef {object} Explanation
 * @property {Standing} standing
 * @property {PlayerRound[]} [rounds]
 * @property {Sum[]} [tieBreaks]
 * @property {string[]} [comparisons]
 * @property {{ entry: number, text: string }[]} [penalties]
 */

/** @typedef {{ entry: number, time: string, player: Player, table?: number }} JudgeCall */
/** @typedef {{ number: number, hash: string, previousHash?: string, reason?: string, player?: number, event: Record<string, any> }} Entry */

/**
 * @typedef {object} Place
 * @property {Player} player
 * @property {Table} [table]
 * @property {Bye} [bye]
 * @property {string} [ticket]
 * @property {Deck} [deck]
 * @property {boolean} [judgeCalled]
 * @property {boolean} [done]
 * @property {string} text
 */

/**
 * @typedef {object} Own What a link's player is shown. It never waits for the rest of the view.
 * @property {Place} place
 * @property {Round | null} round The latest, without its tables.
 * @property {PlayerRound[]} rounds
 * @property {boolean} bringsDeck
 * @property {boolean} deckFixed
 */

/** @typedef {{ lines: Standing[], found: number, total: number }} StandingsPage `found` counts all who match the search. */
/** @typedef {{ seeds: number[], rounds: { stage: number, round: Round }[] }} Bracket It leaves out the largest rounds. */

/**
 * @typedef {object} Wanted The parts of a view that a page shows: the fields of hall.proto's Wanted.
 * @property {boolean} [tables]
 * @property {number} [round]
 * @property {boolean} [players]
 * @property {{ skip?: number, count: number, search?: string }} [standings]
 * @property {boolean} [bracket]
 * @property {number} [record]
 * @property {number} [standing]
 */

/**
 * @typedef {object} View A part that was not wanted, or does not exist, is null.
 * @property {Summary} tournament
 * @property {string} game Its title.
 * @property {string[]} titles Of each round that is paired.
 * @property {Round | null} latest Without its tables.
 * @property {boolean} knockout Whether one has begun.
 * @property {JudgeCall[]} calls For an organiser only.
 * @property {Round | null} round
 * @property {Player[] | null} players
 * @property {StandingsPage | null} standings
 * @property {Bracket | null} bracket
 * @property {Explanation | null} record
 * @property {Standing | null} standing
 */

export {};
