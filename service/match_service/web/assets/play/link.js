// What the two pages share.

export const root = /** @type {HTMLElement} */ (document.getElementById("match"));

// A browser does not load a link that differs from the open one only in its fragment.
addEventListener("hashchange", () => location.reload());
