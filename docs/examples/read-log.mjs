// Reads a log file for verify.mjs, as "The file" in ../log-format.md specifies. It throws if the file cannot be read.
import { isUtf8 } from "node:buffer";
import { fileURLToPath } from "node:url";
import protobuf from "protobufjs";
import protojson from "protobufjs/ext/protojson.js";

const schema = new protobuf.Root();
schema.resolvePath = (_, file) => fileURLToPath(new URL(`../../proto/${file}`, import.meta.url));
schema.loadSync(["match_api/v1/log.proto", "match_api/v1/tournament_log.proto"]).resolveAll();
export const type = (name) => schema.lookupType(`match_api.v1.${name}`);

export const MAX_BYTES = 100_000_000;
const [MAX_ENTRIES, MAX_ITEMS, MAX_ITEMS_IN_ENTRY] = [1_000_000, 12_000_000, 1_000_000];

// Text

function fromUtf32(data, read) {
  let text = "";
  for (let at = 4; at < data.length; at += 4) {
    const point = at + 4 <= data.length ? data[read](at) : Infinity;
    text += point > 0x10ffff || (point >= 0xd800 && point <= 0xdfff) ? "\ufffd" : String.fromCodePoint(point);
  }
  return text;
}

function decode(data) {
  const begins = (pattern) => pattern.test(data.toString("latin1", 0, 4));
  if (begins(/^\xff\xfe\0\0/)) return fromUtf32(data, "readUInt32LE");
  if (begins(/^\0\0\xfe\xff/)) return fromUtf32(data, "readUInt32BE");
  if (begins(/^(\xff\xfe|[^\0]\0[^\0]\0)/)) return new TextDecoder("utf-16le").decode(data);
  if (begins(/^(\xfe\xff|\0[^\0]\0[^\0])/)) return new TextDecoder("utf-16be").decode(data);
  if (begins(/^\xef\xbb\xbf/) || isUtf8(data)) return new TextDecoder().decode(data);
  // Without `stream`, some versions of Node read this as Latin-1.
  return new TextDecoder("windows-1252").decode(data, { stream: true }).replace(/[\x80-\x9f]/g, "\ufffd");
}

// The text of each outermost object.
function jsonObjects(text) {
  const objects = [];
  let [depth, start, items, itemsBefore, inString] = [0, 0, 0, 0, false];
  const skipSpace = () => {
    while (start < text.length && " \t\r\n\x1e".includes(text[start])) start++;
  };
  for (let at = 0; at < text.length; at++) {
    const mark = text[at];
    if (mark === '"') inString = !inString;
    if (inString) {
      if (mark === "\\") at++;
      continue;
    }
    if (mark === "{" || mark === "[" || mark === ",") items++;
    if (items > MAX_ITEMS || items - itemsBefore > MAX_ITEMS_IN_ENTRY) throw new Error("it has too many JSON items");
    if (mark === "{") depth++;
    if (mark === "}" && --depth === 0) {
      skipSpace();
      if (objects.push(text.slice(start, at + 1)) > 1 + MAX_ENTRIES) throw new Error("it has too many entries");
      [start, itemsBefore] = [at + 1, items];
    }
  }
  skipSpace();
  if (start < text.length) throw new Error("it is cut short, or is not JSON");
  return objects;
}

// Spellings

const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;

function isBase64(text) {
  const padded = Buffer.from(text, "base64").toString("base64");
  return [padded, padded.replace(/=+$/, "")].includes(text.replaceAll("-", "+").replaceAll("_", "/"));
}

// protobuf.js follows the page, except that it takes more numbers, base64 and times, and no [] for {}.
function respelled(value, field) {
  const { type: kind, resolvedType, name } = field;
  if (typeof value === "string") {
    if (kind === "bytes" && !isBase64(value)) throw new Error(`${name} is not base64`);
    if (/^u?int32$/.test(kind) && !NUMBER.test(value)) throw new Error(`${name} is not a number`);
    if (resolvedType?.name === "Timestamp" && value.startsWith("0000")) throw new Error(`${name} is in the year 0`);
  }
  if (!resolvedType?.fields || value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.length ? value : {};
  return respelledFields(value, resolvedType);
}

function respelledFields(object, message) {
  for (const [key, value] of Object.entries(object)) {
    const field = message.fieldsArray.find(({ jsonName, protoName }) => key === jsonName || key === protoName);
    if (!field) throw new Error(`a newer matchctl wrote it, with the field ${key.slice(0, 80)}`);
    if (!field.repeated) object[key] = respelled(value, field);
    else if (Array.isArray(value)) object[key] = value.map((item) => respelled(item, field));
  }
  return object;
}

// JSON.parse would let the last of two equal keys count.
function checkKeys(text, value) {
  const colons = (json) => json.replace(/\\./g, "").replace(/"[^"]*"|[^:"]+/g, "").length;
  if (colons(text) !== colons(JSON.stringify(value))) throw new Error("it has a duplicate key");
}

export function parse(name, text) {
  const [message, value] = [type(name), JSON.parse(text)];
  checkKeys(text, value);
  // Decoding fills in the defaults that JSON leaves out.
  return message.decode(message.encode(protojson.fromJson(message, respelledFields(value, message))).finish());
}

export function readLog(data) {
  if (data.length > MAX_BYTES) throw new Error("it is over the limit of 100 MB");
  const [first = "{}", ...rest] = jsonObjects(decode(data));
  const isTournament = JSON.parse(first).format === "matchctl-tournament";
  const header = parse(isTournament ? "TournamentHeader" : "LogHeader", first);
  if (!(isTournament || header.format === "matchctl-log") || header.formatVersion !== 1) {
    throw new Error("it is not a log of version 1");
  }
  if (header.entries > MAX_ENTRIES) throw new Error("it has too many entries");
  if (!rest.length) throw new Error("it has no entries");
  return { header, isTournament, entries: rest.map((text) => parse(isTournament ? "TournamentEntry" : "Entry", text)) };
}
