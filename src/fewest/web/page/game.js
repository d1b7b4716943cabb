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
    Object.assign(state, { answer, raced: [], isPlaying: false });
  }
  const isPainting = Boolean(game.painting?.fault) || (state.isPainting && game.shown.puzzle === state.game.shown.puzzle);
  update({ game, past, isPainting, hinted: null, notice: null, typing: null });
}

/** A new game, from the server's description of its start. */
export function gameAt(shown, painting = null) {
  const { puzzle, goal, metric, position } = shown;
  return { choices: { puzzle, goal, metric }, start: position, made: [], shown, painting };
}

export async function load(choices, position) {
  enter(gameAt(await ask("position", { ...choices, position })));
}

export async function after(game, made) {
  const shown = await ask("position", { ...game.choices, position: game.start, moves: made.join(" ") });
  return { ...game, made, shown };
}

/** The start stays, and so do the moves if they are still moves. */
export async function choose(changes) {
  const { choices, start, made, painting, shown } = state.game;
  const position = changes.metric && made.length ? shown.position : start;
  const game = gameAt(await ask("position", { ...choices, ...changes, position }), position === start ? painting : null);
  enter(changes.metric || !made.length ? game : await after(game, made));
}

/** A board or a cube says by itself which puzzle it is. Each way of reading the text is tried in turn. */
export async function loadText(position) {
  const { choices, shown } = state.game;
  const tellsItself = shown.kind === "board" || shown.puzzle === "3x3x3";
  const ways = tellsItself ? [{ ...choices, puzzle: null }, {}, choices] : [choices];
  const refusals = [];
  for (const way of ways) {
    try {
      return await load(way, position);
    } catch (error) {
      refusals.push(error);
    }
  }
  throw refusals[tellsItself ? 1 : 0];
}

export function checkPainting() {
  if (state.game.painting?.fault) throw new Refusal(`Finish the painting first. ${state.game.painting.fault}`);
}

async function moveTo(made) {
  checkPainting();
  enter(await after(state.game, made));
}

export async function play(move) {
  update({ isPlaying: false });
  if (state.game.shown.moves.includes(move)) await moveTo([...state.game.made, move]);
}

export const restart = () => moveTo([]);

export function undo() {
  update({ isPlaying: false });
  if (state.past.length) enter(state.past.at(-1), state.past.slice(0, -1));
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
