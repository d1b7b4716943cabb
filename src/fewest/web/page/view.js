// Draws the page from the model. Buttons only carry their number or move, and main.js listens for them.

import { isMoveOf } from "./blocks.js";
import { draw } from "./drawing.js";
import { coloursOf } from "./painting.js";
import { par, stepsMade } from "./state.js";
import { count, guideFor, helpFor, isProven, meaningOf, statusOf, termsOf, verdictOf } from "./words.js";

export const $ = (id) => document.getElementById(id);

export const isDragged = ({ game }) => ["blocks", "pegs"].includes(game?.shown.kind);

const OWN = {
  puzzle: "A size, such as 3x5, hanoi:4,8, pancake:20 or topspin:20,4",
  goal: "A position with ? for anything, or a step such as cross:U",
};

function make(name, properties, ...children) {
  const element = Object.assign(document.createElement(name), properties);
  element.append(...children);
  return element;
}

function write(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text; // A screen reader repeats whatever is written.
}

/** A list is made anew only when its items change, so that it keeps the focus and its scrolling. */
function fill(id, items, makeItem) {
  if ($(id).madeFrom !== JSON.stringify(items)) $(id).replaceChildren(...items.map(makeItem));
  $(id).madeFrom = JSON.stringify(items);
}

function markCurrent(id, isCurrent, attribute = "ariaCurrent") {
  $(id).querySelectorAll("button").forEach((button, at) => (button[attribute] = isCurrent(at)));
}

function drawChoices({ game: { shown }, typing }) {
  if (![...$("puzzle").options].some(({ value }) => value === shown.puzzle)) $("puzzle").add(new Option(shown.puzzle));
  fill("goal", [...new Set([...shown.goals, shown.goal]), ""], (goal) => new Option(goal.slice(0, 24) || "Another goal…", goal));
  fill("metric", shown.metrics, (metric) => new Option(metric));
  for (const choice of ["puzzle", "goal", "metric"]) $(choice).value = typing === choice ? "" : shown[choice];
  $("own").hidden = !typing;
  write("own-label", OWN[typing] ?? "");
  $("text").placeholder = shown.example;
  $("chains").hidden = !shown.chains.length;
  fill("chain", shown.chains, (steps) => new Option(steps));
}

function drawPuzzle({ game, hinted, isPainting, isDrawing, cursor, brush, answer }) {
  const { shown, painting } = game;
  const colours = shown.faces.length ? coloursOf(game) : [];
  const next = hinted?.move ?? answer?.moves[stepsMade(answer)];
  const isMoved = (patch) => (shown.kind === "board" ? patch.key === next : shown.kind === "blocks" && next && isMoveOf(patch, next));
  $("board").classList.toggle("dragged", isDragged({ game }));
  draw(shown.drawing, shown.drawing.patches.map((patch, at) => {
    const isFaulty = painting?.stickers?.includes(at);
    const marks = { faulty: isFaulty, cursor: isPainting && at === cursor, hinted: isMoved(patch) };
    const mark = Object.keys(marks).filter((name) => marks[name]).join(" ");
    return { ...patch, mark, fill: shown.faces[colours[at]]?.fill ?? patch.fill, text: isFaulty ? "!" : patch.text };
  }), shown.faces);
  write("help", helpFor(shown, isPainting, isDrawing));
  const turns = shown.kind === "board" || isPainting || isDrawing ? [] : shown.moves.map((move) => [move, meaningOf(move, shown)]);
  fill("turns", turns, ([move, title]) => make("button", { value: move, title }, move));
  markCurrent("turns", (at) => turns[at][0] === next);
  $("draw").hidden = !shown.can_be_drawn;
  write("draw", isDrawing ? "Stop drawing" : "Draw my own");
  $("paint").hidden = !shown.faces.length;
  write("paint", isPainting ? "Stop painting" : "Paint my own");
  $("painting").hidden = !isPainting;
  fill("palette", shown.faces, (face, value) => {
    const button = make("button", { value, ariaLabel: face.colour, title: face.colour }, face.letter);
    button.style.background = face.fill;
    return button;
  });
  markCurrent("palette", (at) => at === brush, "ariaPressed");
  fill("guide", isPainting ? guideFor(shown, colours) : [], (text) => make("li", {}, text));
  write("fault", painting?.fault ?? "");
}

function drawScore({ game, past }) {
  write("counter", String(game.shown.spent));
  write("par", !par() ? "?" : isProven(par()) ? String(par().length) : `${par().lower_bound} to ${par().length}`);
  $("find-par").hidden = Boolean(par());
  $("undo").ariaDisabled = !past.length && !game.made.length;
}

function drawAnswer({ answer, isPlaying }) {
  const isNew = answer && $("playback").answer !== answer;
  $("playback").answer = answer;
  $("playback").hidden = $("stepping").hidden = !answer;
  if (!answer) return;
  // On a narrow screen, Solve lies below the puzzle and the buttons that step through the answer.
  if (isNew && $("board").getBoundingClientRect().top < 0) $("board").scrollIntoView();
  if (isNew) $("stepping").scrollIntoView({ block: "nearest" });
  fill("lines", answer.lines ?? [], (line) => make("li", {}, line));
  write("verdict", verdictOf(answer));
  $("verdict").className = isProven(answer) ? "proven" : "unproven";
  write("terms", termsOf(answer));
  write("run", isPlaying ? "Pause" : "Play");
  fill("steps", answer.moves, (move, at) => make("li", {}, make("button", { value: at + 1 }, move)));
  const made = stepsMade(answer);
  markCurrent("steps", (at) => at + 1 === made);
  const others = (answer.others ?? []).map(({ moves, length, reached }) => `${count(length, "move")}${reached ? ` to ${reached}` : ""}: ${moves.join(" ")}`);
  fill("others", others, (text, value) => make("li", {}, make("button", { value }, text)));
  markCurrent("others", (at) => answer.others[at].moves.join() === answer.moves.join());
}

function drawRace({ raced }) {
  $("results").hidden = !raced.length;
  fill("raced", raced, ({ heuristic, status, length, lower_bound, generated, seconds }) => {
    const moves = status === "optimal" ? length : lower_bound === null ? "none" : `${lower_bound} or more`;
    const cells = [heuristic, moves, generated.toLocaleString("en"), seconds.toFixed(3)];
    return make("tr", {}, ...cells.map((cell) => make("td", {}, cell)));
  });
}

function drawSearch({ watched, game: { shown } }) {
  $("watching").hidden = !watched;
  if (!watched) return;
  fill("heuristic", ["", ...shown.heuristics], (name) => new Option(name || "The usual", name));
  for (const choice of ["algorithm", "heuristic"]) $(choice).value = watched[choice] ?? "";
  const { seen } = watched;
  $("search").hidden = !seen;
  write("expanded", seen?.message ?? "");
  $("expand").ariaDisabled = Boolean(seen?.is_over);
  if (!seen) return;
  if ($("tree").drawn !== seen) $("tree-picture").src = `data:image/svg+xml,${encodeURIComponent(seen.tree)}`;
  $("tree").drawn = seen;
  fill("open", seen.open, ({ position, g, h, f }) => make("li", {}, `f=${f} (g=${g}, h=${h}) ${position}`));
}

export function drawPage(state) {
  write("status", state.game ? statusOf(state) : state.notice?.text ?? "");
  $("status").classList.toggle("error", state.notice ? state.notice.isError : state.game?.shown.solvable === false);
  $("cancel").disabled = !state.search;
  if (state.game) [drawChoices, drawPuzzle, drawScore, drawAnswer, drawRace, drawSearch].forEach((part) => part(state));
}
