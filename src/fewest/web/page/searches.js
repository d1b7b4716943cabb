// Actions that take a search. Play may go on meanwhile, since an answer remembers where it starts.

import { Refusal, inPlainWords, stream } from "./api.js";
import { checkPainting, enter, gameAt, stopSearch } from "./game.js";
import { act, keyOf, report, say, startOf, state, stepsMade, update, whatIsLeft } from "./state.js";

const NEXT_BEST = { slack: 2, max_solutions: 20, time_limit: 10 };

let ended = Promise.resolve();

/** It takes the place of any search that still runs. */
function search(route, body, onResult) {
  const { game } = state;
  const own = { progress: {} };
  stopSearch();
  update({ search: own, notice: null, isPlaying: false });
  ended = ended.then(async () => {
    for await (const line of own.isStopped ? [] : stream(route, { ...game.choices, ...body })) {
      if (line.search) own.id = line.search;
      if (line.search && own.isStopped) await stream("cancel", { search: own.id }).next();
      if (line.progress) own.progress = line.progress;
      if (line.progress) update({});
      if (line.solution || line.drawing || line.tree) act(() => onResult(line, startOf(game) === startOf(state.game)));
    }
  }).catch((error) => state.search === own && report(error))
    .then(() => act(() => state.search === own && update({ search: null })));
}

/** Of two answers for one position, the shorter is kept, with the higher of their bounds. */
function remember(game, solution, known) {
  if (!solution.moves) throw new Refusal(inPlainWords(solution.message));
  const stored = state.answers.get(keyOf(game));
  const [best] = [known, stored, solution].filter((each) => each?.moves).sort((one, other) => one.length - other.length);
  const lower_bound = Math.max(...[known, stored, solution].map((each) => each?.lower_bound ?? 0));
  const answer = { ...best, ...placeOf(game), lower_bound, isListed: stored?.isListed };
  state.answers.set(keyOf(game), answer);
  return answer;
}

const placeOf = (game) => ({ before: game.made, spent: game.shown.spent, start: startOf(game) });

/** The game as it stood after these moves, as far as an answer needs it. */
const earlier = (before, spent) => ({ ...state.game, made: before, shown: { spent } });

function solveFrom(game, route, more, onAnswer) {
  checkPainting();
  const known = game === state.game ? whatIsLeft() : null;
  search(route, { position: game.start, moves: game.made.join(" "), ...more }, (line, isCurrent) => {
    if (isCurrent) onAnswer(remember(game, line.solution, known), line);
    else if (line.solution.moves) remember(game, line.solution, known);
  });
}

function list(answer) {
  update({ answer: Object.assign(answer, { isListed: true }), isPainting: false, isDrawing: false });
}

export const solve = () => solveFrom(state.game, "solve", {}, list);

/** It is listed even if a shorter solution is known, since the steps are what was asked for. */
export function solveBySteps(steps) {
  solveFrom(state.game, "solve", { steps }, (answer, { solution, lines }) => {
    list({ ...answer, ...solution, lower_bound: answer.lower_bound, lines, others: null });
  });
}

export const findPar = (onAnswer = () => update({})) => solveFrom(earlier([], 0), "hint", { time_limit: 5 }, onAnswer);

export function listNextBest() {
  // While the listed solution is being followed, it stays, and the others are wanted for its start.
  const followed = stepsMade(state.answer) === null ? null : state.answer;
  solveFrom(followed ? earlier(followed.before, followed.spent) : state.game, "solve", NEXT_BEST, (answer, line) => {
    const { solutions, solutions_reached: places, message } = line.solution;
    const others = solutions?.map((moves, at) => ({ moves, length: line.lengths[at], reached: places?.[at] }));
    list({ ...(followed ?? answer), lower_bound: answer.lower_bound, others });
    if (message) say(inPlainWords(message));
    else if (solutions?.length === 1) say(`No other solution is within ${NEXT_BEST.slack} moves of this one.`);
  });
}

/** While the player follows the hints they come from one solution, so unproven ones cannot go round in circles. */
export function hint() {
  const show = () => {
    const left = whatIsLeft();
    const hinted = left && { move: left.moves[0], left: left.length, isProven: left.lower_bound === left.length };
    update({ hinted, notice: null });
    return left;
  };
  checkPainting();
  if (!show()) solveFrom(state.game, "hint", {}, show);
}

export function race() {
  checkPainting();
  const { position } = state.game.shown;
  update({ raced: [] });
  search("race", { position }, ({ heuristic, solution }, isCurrent) => {
    if (!isCurrent || position !== state.game.shown.position) return;
    update({ raced: [...state.raced, { ...solution, heuristic }] });
    say(solution.status === "unsolvable" ? inPlainWords(solution.message) : "A search with each heuristic, for a few seconds at most.");
  });
}

/** The server runs the search again, as far as is wanted. */
export function watch(changes) {
  checkPainting();
  const { seen, ...wanted } = { algorithm: "astar", heuristic: null, expansions: 1, ...state.watched, ...changes };
  const watched = { ...wanted, seen };
  update({ watched });
  search("trace", { position: state.game.shown.position, ...wanted }, (line) => {
    if (state.watched === watched) update({ watched: { ...wanted, expansions: line.expansions, seen: line } });
  });
}

export function deal(distance) {
  // Blocks are dealt from the pieces that are shown. Rush Hour has layouts of its own.
  const { kind, puzzle, position } = state.game.shown;
  search("deal", { distance, position: kind === "blocks" && !puzzle.startsWith("rush-hour") ? position : null }, (shown, isCurrent) => {
    if (!isCurrent) return;
    const game = gameAt(shown);
    if (distance !== null && !state.answers.has(keyOf(game))) state.answers.set(keyOf(game), { length: distance, lower_bound: distance });
    enter(game);
    update({ isPainting: false, isDrawing: false });
    if (distance !== null) say(`Exactly ${distance} move${distance === 1 ? "" : "s"} from the goal.`);
  });
}
