// Why a game ended as it did: the forfeit, the value after each move, and the moves that decided it.

import { button, html } from "./dom.js";

/**
 * @import {Note} from "./board.js"
 * @import {ForfeitView, Story} from "#binding"
 *
 * @typedef {{index: number, cells: number[], text: string}} Told Cells that belong at a move, and the sentence for them.
 *
 * @typedef {object} Moment A move to learn from, or a range of moves that holds one.
 * @property {boolean} isTurningPoint
 * @property {number} first
 * @property {number} last
 * @property {number[]} better The cells that the first of them overlooked.
 * @property {string} text
 */

const OUTLOOKS = {
  X: { kind: "side0", words: "X wins with best play" },
  O: { kind: "side1", words: "O wins with best play" },
  draw: { kind: "level", words: "a draw with best play" },
  unknown: { kind: "undecided", words: "not known who wins" },
};

/** The turning point, each side's thrown wins, and then each miss.
 * A game that was lost from the start turns before its first move.
 * @type {(story: Story | null) => Moment[]} */
export function momentsOf(story) {
  if (!story) return [];
  const { first, last, better } = story.turning_point ?? { first: -1, last: -1, better: null };
  const turn = { isTurningPoint: true, first, last, better: better ? [better] : [], text: story.summary ?? "" };
  /** @type {(miss: Told) => Moment} */
  const missed = ({ index, cells, text }) => ({
    isTurningPoint: false,
    first: index,
    last: index,
    better: cells,
    text,
  });
  const thrown = story.thrown_wins.map(({ first, last, better, text }) => ({
    isTurningPoint: false,
    first,
    last,
    better: better ? [better] : [],
    text,
  }));
  return [...(story.summary ? [turn] : []), ...thrown, ...story.misses.map(missed)];
}

/** @type {(moment: Moment, index: number) => boolean} */
export const isWithin = ({ first, last }, index) => first <= index && index <= last;

/** @type {(story: Story, moves: number) => string} */
export const outlookAfter = ({ values }, moves) => `After move ${moves}: ${OUTLOOKS[values[moves] ?? "unknown"].words}`;

/** A bar for each move, which stands up while X wins and hangs down while O does.
 * @type {(story: Story, show: (index: number) => void) => HTMLElement[]} */
export function valueBars(story, show) {
  const turn = momentsOf(story).find(({ isTurningPoint }) => isTurningPoint);
  return story.values.slice(1).map((value, index) => {
    const bar = html("span", { class: OUTLOOKS[value ?? "unknown"].kind, title: outlookAfter(story, index + 1) });
    bar.classList.toggle("turning", turn !== undefined && isWithin(turn, index));
    bar.addEventListener("click", () => show(index));
    return bar;
  });
}

/** What to mark on the board just after a move.
 * @type {(moments: Moment[], cells: number[], index: number) => Map<number, Note>} */
export function notesAfter(moments, cells, index) {
  const notes = new Map();
  for (const { first, last, better } of moments) {
    if (first !== index || index < 0) continue;
    for (const cell of better) notes.set(cell, { kind: "better", sign: "★", words: "overlooked" });
    if (first === last) notes.set(cells[index], { kind: "mistake", sign: "", words: "a mistake" });
  }
  return notes;
}

/** @type {(moment: Moment, show: (index: number) => void) => HTMLElement} */
export function momentEntry({ isTurningPoint, first, text }, show) {
  const parts = text.split(/(\([\d ]+\))/).map((part, at) => (at % 2 ? html("span", { class: "move" }, part) : part));
  const kind = isTurningPoint ? "moment turning" : "moment";
  return button({ class: kind }, () => show(first), html("span", {}, ...parts));
}

/** @type {(label: string, calls: string) => HTMLElement | false} */
export function callsEntry(label, calls) {
  return calls !== "" && html("details", {}, html("summary", {}, label), html("pre", { class: "calls" }, calls));
}

/** @type {(verdict: string, fault: ForfeitView) => HTMLElement} */
export function faultEntry(verdict, { message, place, source: [before, marked, after], notes, calls }) {
  return html(
    "div",
    { class: "fault" },
    html("p", {}, html("b", {}, verdict)),
    html("p", { class: "message" }, message),
    place !== "" &&
      html("pre", { class: "excerpt" }, `${place}\n`, before.trimStart(), html("mark", {}, marked), after),
    ...notes.map((note) => html("p", { class: "aside" }, note)),
    callsEntry("The calls that repeat it", calls),
  );
}
