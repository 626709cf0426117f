// What the two pages share. A link's fragment never reaches the server, or any log on the way.

export const root = /** @type {HTMLElement} */ (document.getElementById("match"));

/** The fragment, without the escapes that a messenger may have put into it. */
export function linkedText() {
  const text = location.hash.slice(1).replace(/%([0-7][0-9a-f])/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
  return text.trim().toLowerCase();
}

// A browser does not load a link that differs from the open one only in its fragment.
addEventListener("hashchange", () => location.reload());
