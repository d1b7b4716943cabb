// Actions that change the position. Each changes the model only once the server has answered.

import { Refusal, ask } from "./api.js";
import { act, say, startOf, state, stepsMade, update } from "./state.js";

const STEP_MILLISECONDS = 450;
const MOST_UNDONE = 500;

export function stopSearch() {
  if (!state.search) return;
  state.search.isStopped = true;
  if (state.search.id) ask("cancel", { search: state.search.id }).catch(() => {});
}

export function enter(game, past = state.game ? [...state.past.slice(-MOST_UNDONE), state.game] : []) {
  if (state.game && startOf(game) !== startOf(state.game)) {
    stopSearch();
    const answer = [...state.answers.values()].findLast((each) => each.start === startOf(game) && each.isListed);
    Object.assign(state, { answer, isPlaying: false });
  }
  if (game.shown.position !== state.game?.shown.position || startOf(game) !== startOf(state.game)) {
    Object.assign(state, { raced: [], watched: null });
  }
  const isPainting = Boolean(game.painting?.fault) || (state.isPainting && game.shown.puzzle === state.game.shown.puzzle);
  const isDrawing = state.isDrawing && game.shown.puzzle === state.game.shown.puzzle;
  update({ game, past, isPainting, isDrawing, draft: "", hinted: null, notice: null, typing: null });
}

/** A new game, from the server's description of its start. */
export function gameAt(shown, painting = null) {
  const { puzzle, goal, metric, position } = shown;
  return { choices: { puzzle, goal, metric }, start: position, made: [], shown, painting };
}

export async function load(choices, position) {
  enter(gameAt(await ask("position", { ...choices, position })));
}

/** With `merges`, the last two moves become one if one would do. */
export async function after(game, made, merges = false) {
  const shown = await ask("position", { ...game.choices, position: game.start, moves: made.join(" "), merges });
  return { ...game, made: shown.merged ? [...made.slice(0, -2), shown.merged] : made, shown };
}

/** The first of these ways that the server accepts. */
async function firstOf(...ways) {
  for (const way of ways.slice(0, -1)) {
    try {
      return await way();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  }
  return ways.at(-1)();
}

/** The start stays, and so do the moves if they are still moves. */
export async function choose(changes) {
  const { choices, start, made, painting } = state.game;
  const game = gameAt(await ask("position", { ...choices, ...changes, position: start }), painting);
  enter(await firstOf(() => after(game, made), () => game));
}

/** The goal and the metric stay, as far as the new puzzle has them. */
export function choosePuzzle(puzzle, { position, goal: ownGoal }) {
  const { goal, metric } = state.game.choices;
  const ways = ownGoal ? [{ goal: ownGoal }] : [{ goal, metric }, { metric }, { goal }, {}];
  const isNamed = (way) => !way.goal || ownGoal || state.game.shown.goals.includes(way.goal);
  return firstOf(...ways.filter(isNamed).map((way) => () => load({ puzzle, ...way }, position)));
}

/** The server names colours by where they must go. `renamed` gives them back the names that they really have. */
export function paintingOf(shown, colours) {
  return { colours, renamed: Object.fromEntries(facesIn(shown).map((face, sticker) => [face, colours[sticker]])) };
}

export const facesIn = ({ faces, drawing }) => drawing.patches.map(({ fill }) => faces.findIndex((face) => face.fill === fill));

export async function loadText(position) {
  const shown = await ask("paste", { ...state.game.choices, position });
  enter(gameAt(shown, shown.colours && paintingOf(shown, shown.colours)));
}

export function checkPainting() {
  if (state.game.painting?.fault) throw new Refusal(`Finish the painting first. ${state.game.painting.fault}`);
}

async function moveTo(made, merges = false) {
  checkPainting();
  enter(await after(state.game, made, merges));
}

export async function play(move) {
  update({ isPlaying: false });
  const { shown, made } = state.game;
  if (shown.moves.includes(move)) await moveTo([...made, move], ["board", "blocks"].includes(shown.kind));
}

export function restart() {
  update({ isPlaying: false });
  return moveTo([]);
}

/** After a reload only the moves are left to undo. */
export async function undo() {
  update({ isPlaying: false });
  if (state.past.length) enter(state.past.at(-1), state.past.slice(0, -1));
  else if (state.game.made.length) enter(await after(state.game, state.game.made.slice(0, -1)), []);
}

export async function seek(steps) {
  const { answer } = state;
  if (answer && steps >= 0 && steps <= answer.moves.length) await moveTo([...answer.before, ...answer.moves.slice(0, steps)]);
}

/** Where play has left the solution, a step leads back to where they parted. */
export function step(way) {
  const { answer, game } = state;
  if (!answer) return;
  const parted = answer.moves.findIndex((move, at) => move !== game.made[answer.before.length + at]);
  return seek(stepsMade(answer) === null ? (parted < 0 ? answer.moves.length : parted) : stepsMade(answer) + way);
}

let timer = null;

export async function togglePlaying() {
  clearTimeout(timer);
  update({ isPlaying: !state.isPlaying && Boolean(state.answer) });
  if (state.isPlaying && stepsMade(state.answer) === state.answer.moves.length) await seek(0);
  playOn();
}

function playOn() {
  timer = setTimeout(() => act(async () => {
    if (!state.isPlaying) return;
    await step(1);
    if (stepsMade(state.answer) === state.answer.moves.length) update({ isPlaying: false });
    else playOn();
  }), STEP_MILLISECONDS);
}

export async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    say(`The ${what} is copied.`);
  } catch {
    say(`The browser allows no copying. Select it here: ${text}`);
  }
}
