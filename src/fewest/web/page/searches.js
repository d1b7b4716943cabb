// Actions that take a search. Play may go on meanwhile, since an answer remembers where it starts.

import { Refusal, inPlainWords, stream } from "./api.js";
import { checkPainting, enter, gameAt, stopSearch } from "./game.js";
import { act, keyOf, report, say, startOf, state, stepsMade, update } from "./state.js";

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
      if (line.solution || line.drawing) act(() => onResult(line, startOf(game) === startOf(state.game)));
    }
  }).catch((error) => state.search === own && report(error))
    .then(() => act(() => state.search === own && update({ search: null })));
}

/** Of two answers for one position, the shorter is kept, with the higher of their bounds. */
function remember(game, before, solution) {
  if (!solution.moves) throw new Refusal(inPlainWords(solution.message));
  const known = state.answers.get(keyOf(game, before));
  const best = known?.moves && known.length < solution.length ? known : solution;
  const lower_bound = Math.max(solution.lower_bound, known?.lower_bound ?? 0);
  const answer = { ...best, lower_bound, before, start: startOf(game), isListed: known?.isListed };
  state.answers.set(keyOf(game, before), answer);
  return answer;
}

function solveFrom(before, route, more, onAnswer) {
  checkPainting();
  const { game } = state;
  search(route, { position: game.start, moves: before.join(" "), ...more }, ({ solution }, isCurrent) => {
    if (isCurrent) onAnswer(remember(game, before, solution), solution);
    else if (solution.moves) remember(game, before, solution);
  });
}

const list = (answer) => update({ answer: Object.assign(answer, { isListed: true }), isPainting: false });

export const solve = () => solveFrom(state.game.made, "solve", {}, list);

export const findPar = () => solveFrom([], "hint", { time_limit: 5 }, () => update({}));

export function listNextBest() {
  // While the listed solution is being followed, the others are wanted for its start.
  const before = stepsMade(state.answer) === null ? state.game.made : state.answer.before;
  solveFrom(before, "solve", NEXT_BEST, (answer, { solutions, message }) => {
    list(Object.assign(answer, { solutions }));
    if (message) say(inPlainWords(message));
    else if (solutions?.length === 1) say(`No other solution is within ${NEXT_BEST.slack} moves of this one.`);
  });
}

/** While the player follows the hints they come from one solution, so unproven ones cannot go round in circles. */
export function hint() {
  const left = (answer) => answer.moves.length - stepsMade(answer);
  const show = () => {
    const followed = [...state.answers.values()].filter((each) => each.moves && stepsMade(each) !== null);
    const [best] = followed.sort((one, other) => left(one) - left(other));
    const hinted = best && { move: best.moves[stepsMade(best)], left: left(best), isProven: best.lower_bound === best.length };
    update({ hinted, notice: null });
    return best;
  };
  checkPainting();
  if (!show()) solveFrom(state.game.made, "hint", {}, show);
}

export function race() {
  checkPainting();
  update({ raced: [] });
  search("race", { position: state.game.shown.position }, ({ heuristic, solution }, isCurrent) => {
    if (!isCurrent) return;
    update({ raced: [...state.raced, { ...solution, heuristic }] });
    say(solution.status === "unsolvable" ? inPlainWords(solution.message) : "IDA* with each heuristic, for a few seconds at most.");
  });
}

export function deal(distance) {
  search("deal", { distance }, (shown, isCurrent) => {
    if (!isCurrent) return;
    const game = gameAt(shown);
    if (distance !== null && !state.answers.has(keyOf(game))) state.answers.set(keyOf(game), { length: distance, lower_bound: distance });
    enter(game);
    update({ isPainting: false });
    if (distance !== null) say(`Exactly ${distance} move${distance === 1 ? "" : "s"} from the goal.`);
  });
}
