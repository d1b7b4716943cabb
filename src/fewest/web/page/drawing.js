// Draws the server's patches. Each keeps its element while it lasts, so that it glides when it moves.

const SIDE = 100;
const MARGIN = 12;

const mean = (numbers) => numbers.reduce((sum, each) => sum + each) / numbers.length;

function set(element, attributes) {
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  return element;
}

const make = (name) => document.createElementNS("http://www.w3.org/2000/svg", name);

export const middleOf = ({ column, row, outline }) => [column + mean(outline.map(([x]) => x)), row + mean(outline.map(([, y]) => y))];

/** A patch may have a `mark`, which becomes its class. */
export function draw({ columns, rows }, patches, faces) {
  const [board, layer, labels, marks] = ["board", "patches", "labels", "marks"].map((id) => document.getElementById(id));
  const old = new Map([...layer.children].map((group) => [group.dataset.key, group]));
  set(board, { viewBox: [-MARGIN, -MARGIN, columns * SIDE + 2 * MARGIN, rows * SIDE + 2 * MARGIN].join(" ") });
  for (const patch of patches) {
    const group = old.get(patch.key) ?? layer.appendChild(set(make("g"), { "data-key": patch.key }));
    if (!old.delete(patch.key)) group.append(make("polygon"), make("text"));
    const [x, y] = patch.middle;
    set(group, { class: patch.mark ?? "" }).style.transform = `translate(${patch.column * SIDE}px, ${patch.row * SIDE}px)`;
    set(group.firstChild, { fill: patch.fill, points: patch.outline.flat().map((each) => each * SIDE).join(" ") });
    set(group.lastChild, { x: x * SIDE, y: y * SIDE, "font-size": Math.min(45, 130 / patch.text.length) }).textContent = patch.text;
  }
  old.forEach((group) => group.remove());
  // Outlines lie above all patches, or the neighbours would paint over them.
  marks.replaceChildren(...patches.filter(({ mark }) => /hinted|cursor/.test(mark)).map(({ column, row, outline, mark }) => {
    const points = outline.flatMap(([x, y]) => [(column + x) * SIDE, (row + y) * SIDE]).join(" ");
    return set(make("polygon"), { points, class: mark.includes("hinted") ? "at-hint" : "at-cursor" });
  }));
  const each = patches.length / faces.length;
  labels.replaceChildren(...faces.map(({ name }, face) => {
    const middles = patches.slice(face * each, (face + 1) * each).map(middleOf);
    const [x, y] = [0, 1].map((axis) => SIDE * mean(middles.map((middle) => middle[axis])));
    return Object.assign(set(make("text"), { x, y, "font-size": columns * 4.5 }), { textContent: name });
  }));
}

/** The tile that can slide this way. */
export function tileFor([right, down], { columns, rows, patches }) {
  const taken = new Set(patches.map(({ column, row }) => row * columns + column));
  const blank = [...Array(columns * rows).keys()].find((cell) => !taken.has(cell));
  return patches.find(({ column, row }) => column + right === blank % columns && row + down === Math.floor(blank / columns))?.key;
}

/** Calls `onDrag(key, from, to)`, in cells, when a pointer is let go. Until then the patch follows it. */
export function listenForDrags(board, isOn, onDrag) {
  const cellOf = ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(board.getScreenCTM().inverse());
    return [x / SIDE, y / SIDE];
  };
  board.onpointerdown = (down) => {
    if (!isOn() || !down.isPrimary) return;
    const [group, from] = [down.target.closest("g"), cellOf(down)];
    const follows = group && !/^(home|wall) /.test(group.dataset.key) ? group : null;
    board.setPointerCapture(down.pointerId);
    board.onpointermove = (event) => follows && (follows.style.translate = cellOf(event).map((at, axis) => `${(at - from[axis]) * SIDE}px`).join(" "));
    board.onpointerup = board.onpointercancel = (event) => {
      board.onpointermove = board.onpointerup = board.onpointercancel = null;
      if (follows) follows.style.translate = "";
      if (event.type === "pointerup") onDrag(group?.dataset.key, from, cellOf(event));
    };
  };
}
