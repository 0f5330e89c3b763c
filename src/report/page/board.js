// Draws a position, and lets people turn it and point at its cells. It knows no rule: it is told the lines.

import { button, html, iconButton, svg } from "./dom.js";
import { CORNERS, cellAt, countTo, inDepth, placeOf, sideBySide } from "./projection.js";

/**
 * @import {Point, Projection} from "./projection.js"
 *
 * @typedef {import("#binding").Layout & {lines?: number[][]}} Layout With lines, pointing at a cell shows those through it.
 *
 * @typedef {object} Scene
 * @property {number[]} cells The moves so far.
 * @property {number[]} [line] The winning cells.
 * @property {number[][]} [guides] Lines to draw attention to.
 * @property {Map<number, Note>} [notes]
 * @property {(cell: number) => number | undefined} [landing] Where a marker that is played at a cell comes to lie.
 *
 * @typedef {{kind: string, sign: string, words: string}} Note A cell's class, what is drawn on it, and what is read out.
 */

/** @type {[string, string]} */
export const SIDES = ["X", "O"];

/** A board in depth needs this many pixels each way for its cells to be told apart and touched. */
const ROOM_FOR_DEPTH = 400;
/** A pointer that has moved this many pixels is dragging, not clicking. */
const DRAG_DISTANCE = 6;
/** A touch that lasts this long is for looking at a cell, not for playing it. */
const HOLD_MS = 450;
const TURN_STEP = Math.PI / 12;

/** @type {(side: number) => SVGElement[]} */
function token(side) {
  return side === 0
    ? [
        svg("rect", { x: -0.92, y: -0.92, width: 1.84, height: 1.84, rx: 0.45 }),
        svg("path", { class: "sign", d: "M-.4-.4L.4.4M-.4.4L.4-.4" }),
      ]
    : [svg("circle", { r: 1 }), svg("circle", { class: "sign", r: 0.48 })];
}

/** A side's marker, to stand in a line of text.
 * @type {(side: number) => SVGElement} */
export function sideIcon(side) {
  const attributes = {
    class: `token side${side}`,
    viewBox: "-1.1 -1.1 2.2 2.2",
    role: "img",
    "aria-label": SIDES[side],
  };
  return svg("svg", attributes, ...token(side));
}

/** @type {(point: Point, side: number, kind: string) => SVGElement} */
function marker({ x, y, size }, side, kind) {
  return svg(
    "g",
    { class: `token ${kind} side${side}`, transform: `translate(${x} ${y}) scale(${size})` },
    ...token(side),
  );
}

/** @type {(points: Point[], kind: string, tag?: "polygon" | "polyline") => SVGElement} */
function outline(points, kind, tag = "polygon") {
  return svg(tag, { class: kind, points: points.map(({ x, y }) => `${x},${y}`).join(" ") });
}

