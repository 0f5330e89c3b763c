// Steps through a finished game, in a dialog that fills the window.

import { BoardView, sideIcon } from "./board.js";
import { button, html, icon, iconButton } from "./dom.js";

/**
 * @import {Layout, Note} from "./board.js"
 *
 * @typedef {{index: number, better: number | null, text: string}} Mistake
 * @typedef {object} Replay
 * @property {string[]} names
 * @property {number[]} cells
 * @property {number[]} line
 * @property {string} verdict
 * @property {string | null} fault What the loser forfeited by, and the calls that show it.
 * @property {Mistake | null} mistake The first move that is proven to lose, or else the loser's last.
 *
 * @typedef {object} Series The games that one can page through.
 * @property {Layout} layout
 * @property {Replay[]} games
 * @property {string} [title] In place of the game's number.
 * @property {(index: number) => Node[]} [extras] What else to offer with a game.
 */

const MILLISECONDS_A_MOVE = 700;

/** @type {(layout: Layout, cell: number) => string} */
export function moveText({ moves }, cell) {
  const move = moves[cell - 1];
  return move.startsWith("(") ? move : `column ${move}`;
}

export class ReplayDialog {
  #board = new BoardView();
  #title = html("h2", { id: "replay-title", tabindex: -1, autofocus: true });
  #sides = html("p", { class: "sides" });
  #status = html("p", { class: "status", "aria-live": "polite" });
  #story = html("div", { class: "story" });
  #moves = html("ol", { class: "moves" });
  #player = iconButton("play", "Play or pause (Space)", () => this.#playOrPause());
  #previous = iconButton("back", "Previous game (P)", () => this.#changeGame(-1));
  #next = iconButton("forward", "Next game (N)", () => this.#changeGame(1));
  element = html("dialog", { class: "replay", "aria-labelledby": "replay-title" });

  #series;
  #onChange;
  #index = 0;
  #step = 0;
  #timer = 0;

  /**
   * @param {Series} series
   * @param {(index: number) => void} [onChange] Hears when the user turns to another game.
   */
  constructor(series, onChange) {
    this.#series = series;
    this.#onChange = onChange;
    const close = iconButton("close", "Close (Esc)", () => this.element.close());
    const controls = html(
      "div",
      { class: "controls" },
      iconButton("start", "Start (Home)", () => this.#goTo(0)),
      iconButton("back", "Back (←)", () => this.#goTo(this.#step - 1)),
      this.#player,
      iconButton("forward", "Forward (→)", () => this.#goTo(this.#step + 1)),
      iconButton("end", "End (End)", () => this.#goTo(Infinity)),
    );
    const heading = html("div", { class: "heading" }, this.#title, this.#previous, this.#next, close);
    const details = html("div", { class: "details" }, this.#status, this.#story, this.#moves);
    this.element.append(this.#board.element, html("div", { class: "panel" }, heading, this.#sides, details, controls));
    this.element.addEventListener("keydown", (event) => this.#press(event));
    this.element.addEventListener("close", () => this.element.open || this.#pause());
  }

  /** @param {number} index */
  open(index) {
    this.#index = index;
    const { layout, games, title, extras } = this.#series;
    const { names, cells, fault, mistake } = this.#game;
    if (!this.element.open) this.element.showModal();
    // The button that has the focus may be about to go, and the keys would go with it.
    this.#title.focus();
    this.#title.textContent = title ?? `Game ${index + 1} of ${games.length}`;
    this.#previous.hidden = this.#next.hidden = games.length === 1;
    [this.#previous.disabled, this.#next.disabled] = [index === 0, index === games.length - 1];
    const [first, second] = names.map((name, side) => html("span", { class: `side${side}` }, sideIcon(side), name));
    this.#sides.replaceChildren(first, html("span", { class: "aside" }, " against "), second);
    const show = button({ title: "Key: T" }, () => this.#goToMistake(), "Show the move");
    this.#story.replaceChildren(
      ...(mistake ? [html("p", { class: "thrown" }, mistake.text, " ", show)] : []),
      ...(fault ? [html("pre", { class: "fault" }, fault)] : []),
      ...(extras?.(index) ?? []),
    );
    const items = cells.map((cell, at) => {
      const kind = `side${at % 2}${mistake?.index === at ? " mistake" : ""}`;
      return html(
        "li",
        {},
        button({ class: kind }, () => this.#goTo(at + 1), `${at + 1}. ${moveText(layout, cell)}`),
      );
    });
    this.#moves.replaceChildren(...items);
    this.#goTo(0);
  }

  /** @param {number} step */
  playFrom(step) {
    this.#goTo(step);
    this.#playOrPause();
  }

  get #game() {
    return this.#series.games[this.#index];
  }

  #draw() {
    const [{ layout }, { names, cells, line, verdict, mistake }, step] = [this.#series, this.#game, this.#step];
    const isOver = step === cells.length;
    /** @type {Map<number, Note>} */
    const notes = new Map();
    if (mistake?.index === step - 1) {
      notes.set(cells[step - 1], { kind: "mistake", sign: "", words: "the losing move" });
      if (mistake.better) notes.set(mistake.better, { kind: "better", sign: "★", words: "a better move" });
    }
    this.#board.show(layout, { cells: cells.slice(0, step), line: isOver ? line : [], notes });
    const latest = () => `${step}. ${names[(step - 1) % 2]} plays ${moveText(layout, cells[step - 1])}`;
    this.#status.textContent = isOver ? verdict : step === 0 ? `${names[0]} starts.` : latest();
    this.#status.classList.toggle("over", isOver);
    for (const [at, move] of this.#moves.querySelectorAll("button").entries()) {
      move.classList.toggle("later", at >= step);
      move.ariaCurrent = at === step - 1 ? "step" : "false";
    }
  }

  /** @param {number} step */
  #goTo(step) {
    this.#pause();
    this.#step = Math.max(0, Math.min(step, this.#game.cells.length));
    this.#draw();
  }

  #goToMistake() {
    if (this.#game.mistake) this.#goTo(this.#game.mistake.index + 1);
  }

  #pause() {
    clearInterval(this.#timer);
    this.#timer = 0;
    this.#player.replaceChildren(icon("play"));
  }

  #playOrPause() {
    if (this.#timer) return this.#pause();
    if (this.#step === this.#game.cells.length) this.#goTo(0);
    this.#player.replaceChildren(icon("pause"));
    this.#timer = window.setInterval(() => {
      if (this.#step === this.#game.cells.length) return this.#pause();
      this.#step += 1;
      this.#draw();
    }, MILLISECONDS_A_MOVE);
  }

  /** @param {number} offset */
  #changeGame(offset) {
    if (!this.#series.games[this.#index + offset]) return;
    this.open(this.#index + offset);
    this.#onChange?.(this.#index);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      arrowleft: () => this.#goTo(this.#step - 1),
      arrowright: () => this.#goTo(this.#step + 1),
      home: () => this.#goTo(0),
      end: () => this.#goTo(Infinity),
      " ": event.target instanceof HTMLButtonElement ? undefined : () => this.#playOrPause(),
      t: () => this.#goToMistake(),
      a: () => this.#board.turnBy(-1),
      d: () => this.#board.turnBy(1),
      p: () => this.#changeGame(-1),
      n: () => this.#changeGame(1),
    };
    const action = actions[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }
}
