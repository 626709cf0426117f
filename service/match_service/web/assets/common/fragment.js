// A link's fragment never reaches the server, or any log on the way.

/** Without the escapes that a messenger may have put into it. */
export function fragment() {
  const text = location.hash.slice(1).replace(/%([0-7][0-9a-f])/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
  return text.trim().toLowerCase();
}