export class BoardView {
  #drawing = svg("svg", {
    tabindex: 0,
    role: "application",
    "aria-label": "The board. Arrow keys point at its cells.",
  });
  #overlay = svg("g", { class: "overlay" });
  #caption = html("p", { class: "caption", "aria-live": "polite" });
  #turners = [
    iconButton("left", "Turn left", () => this.turnBy(-1)),
    iconButton("right", "Turn right", () => this.turnBy(1)),
  ];
  #modes = ["Depth", "Flat"].map((name) => button({}, () => this.#chooseFlat(name === "Flat"), name));
  #tools = html("div", { class: "tools" }, ...this.#turners, html("div", { class: "segments" }, ...this.#modes));
  element = html("div", { class: "board" }, this.#drawing, html("div", { class: "bar" }, this.#caption, this.#tools));

  /** @type {Layout} */
  #layout = { rows: 0, columns: 0, planes: 0, moves: [] };
  /** @type {Scene} */
  #scene = { cells: [] };
  /** @type {Projection | undefined} */
  #projection;
  /** Until the user chooses, the room decides. @type {boolean | undefined} */
  #prefersFlat;
  #turn = 0.3;
  /** The cell under the pointer or the keyboard's cursor, or 0. */
  #pointed = 0;
  #onPick;

  /** @param {(cell: number) => void} [onPick] Hears of a cell that is clicked, touched or entered. */
  constructor(onPick) {
    this.#onPick = onPick;
    this.element.classList.toggle("pickable", onPick !== undefined);
    this.#followPointer();
    // After a click or a drag on a board that is only for looking at, the arrows belong to what is around it.
    let wasTabbedTo = false;
    this.#drawing.addEventListener("keydown", (event) => (wasTabbedTo || onPick) && this.#press(event));
    this.#drawing.addEventListener("blur", () => this.#point(0));
    this.#drawing.addEventListener("focus", () => {
      wasTabbedTo = this.#drawing.matches(":focus-visible");
      if (wasTabbedTo) this.#point(this.#pointed || (this.#scene.cells.at(-1) ?? 1));
    });
    // Drawing at once could change the size that is being observed.
    new ResizeObserver(() => requestAnimationFrame(() => this.#draw())).observe(this.#drawing);
  }

  /** @type {(layout: Layout, scene: Scene) => void} */
  show(layout, scene) {
    const isTouched = !this.#drawing.matches(":focus-visible") && matchMedia("(hover: none)").matches;
    if (layout !== this.#layout || (isTouched && scene.cells.length !== this.#scene.cells.length)) this.#pointed = 0;
    [this.#layout, this.#scene] = [layout, scene];
    this.#draw();
  }

  /** @param {number} steps */
  turnBy(steps) {
    this.#turn += steps * TURN_STEP;
    this.#draw();
  }

  get #isFlat() {
    const room = Math.min(this.element.clientWidth, this.element.clientHeight);
    return this.#layout.planes === 1 || (this.#prefersFlat ?? room < ROOM_FOR_DEPTH);
  }

  /** @param {boolean} flat */
  #chooseFlat(flat) {
    this.#prefersFlat = flat;
    this.#draw();
  }

  /** @type {(cell: number) => Point} */
  #centre(cell) {
    return /** @type {Projection} */ (this.#projection).project(placeOf(this.#layout, cell));
  }

  /** @type {(cell: number, kind: string) => SVGElement} */
  #tile(cell, kind) {
    const { row, column, plane } = placeOf(this.#layout, cell);
    const { project } = /** @type {Projection} */ (this.#projection);
    const corners = CORNERS.map(([up, right]) => project({ row: row + up / 2, column: column + right / 2, plane }));
    const tile = outline(corners, kind);
    tile.dataset.cell = `${cell}`;
    return tile;
  }

  /** @type {(line: number[], kind: string) => SVGElement[]} */
  #stroke(line, kind) {
    // Across planes that lie side by side, a stroke passes over cells that are not on the line, so it is dotted.
    const leaps = this.#isFlat && new Set(line.map((cell) => placeOf(this.#layout, cell).plane)).size > 1;
    const points = line.map((cell) => this.#centre(cell));
    if (line.length === 0 || (leaps && kind === "through")) return [];
    return [outline(points, leaps ? `${kind} leaping` : kind, "polyline")];
  }

  #draw() {
    const [layout, { cells, line = [], guides = [], notes }] = [this.#layout, this.#scene];
    if (layout.planes === 0) return;
    const { width, height } = this.#drawing.getBoundingClientRect();
    this.#projection = this.#isFlat ? sideBySide(layout, width / height || 1) : inDepth(layout, this.#turn);
    const { box, labels, posts } = this.#projection;
    const guided = new Set(guides.flat());
    /** @type {(cell: number) => string} */
    const kindOf = (cell) => {
      if (line.includes(cell)) return "lit";
      return notes?.get(cell)?.kind ?? (cell === cells.at(-1) ? "last" : guided.has(cell) ? "guided" : "");
    };
    const markers = cells.map((cell, index) => ({ point: this.#centre(cell), side: index % 2 }));
    const signs = [...(notes ?? [])].filter(([cell]) => !cells.includes(cell));
    this.#drawing.setAttribute("viewBox", box.join(" "));
    // Labels keep their size on the screen, however the board is scaled.
    this.#drawing.style.setProperty("--shrinking", `${Math.max(box[2] / width, box[3] / height)}`);
    this.#drawing.replaceChildren(
      ...posts.map((post) => outline(post, "post")),
      ...labels.map(({ x, y, text }) => svg("text", { class: "label", x, y }, text)),
      ...countTo(layout.moves.length).map((cell) => this.#tile(cell, `tile ${kindOf(cell)}`)),
      ...cells.slice(-1).map((cell) => this.#tile(cell, "latest")),
      this.#overlay,
      ...guides.flatMap((guide) => this.#stroke(guide, "guide")),
      ...this.#stroke(line, "beam"),
      ...markers.sort((a, b) => a.point.size - b.point.size).map(({ point, side }) => marker(point, side, "marker")),
      ...signs.map(([cell, { kind, sign }]) => {
        const { x, y } = this.#centre(cell);
        return svg("text", { class: `note ${kind}`, x, y }, sign);
      }),
    );
    this.element.classList.toggle("flat", this.#isFlat);
    this.#tools.hidden = layout.planes === 1;
    for (const turner of this.#turners) turner.hidden = this.#isFlat;
    for (const [index, mode] of this.#modes.entries()) mode.ariaPressed = `${this.#isFlat === (index === 1)}`;
    this.#point(this.#pointed);
  }

  /** @param {number} pointed */
  #point(pointed) {
    this.#pointed = pointed;
    const cell = this.#scene.cells.includes(pointed) ? pointed : (this.#scene.landing?.(pointed) ?? pointed);
    const lines = this.#layout.lines?.filter((line) => line.includes(cell)) ?? [];
    this.#overlay.replaceChildren(
      ...[...new Set(lines.flat())].map((other) => this.#tile(other, "aligned")),
      ...lines.flatMap((line) => this.#stroke(line, "through")),
      ...(cell ? [this.#tile(cell, "pointed")] : []),
    );
    const index = this.#scene.cells.indexOf(cell);
    const facts = [
      index >= 0 ? SIDES[index % 2] : "empty",
      this.#scene.notes?.get(cell)?.words,
      lines.length > 0 && `on ${lines.length} ${lines.length === 1 ? "line" : "lines"}`,
    ];
    const caption = cell ? `${this.#layout.moves[cell - 1]}: ${facts.filter(Boolean).join(", ")}` : "";
    if (this.#caption.textContent !== caption) this.#caption.textContent = caption;
  }

  #followPointer() {
    /** @type {{start: number, time: number, turn: number, hasMoved: boolean} | undefined} */
    let drag;
    /** @type {(event: PointerEvent) => number} */
    const cellUnder = ({ clientX, clientY }) =>
      Number(document.elementFromPoint(clientX, clientY)?.getAttribute("data-cell"));
    this.#drawing.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      drag = { start: event.clientX, time: event.timeStamp, turn: this.#turn, hasMoved: false };
      this.#drawing.setPointerCapture(event.pointerId);
      this.#point(cellUnder(event));
    });
    this.#drawing.addEventListener("pointermove", (event) => {
      if (drag && !this.#isFlat && (drag.hasMoved || Math.abs(event.clientX - drag.start) > DRAG_DISTANCE)) {
        drag.hasMoved = true;
        this.#turn = drag.turn + (event.clientX - drag.start) / 150;
        this.#pointed = 0;
        this.#draw();
      } else if (cellUnder(event) !== this.#pointed) {
        this.#point(cellUnder(event));
      }
    });
    this.#drawing.addEventListener("pointerup", (event) => {
      const isHeld = drag && event.pointerType === "touch" && event.timeStamp - drag.time > HOLD_MS;
      if (drag && !drag.hasMoved && !isHeld && cellUnder(event)) this.#onPick?.(cellUnder(event));
      drag = undefined;
    });
    this.#drawing.addEventListener("pointercancel", () => {
      drag = undefined;
    });
    // A finger hides what it points at, so the lines stay when it is lifted.
    this.#drawing.addEventListener("pointerleave", ({ pointerType }) => pointerType === "touch" || this.#point(0));
    this.#drawing.addEventListener("contextmenu", (event) => drag && event.preventDefault());
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const layout = this.#layout;
    const cell = this.#pointed || 1;
    const place = placeOf(layout, cell);
    /** Going up from a plane's top row leads to the next plane, for keyboards that lack Page Up.
     * @type {(offset: number) => void} */
    const climb = (offset) => this.#point(layout.moves[cell + offset - 1] ? cell + offset : cell);
    /** @type {(column: number) => void} */
    const sidestep = (column) => this.#point(cellAt(layout, { ...place, column }));
    const pick = this.#onPick && (() => (this.#pointed ? this.#onPick?.(cell) : this.#point(cell)));
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowLeft: () => sidestep(Math.max(place.column - 1, 1)),
      ArrowRight: () => sidestep(Math.min(place.column + 1, layout.columns)),
      ArrowUp: () => climb(layout.columns),
      ArrowDown: () => climb(-layout.columns),
      PageUp: () => climb(layout.rows * layout.columns),
      PageDown: () => climb(-layout.rows * layout.columns),
      Enter: pick,
      " ": pick,
    };
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }
}
