// The address holds the game, so that reloading and sharing work.

import { par } from "./state.js";

const FIRST_GAME = "puzzle=4x4&position=5 1 7 3/9 2 11 4/13 6 15 8/0 10 14 12";

export function readAddress(hash = location.hash.slice(1)) {
  const given = new URLSearchParams(hash || FIRST_GAME);
  return {
    choices: { puzzle: given.get("puzzle"), goal: given.get("goal"), metric: given.get("metric") },
    start: given.get("position"),
    made: given.get("moves")?.split(" ") ?? [],
    wantsPar: given.has("par"), // Anyone can edit an address, so the number itself is found anew.
    painted: given.get("painted")?.split("").map((digit) => parseInt(digit, 36)),
  };
}

let pending = null;

export function writeAddress({ game, isPlaying }) {
  if (!game) return;
  const painted = game.painting?.colours.map((colour) => colour.toString(36)).join("");
  const parts = { ...game.choices, position: game.start, moves: game.made.join(" "), painted, par: par() && "shown" };
  const hash = `#${new URLSearchParams(Object.entries(parts).filter(([, value]) => value))}`;
  const write = () => hash !== location.hash && history.replaceState(null, "", hash);
  clearTimeout(pending);
  // Browsers limit how often the address may change.
  try {
    if (!isPlaying) write();
  } catch {
    pending = setTimeout(() => writeAddress({ game }), 1000);
  }
}
