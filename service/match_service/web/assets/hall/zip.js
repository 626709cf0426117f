// Several files as one, since a phone saves only one for each tap. Nothing is compressed.

const CRC_TABLE = Array.from({ length: 256 }, (_, byte) => {
  let value = byte;
  for (let bit = 0; bit < 8; bit++) value = value & 1 ? 0xedb88320 ^ (value >>> 1) : value >>> 1;
  return value;
});
const [FILE, LISTED, END] = [0x04034b50, 0x02014b50, 0x06054b50];
const VERSION = 20;

/** @param {Uint8Array} bytes */
const crc32 = (bytes) => ~bytes.reduce((crc, byte) => CRC_TABLE[(crc ^ byte) & 255] ^ (crc >>> 8), -1);

/** @param {number[]} values */
const shorts = (...values) => values.flatMap((value) => [value & 255, (value >>> 8) & 255]);

/** @param {number[]} values */
const longs = (...values) => values.flatMap((value) => shorts(value, value >>> 16));

/** @param {{ name: string, text: string }[]} files Their names are ASCII. */
export function zipped(files) {
  const now = new Date();
  const time = (now.getHours() << 11) | (now.getMinutes() << 5);
  const date = (Math.max(0, now.getFullYear() - 1980) << 9) | ((now.getMonth() + 1) << 5) | now.getDate();
  const parts = [];
  const listing = [];
  let offset = 0;
  for (const file of files) {
    const [name, data] = [file.name, file.text].map((text) => new TextEncoder().encode(text));
    const facts = [
      ...shorts(VERSION, 0, 0, time, date),
      ...longs(crc32(data), data.length, data.length),
      ...shorts(name.length, 0),
    ];
    const header = Uint8Array.from([...longs(FILE), ...facts, ...name]);
    listing.push(...longs(LISTED), ...shorts(VERSION), ...facts, ...shorts(0, 0, 0), ...longs(0, offset), ...name);
    parts.push(header, data);
    offset += header.length + data.length;
  }
  const end = [
    ...longs(END),
    ...shorts(0, 0, files.length, files.length),
    ...longs(listing.length, offset),
    ...shorts(0),
  ];
  return new Blob([...parts, Uint8Array.from([...listing, ...end])]);
}
