// What the page says: the meaning of each move, how to paint, and how a search or a solution stands.

import { inPlainWords } from "./api.js";
import { stepsMade } from "./state.js";

const SIDES = { U: "top", D: "bottom", R: "right", L: "left", F: "front", B: "back" };
const WAYS = { U: "up", D: "down", L: "left", R: "right" };
const SLICES = { M: "L", E: "D", S: "F" };
const CORNERS = {
  pyraminx: { U: "top", L: "left", R: "right", B: "back" },
  skewb: { U: "top back left", L: "bottom front left", R: "bottom back right", B: "bottom back left" },
};

export const count = (number, word) => `${number.toLocaleString("en")} ${word}${number === 1 ? "" : "s"}`;

export function meaningOf(move, { kind, puzzle }) {
  if (kind === "board") return `slide ${move} toward the gap`;
  if (kind === "blocks") return `slide ${move.split(/[:@]/)[0]} ${[...move.split(":")[1]].map((letter) => WAYS[letter]).join(", ")}`;
  if (kind === "pegs") return `move the top disc of ${move.replace(">", " to ")}`;
  if (puzzle === "square-1") {
    const [top, bottom] = move.match(/-?\d/g) ?? [];
    return move === "/" ? "twist the right half" : `turn the top by ${top} twelfths and the bottom by ${bottom}, each clockwise as you face it`;
  }
  if (puzzle.includes("pancake")) return `flip the top ${count(Number(move), "pancake")}`;
  if (puzzle.startsWith("topspin")) return { L: "shift the ring left", R: "shift the ring right", X: `reverse the first ${puzzle.split(",")[1]}` }[move];
  const [, depth, face, isWide, isDouble, isPrime] = move.match(/^(\d?)([A-Z]+)(w?)(2?)('?)$/) ?? [];
  const way = isPrime ? "anticlockwise" : "clockwise";
  if (puzzle in CORNERS) return `turn the ${CORNERS[puzzle][face]} corner ${way}, as seen from that corner`;
  if (puzzle === "megaminx") return `turn the face ${face} ${isDouble ? "two fifths" : "one fifth"} ${way}`;
  const side = SIDES[SLICES[face] ?? face];
  const layers = face in SLICES ? `middle layer next to the ${side}` : isWide ? `${depth || 2} ${side} layers` : `${side} face`;
  return `turn the ${layers} ${isDouble ? "half a turn" : `a quarter ${way}, as seen from the ${side}`}`;
}

export function helpFor({ kind, metric, puzzle }, isPainting, isDrawing) {
  const single = puzzle.startsWith("rush-hour") ? "a wall" : "a small piece";
  if (isDrawing) return `Drag over empty cells to add a piece, or tap one for ${single}. Drag a piece to move it, and tap it to remove it.`;
  if (kind === "blocks") return "Drag the pieces, to bring the red one to its dark place.";
  if (kind === "pegs") return "Drag from one peg to another, or use the buttons.";
  if (isPainting) return "Pick a colour and tap stickers. Or use the arrow keys, and type each colour's letter.";
  if (kind !== "board") return "Use the buttons to make moves.";
  return `Tap a tile ${metric === "multi-tile" ? "in line with" : "beside"} the gap, or use the arrow keys.`;
}

export function guideFor({ puzzle, faces }, colours) {
  if (puzzle === "pyraminx") return ["Stand it with one face toward you, and paint that as F.", "Paint L and R, which are folded out to the sides, and D, which is folded down."];
  if (puzzle === "megaminx") return ["Hold it with white on top and green in front.", "Paint U and its neighbours as seen from above, with F toward you.", "Turn it over, and paint D and its neighbours to match the centres."];
  const [top, front] = [4, 22].map((sticker) => faces[colours[sticker]]?.colour);
  return [
    puzzle === "3x3x3" ? `Hold it with the ${top} centre on top and the ${front} one in front.` : puzzle === "skewb" ? "Hold it with the white, green and red corner at the top front right, white side up." : "Choose a top and a front, and keep to them.",
    "Tip it toward you, and paint the top (U).",
    "Keep the top up, and paint the left (L), front (F), right (R) and back (B), each as you face it.",
    "Face the front again, tip it away from you, and paint the bottom (D). Hold it as at first to solve it.",
  ];
}

export const isProven = ({ length, lower_bound }) => length === lower_bound;

export function verdictOf(answer) {
  if (answer.others?.length && !isProven(answer)) return `${count(answer.length, "move")}, ${answer.length - answer.lower_bound} more than the optimum.`;
  if (isProven(answer)) return `Optimal: ${count(answer.length, "move")}.`;
  return `Not proven shortest: ${count(answer.length, "move")}. At least ${answer.lower_bound} are needed.`;
}

export function termsOf({ puzzle, goal, metric, reached, before }) {
  const from = before.length ? ` From the position after your move ${before.length}.` : "";
  return `Puzzle ${puzzle}, goal ${goal}${reached ? ` (reaches ${reached})` : ""}, metric ${metric}.${from}`;
}

function progressOf({ task, fraction, lower_bound, upper_bound, generated }) {
  if (task) return fraction ? `${task}: ${Math.round(100 * fraction)}%` : task;
  if (generated === undefined) return "Starting";
  return `At least ${lower_bound}${upper_bound ? ` and at most ${upper_bound}` : ""} moves; ${count(generated, "node")}`;
}

export function statusOf({ notice, search, game: { shown, painting }, hinted, answer }) {
  if (notice) return notice.text;
  if (search) return progressOf(search.progress);
  if (painting?.fault) return "";
  if (shown.message || shown.solved) return inPlainWords(shown.message) ?? "Solved.";
  const named = (move) => (shown.kind === "board" ? `Slide ${move}.` : `Play ${move}: ${meaningOf(move, shown)}.`);
  if (hinted) return `${named(hinted.move)} The goal is ${hinted.isProven ? "" : "at most "}${count(hinted.left, "move")} away.`;
  if (!answer) return "";
  const made = stepsMade(answer);
  if (made === null) return "You have left the solution. Press Next, or any of its moves, to return to it.";
  return `Move ${made + 1} of ${answer.moves.length}. ${named(answer.moves[made])}`;
}
