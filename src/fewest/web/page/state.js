// The one model of the page. Everything on the screen, and the address, is drawn from it.

import { Refusal } from "./api.js";

export const state = {
  // What undo restores: { choices, start, made, shown, painting }. It is replaced whole, and never changed.
  game: null,
  past: [],
  answers: new Map(), // The best that is known, by game and the moves made before asking.
  answer: null, // The one that is listed.
  hinted: null,
  search: null, // { id, progress }, while one runs.
  notice: null, // { text, isError }. It stands in for the usual status until the next action.
  raced: [], // These and `watched` are of the position that is shown, and go when it changes.
  watched: null, // { algorithm, heuristic, expansions, seen }
  draft: "", // Text that was put in the box after the position last changed.
  isDrawing: false,
  isPlaying: false,
  isPainting: false,
  brush: 0,
  cursor: 0,
  typing: null, // The choice that is being typed in place of picked: "puzzle" or "goal".
};

const listeners = [];
let queue = Promise.resolve();

export const onChange = (listener) => listeners.push(listener);

export function update(changes) {
  Object.assign(state, changes);
  listeners.forEach((listener) => listener(state));
}

export const say = (text, isError = false) => update({ notice: { text, isError } });

export function report(error) {
  if (!(error instanceof Refusal)) console.error(error);
  const text = error instanceof Refusal ? error.message : "That did not work. Reload the page: the position is kept.";
  update({ isPlaying: false, notice: { text, isError: true } });
}

/** Actions run one after another, so that quick key presses are neither lost nor reordered. */
export const act = (action) => (queue = queue.then(action).catch(report));

export const startOf = ({ choices, start }) => JSON.stringify([choices, start]);
export const keyOf = (game, made = game.made) => `${startOf(game)} ${made.join(" ")}`;

/** Of the answer for the game's start, if one is known. */
export const par = () => state.answers.get(keyOf(state.game, []));

/** How many of an answer's moves are made, or null if play has left it. */
export function stepsMade(answer) {
  if (answer?.start !== startOf(state.game)) return null;
  const route = [...answer.before, ...answer.moves];
  const { made } = state.game;
  return made.length >= answer.before.length && made.every((move, at) => move === route[at]) ? made.length - answer.before.length : null;
}

/** The shortest that is left of any known solution which the moves so far have followed. */
export function whatIsLeft() {
  const { made, shown } = state.game;
  const rests = [...state.answers.values()].filter((each) => each.moves && stepsMade(each) !== null).map((each) => {
    const spent = shown.spent - each.spent;
    const bounds = { length: each.length - spent, lower_bound: Math.max(each.lower_bound - spent, 0) };
    return { ...each, ...bounds, moves: each.moves.slice(stepsMade(each)), before: made, spent: shown.spent, others: null, lines: null };
  });
  return rests.sort((one, other) => one.length - other.length)[0];
}
