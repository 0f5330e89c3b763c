// Where a board's cells are drawn: as planes stacked in depth, or as planes laid side by side.

/**
 * @typedef {{rows: number, columns: number, planes: number}} Sizes
 * @typedef {{row: number, column: number, plane: number}} Place Counted from 1; fractions lie between cells.
 * @typedef {{x: number, y: number, size: number}} Point With the radius of a marker there.
 * @typedef {{x: number, y: number, text: string}} Label
 * @typedef {object} Projection
 * @property {(place: Place) => Point} project
 * @property {number[]} box The left, top, width and height of all that is drawn.
 * @property {Label[]} labels
 * @property {Point[][]} posts The upright edges.
 */

/** The width of a cell, in the drawing's units. */
const CELL = 100;
/** How much a length shrinks when it points away from the viewer. */
const FORESHORTENING = 0.34;

export const CORNERS = [
  [-1, -1],
  [-1, 1],
  [1, 1],
  [1, -1],
];

/** @type {(count: number) => number[]} */
export const countTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

/** @type {(sizes: Sizes, cell: number) => Place} */
export function placeOf({ rows, columns }, cell) {
  const index = cell - 1;
  return {
    row: (Math.floor(index / columns) % rows) + 1,
    column: (index % columns) + 1,
    plane: Math.floor(index / columns / rows) + 1,
  };
}

/** @type {(sizes: Sizes, place: Place) => number} */
export const cellAt = ({ rows, columns }, { row, column, plane }) => ((plane - 1) * rows + row - 1) * columns + column;

/**
 * The planes lie far enough apart that none hides another, however they are turned.
 * @type {(sizes: Sizes, turn: number) => Projection}
 */
export function inDepth({ rows, columns, planes }, turn) {
  const diagonal = Math.hypot(rows, columns);
  const gap = diagonal * CELL * FORESHORTENING;
  const [sin, cos] = [Math.sin(turn), Math.cos(turn)];
  /** @type {Projection["project"]} */
  const project = ({ row, column, plane }) => {
    const [across, away] = [column - (columns + 1) / 2, row - (rows + 1) / 2];
    const depth = across * sin + away * cos;
    const scale = 1 / (1 + (0.24 * depth) / diagonal);
    return {
      x: (across * cos - away * sin) * 1.15 * CELL * scale,
      y: ((planes + 1) / 2 - plane) * gap - depth * CELL * FORESHORTENING * scale,
      size: 20 * scale,
    };
  };
  const reach = diagonal * 0.6 * CELL;
  // The numbers stand along whichever two edges of the lowest plane are nearest.
  const [front, side] = [cos > 0 ? -0.15 : rows + 1.15, sin > 0 ? 0 : columns + 1];
  /** @type {(word: string, number: number) => string} */
  const named = (word, number) => (number === 1 ? `${word} 1` : `${number}`);
  const labels = [
    ...countTo(columns).map((column) => ({
      ...project({ row: front, column, plane: 1 }),
      text: named("column", column),
    })),
    ...countTo(rows).map((row) => ({ ...project({ row, column: side, plane: 1 }), text: named("row", row) })),
    ...countTo(planes).map((plane) => ({ x: reach + 30, y: ((planes + 1) / 2 - plane) * gap, text: `plane ${plane}` })),
  ];
  const posts = CORNERS.map(([up, right]) =>
    [1, planes].map((plane) =>
      project({ row: (rows + 1 + up * rows) / 2, column: (columns + 1 + right * columns) / 2, plane }),
    ),
  );
  return { project, labels, posts, box: [-reach - 50, (-planes * gap) / 2 - 10, 2 * reach + 130, planes * gap + 70] };
}

/**
 * The planes fill as many rows as makes them largest in a frame of this width over height.
 * @type {(sizes: Sizes, aspect: number) => Projection}
 */
export function sideBySide({ rows, columns, planes }, aspect) {
  const heading = planes > 1 ? 0.7 : 0.1;
  const [width, height] = [(columns + 0.7) * CELL, (rows + 0.6 + heading) * CELL];
  /** @type {(count: number) => number} */
  const needed = (count) => Math.max((count * width) / aspect, Math.ceil(planes / count) * height);
  const abreast = countTo(planes).reduce((best, count) => (needed(count) < needed(best) ? count : best));
  /** @type {Projection["project"]} */
  const project = ({ row, column, plane }) => ({
    x: ((plane - 1) % abreast) * width + (column + 0.05) * CELL,
    y: Math.floor((plane - 1) / abreast) * height + (rows + 0.5 + heading - row) * CELL,
    size: 35,
  });
  const labels = countTo(planes).flatMap((plane) => [
    ...countTo(columns).map((column) => ({ ...project({ row: 0.2, column, plane }), text: `${column}` })),
    ...countTo(rows).map((row) => ({ ...project({ row, column: 0.25, plane }), text: `${row}` })),
    ...(planes > 1
      ? [{ ...project({ row: rows + 0.8, column: (columns + 1) / 2, plane }), text: `plane ${plane}` }]
      : []),
  ]);
  return { project, labels, posts: [], box: [0, 0, abreast * width, Math.ceil(planes / abreast) * height] };
}
