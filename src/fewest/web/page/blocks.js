// Dragging blocks and discs, and drawing a layout of blocks.

import { Refusal } from "./api.js";
import { load, play } from "./game.js";
import { findPar } from "./searches.js";
import { say, state } from "./state.js";
import { verdictOf } from "./words.js";

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWYZ";
const timesIn = (way, letter) => way.split(letter).length - 1;

/** A move is a piece, perhaps its cell, and its way: B:DD, or 5@r2c3:U. */
export function isMoveOf(patch, move) {
  const [name, cell] = move.split(":")[0].split("@");
  return patch.text === name && (!cell || cell === `r${patch.row + 1}c${patch.column + 1}`);
}

/** The piece goes as near to where it was let go as it can. A tap makes its move, if it has only one. */
async function slide(key, [right, down]) {
  for (let isFirst = true; ; isFirst = false) {
    const { moves, drawing } = state.game.shown;
    const patch = drawing.patches.find((each) => each.key === key);
    const own = moves.filter((move) => patch && isMoveOf(patch, move));
    if (isFirst && own.length === 1 && Math.hypot(right, down) < 0.2) return play(own[0]);
    const rests = own.map((move) => {
      const way = move.split(":")[1];
      return { move, rest: [right - timesIn(way, "R") + timesIn(way, "L"), down - timesIn(way, "D") + timesIn(way, "U")] };
    });
    const [best] = rests.sort((one, other) => Math.hypot(...one.rest) - Math.hypot(...other.rest));
    if (!best || Math.hypot(...best.rest) >= Math.hypot(right, down)) return;
    await play(best.move);
    [right, down] = best.rest;
  }
}

function moveDisc(from, to) {
  const pegs = state.game.shown.drawing.patches.filter(({ key }) => LETTERS.includes(key));
  const pegAt = ([x]) => (pegs.findLast(({ column }) => column <= x) ?? pegs[0]).key;
  return play(`${pegAt(from)}>${pegAt(to)}`);
}

/** The rows after one gesture. It moves or removes the piece that it starts on, and else it draws a new one. */
function edited(rows, [left, top], [right, bottom]) {
  const { puzzle, drawing } = state.game.shown;
  const label = rows[top]?.[left];
  const cells = rows.flatMap((row, y) => row.map((each, x) => [x, y, each]));
  const isTap = left === right && top === bottom;
  const own = cells.filter(([x, y, each]) => (label === "#" ? x === left && y === top : each === label && label !== "."));
  let wanted = own.map(([x, y]) => [x + right - left, y + bottom - top]);
  let filling = label;
  if (label === ".") {
    wanted = cells.filter(([x, y]) => (x - left) * (x - right) <= 0 && (y - top) * (y - bottom) <= 0);
    filling = isTap && puzzle.startsWith("rush-hour") ? "#" : [...LETTERS].find((letter) => !rows.flat().includes(letter));
  } else if (isTap) {
    if (drawing.patches.some(({ key }) => key === `home ${parseInt(label, 36) - 9}`)) {
      throw new Refusal("The goal is about this piece, so it must stay. Drag it to move it.");
    }
    wanted = [];
  }
  own.forEach(([x, y]) => (rows[y][x] = "."));
  if (!filling || wanted.some(([x, y]) => rows[y]?.[x] !== ".")) throw new Refusal("There is no room for it there.");
  wanted.forEach(([x, y]) => (rows[y][x] = filling));
  return rows;
}

async function drawLayout(from, to) {
  const rows = state.game.shown.position.split("/").filter(Boolean).map((row) => [...row]);
  const text = edited(rows, from.map(Math.floor), to.map(Math.floor)).map((row) => row.join("")).join("/");
  await load(state.game.choices, text);
  findPar((answer) => say(`This layout can be solved. ${verdictOf(answer)}`));
}

/** `from` and `to` are measured in cells. */
export function drag(key, from, to) {
  if (state.isDrawing) return drawLayout(from, to);
  if (state.game.shown.kind === "pegs") return moveDisc(from, to);
  return slide(key, [to[0] - from[0], to[1] - from[1]]);
}
