// Draws a position: the cube as four planes in perspective, or a flat board face on.

/**
 * @typedef {{rows: number, columns: number, planes: number}} Shape
 * @typedef {{row: number, column: number, plane: number}} Place Counted from 1; fractions lie between cells.
 * @typedef {{x: number, y: number, size: number}} Point With the radius of a marker there.
 * @typedef {object} Scene
 * @property {number[]} cells The moves so far, as cell numbers.
 * @property {number[]} line The winning cells, once they are to be lit.
 * @property {Map<number, string>} highlights A class for some cells.
 */

/** @type {(shape: Shape, cell: number) => Place} */
function placeOf({ rows, columns }, cell) {
  const index = cell - 1;
  return {
    row: (Math.floor(index / columns) % rows) + 1,
    column: (index % columns) + 1,
    plane: Math.floor(index / columns / rows) + 1,
  };
}

/** @type {(shape: Shape, turn: number) => (place: Place) => Point} */
function projection(shape, turn) {
  return ({ row, column, plane }) => {
    const across = column - (shape.columns + 1) / 2;
    const away = row - (shape.rows + 1) / 2;
    if (shape.planes === 1) return { x: across * 100, y: -away * 100, size: 38 };
    const depth = across * Math.sin(turn) + away * Math.cos(turn);
    const scale = 1 / (1 + depth * 0.045);
    return {
      x: (across * Math.cos(turn) - away * Math.sin(turn)) * 118 * scale,
      y: (2.5 - plane) * 186 - depth * 35 * scale - 16,
      size: 21 * scale,
    };
  };
}

/** @type {(name: string, attributes: Record<string, string | number>, ...children: (Node | string)[]) => Element} */
function svg(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.append(...children);
  return element;
}

const CORNERS = [[-1, -1], [-1, 1], [1, 1], [1, -1]];

/** @type {(from: Point, to: Point, kind: string) => Element} */
function segment(from, to, kind) {
  return svg("line", { class: kind, x1: from.x, y1: from.y, x2: to.x, y2: to.y });
}

/** @type {(project: (place: Place) => Point, place: Place, kind: string) => Element} */
function tile(project, { row, column, plane }, kind) {
  const corners = CORNERS.map(([up, right]) => project({ row: row + up / 2, column: column + right / 2, plane }));
  return svg("polygon", { class: `tile ${kind}`, points: corners.map(({ x, y }) => `${x},${y}`).join(" ") });
}

/** @type {(point: Point, side: number) => Element} */
function marker({ x, y, size }, side) {
  const sign = side === 0
    ? svg("path", { class: "sign", d: "M-.4-.4L.4.4M-.4.4L.4-.4" })
    : svg("circle", { class: "sign", r: 0.48 });
  const transform = `translate(${x} ${y}) scale(${size})`;
  return svg("g", { class: `marker side${side}`, transform }, svg("circle", { r: 1 }), sign);
}

/** @type {(count: number) => number[]} */
function countTo(count) {
  return Array.from({ length: count }, (_, index) => index + 1);
}

/** The labels, and on the cube its upright edges.
 * @type {(shape: Shape, project: (place: Place) => Point) => Element[]} */
function frame(shape, project) {
  /** @type {(point: {x: number, y: number}, text: string) => Element} */
  const label = ({ x, y }, text) => svg("text", { x, y }, text);
  if (shape.planes === 1) {
    return countTo(shape.columns).map((column) => label(project({ row: 0.2, column, plane: 1 }), `${column}`));
  }
  const posts = CORNERS.map(([up, right]) => {
    const [bottom, top] = [1, 4].map((plane) => project({ row: 2.5 + 2 * up, column: 2.5 + 2 * right, plane }));
    return segment(bottom, top, "post");
  });
  const labels = countTo(4).flatMap((n) => [
    label(project({ row: 0.05, column: n, plane: 1 }), n === 1 ? "column 1" : `${n}`),
    label(project({ row: n, column: 0.15, plane: 1 }), n === 1 ? "row 1" : `${n}`),
    label({ x: 355, y: project({ row: 2.5, column: 2.5, plane: n }).y + 30 }, `plane ${n}`),
  ]);
  return [...posts, ...labels];
}

/** @type {(target: Element, shape: Shape, turn: number, scene: Scene) => void} */
function drawBoard(target, shape, turn, { cells, line, highlights }) {
  const project = projection(shape, turn);
  /** @type {(cell: number) => Point} */
  const pointOf = (cell) => project(placeOf(shape, cell));
  const tiles = countTo(shape.rows * shape.columns * shape.planes).map((cell) =>
    tile(project, placeOf(shape, cell), line.includes(cell) ? "lit" : (highlights.get(cell) ?? "")),
  );
  const beam = line.length > 0 ? [segment(pointOf(line[0]), pointOf(line[line.length - 1]), "beam")] : [];
  const farthestFirst = cells.map((cell, index) => ({ point: pointOf(cell), side: index % 2 }));
  farthestFirst.sort((a, b) => a.point.size - b.point.size);
  const markers = farthestFirst.map(({ point, side }) => marker(point, side));
  target.replaceChildren(...frame(shape, project), ...tiles, ...beam, ...markers);
}
