// Joins each control to its action, and starts the page.

import { readAddress, writeAddress } from "./address.js";
import { ask } from "./api.js";
import { drag } from "./blocks.js";
import { listenForDrags, tileFor } from "./drawing.js";
import * as game from "./game.js";
import { paint, paintByKey, painted } from "./painting.js";
import * as searches from "./searches.js";
import { act, onChange, report, state, update } from "./state.js";
import { $, drawPage, isDragged } from "./view.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

let usesKeys = false;

const focusBoard = () => $("board").focus({ preventScroll: true });

async function open({ choices, start, made, painted: colours, wantsPar }) {
  let opened = game.gameAt(await ask("position", { ...choices, position: start }));
  if (colours) opened = await painted(opened, colours);
  game.enter(made.length && !opened.painting?.fault ? await game.after(opened, made) : opened);
  if (wantsPar && !opened.painting?.fault) searches.findPar();
}

/** If the page could not start, the next action tries again. */
const run = (action) => act(async () => {
  if (!state.game) await open(readAddress());
  await action();
});

async function loadText(text = state.draft) {
  if (text.trim()) await game.loadText(text);
}

function setText(text) {
  $("text").value = text;
  update({ draft: "" });
}

const afterLoading = (action) => async () => (await loadText(), action());

const buttons = {
  solve: afterLoading(searches.solve),
  hint: afterLoading(searches.hint),
  more: afterLoading(searches.listNextBest),
  race: afterLoading(searches.race),
  "by-steps": afterLoading(() => searches.solveBySteps($("chain").value)),
  watch: afterLoading(() => (searches.watch({ expansions: 1 }), $("watching").scrollIntoView())),
  expand: () => state.watched && !state.watched.seen?.is_over && searches.watch({ expansions: state.watched.expansions + 1 }),
  unexpand: () => state.watched?.expansions > 1 && searches.watch({ expansions: state.watched.expansions - 1 }),
  unwatch: () => update({ watched: null }),
  draw: () => update({ isDrawing: !state.isDrawing }),
  "find-par": () => searches.findPar(),
  undo: game.undo,
  restart: game.restart,
  back: () => game.step(-1),
  forward: () => game.step(1),
  run: game.togglePlaying,
  paint: () => (update({ isPainting: !state.isPainting, cursor: 0, brush: 0 }), focusBoard()),
  example: () => (setText(state.game.shown.example), focusBoard(), game.loadText($("text").value)),
  "copy-position": () => game.copy(state.game.shown.position, "position"),
  "copy-solution": () => game.copy(state.answer?.moves.join(" ") ?? "", "solution"),
};
for (const [id, action] of Object.entries(buttons)) $(id).onclick = () => run(action);
$("cancel").onclick = game.stopSearch;

const lists = {
  turns: game.play,
  steps: (steps) => game.seek(Number(steps)),
  others: (number) => state.answer?.others && (update({ answer: { ...state.answer, ...state.answer.others[number], lines: null } }), game.seek(0)),
  palette: (brush) => update({ brush: Number(brush) }),
};
for (const [id, action] of Object.entries(lists)) {
  $(id).onclick = ({ target }) => target.matches("button") && run(() => action(target.value));
}

function choose(choice, value) {
  if (choice !== "puzzle") return game.choose({ [choice]: value });
  setText("");
  return game.choosePuzzle(value, [...$("puzzle").options].find((option) => option.value === value)?.dataset ?? {});
}

for (const choice of ["puzzle", "goal", "metric"]) {
  $(choice).onchange = ({ target: { value } }) => {
    // Someone who is stepping through the list by key must keep it.
    if (!usesKeys) focusBoard();
    run(() => (value ? choose(choice, value) : (update({ typing: choice }), usesKeys || $("own-text").focus())));
  };
}

for (const choice of ["algorithm", "heuristic"]) {
  $(choice).onchange = ({ target: { value } }) => run(() => searches.watch({ [choice]: value || null, expansions: 1 }));
}

const forms = {
  choices: () => state.typing && choose(state.typing, $("own-text").value),
  deal: () => (setText(""), searches.deal($("distance").value === "" ? null : Number($("distance").value))),
  paste: () => loadText($("text").value),
};
for (const [id, action] of Object.entries(forms)) {
  $(id).onsubmit = (event) => (event.preventDefault(), focusBoard(), run(action));
}
$("text").oninput = ({ target }) => update({ draft: target.value });

$("board").onclick = ({ target }) => {
  const key = target.closest("g")?.dataset.key;
  if (key) run(() => (state.isPainting ? paint(Number(key)) : state.game.shown.kind === "board" && game.play(key)));
};

listenForDrags($("board"), () => isDragged(state), (...gesture) => run(() => drag(...gesture)));

document.onpointerdown = () => (usesKeys = false);
document.onkeydown = (event) => {
  const { key, target } = event;
  usesKeys = target.matches("select");
  if (target.matches("input, select, textarea") || event.altKey) return;
  if (event.ctrlKey || event.metaKey) return void (key === "z" && run(game.undo));
  const way = ARROWS[key];
  if (state.isPainting && target === $("board") && (way || key.length === 1 || key === "Enter")) run(() => paintByKey(key, way));
  else if (way && state.game?.shown.kind === "board") run(() => game.play(tileFor(way, state.game.shown.drawing)));
  else if (way?.[0] && state.answer) run(() => game.step(way[0]));
  else return;
  event.preventDefault();
};

onChange(drawPage);
onChange(writeAddress);
window.onhashchange = () => {
  const wanted = readAddress();
  act(() => open(wanted));
};
act(() => open(readAddress()).catch(async (error) => (await open(readAddress("")), report(error))));
