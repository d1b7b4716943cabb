// Painting a real puzzle on the net. Halfway through it is impossible, so the paint stays whatever the server says.

import { ask } from "./api.js";
import { middleOf } from "./drawing.js";
import { enter, facesIn, gameAt, paintingOf } from "./game.js";
import { state, update } from "./state.js";

/** For each sticker, the number of its colour. The server may have renamed the colours, which is undone here. */
export function coloursOf({ shown, painting }) {
  return painting?.fault ? painting.colours : facesIn(shown).map((face) => painting?.renamed[face] ?? face);
}

export async function painted(game, colours) {
  const answer = await ask("paint", { ...game.choices, colours });
  if (answer.fault) return { ...game, painting: { colours, ...answer } };
  return gameAt(answer, paintingOf(answer, colours));
}

export async function paint(sticker, brush = state.brush) {
  const colours = coloursOf(state.game);
  update({ cursor: sticker, brush });
  if (colours[sticker] === brush) return;
  // A sticker that the goal ignores shows no colour, and starts from its face's.
  const each = colours.length / state.game.shown.faces.length;
  enter(await painted(state.game, colours.map((colour, at) => (at === sticker ? brush : colour < 0 ? Math.floor(at / each) : colour))));
}

/** A colour's letter paints and goes on to the next sticker. The arrows go to the nearest one that way. */
export async function paintByKey(key, way) {
  const { drawing: { patches }, faces } = state.game.shown;
  const brush = faces.findIndex(({ letter }) => letter === key.toUpperCase());
  if (way) {
    const [x, y] = middleOf(patches[state.cursor]);
    const distances = patches.map(middleOf).map(([toX, toY]) => {
      const [along, aside] = [(toX - x) * way[0] + (toY - y) * way[1], (toX - x) * way[1] + (toY - y) * way[0]];
      return along > 0.1 ? along + 2 * Math.abs(aside) : Infinity;
    });
    if (Math.min(...distances) < Infinity) update({ cursor: distances.indexOf(Math.min(...distances)) });
  } else if (brush >= 0) {
    await paint(state.cursor, brush);
    update({ cursor: (state.cursor + 1) % patches.length });
  } else if (key === " " || key === "Enter") {
    await paint(state.cursor);
  }
}
