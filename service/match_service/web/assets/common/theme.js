// Light or dark: the system's choice, until the reader makes one. Importing this module applies it.

import { icon, iconButton } from "./dom.js";

const KEY = "matchctl-theme";
const root = document.documentElement;

try {
  root.dataset.theme = localStorage.getItem(KEY) ?? "";
} catch {
  // A browser may refuse storage. The choice then lasts as long as the page.
}

export function toggleTheme() {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  try {
    localStorage.setItem(KEY, root.dataset.theme);
  } catch {
    // As above.
  }
}

export function themeButton() {
  const halfMoon = icon("M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zm0 2v14a7 7 0 0 1 0-14z");
  return iconButton("Light or dark", halfMoon, { id: "theme", onclick: toggleTheme });
}
