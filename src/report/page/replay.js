// Steps through a finished game, in a dialog that fills the window.

import { BoardView, sideIcon } from "./board.js";
import { button, followKeys, html, icon, iconButton } from "./dom.js";
import {
  callsEntry,
  faultEntry,
  isWithin,
  momentEntry,
  momentsOf,
  notesAfter,
  outlookAfter,
  valueBars,
} from "./story.js";

/**
 * @import {Layout} from "./board.js"
 * @import {Replay} from "#binding"
 * @import {Told} from "./story.js"
 *
 * @typedef {object} Series The games that one can page through.
 * @property {Layout} layout
 * @property {Replay[]} games
 * @property {boolean} [isLive] For an audience: nothing gives the result away, and going past the end closes the game.
 * @property {(index: number) => Node[]} [extras] What else to offer with a game.
 */

const MILLISECONDS_PER_MOVE = 700;

/** @type {(layout: Layout, cell: number) => string} */
export function moveText({ moves }, cell) {
  const move = moves[cell - 1];
  return move.startsWith("(") ? move : `column ${move}`;
}

export class ReplayDialog {
  #board = new BoardView();
  #title = html("h2", { tabindex: -1, autofocus: true });
  #sides = html("div", { class: "sides" });
  #status = html("p", { class: "status", "aria-live": "polite" });
  #story = html("div", { class: "story" });
  #moves = html("ol", { class: "moves" });
  #details = html("div", { class: "details" }, this.#story, this.#moves);
  #bars = html("div", { class: "bars", "aria-hidden": "true" });
  #outlook = html("p", { class: "aside" });
  #strip = html("div", { class: "values" }, this.#outlook, this.#bars);
  #player = iconButton("play", "Play or pause (Space)", () => this.#playOrPause());
  #previous = iconButton("back", "Previous game (P)", () => this.#changeGame(-1));
  #next = iconButton("forward", "Next game (N)", () => this.#changeGame(1));
  element = html("dialog", { class: "replay", "aria-label": "Replay" });

  #series;
  #onChange;
  #index = 0;
  /** A forced win that is shown in the game's place. @type {Replay | undefined} */
  #variation;
  /** How many moves are on the board. */
  #step = 0;
  #timer = 0;

  /**
   * @param {Series} series
   * @param {(index: number) => void} [onChange] Hears when the user turns to another game.
   */
  constructor(series, onChange) {
    this.#series = series;
    this.#onChange = onChange;
    const back = () => this.#goTo(this.#step - 1);
    const forward = () => (series.isLive && this.#isOver ? this.element.close() : this.#goTo(this.#step + 1));
    const close = iconButton("close", "Close (Esc)", () => this.element.close());
    const heading = html("div", { class: "heading" }, this.#title, this.#previous, this.#next, close, this.#sides);
    const controls = html(
      "div",
      { class: "controls" },
      iconButton("start", "Start (Home)", () => this.#goTo(0)),
      iconButton("back", "Back (←)", back),
      this.#player,
      iconButton("forward", "Forward (→)", forward),
      iconButton("end", "End (End)", () => this.#goTo(Infinity)),
    );
    this.element.append(heading, this.#board.element, this.#status, this.#details, this.#strip, controls);
    followKeys(this.element, {
      arrowleft: back,
      pageup: back,
      arrowright: forward,
      pagedown: forward,
      home: () => this.#goTo(0),
      end: () => this.#goTo(Infinity),
      " ": () => (series.isLive && this.#isOver ? forward() : this.#playOrPause()),
      t: () => this.#goToTurningPoint(),
      a: () => this.#board.turnBy(-1),
      d: () => this.#board.turnBy(1),
      p: () => this.#changeGame(-1),
      n: () => this.#changeGame(1),
    });
    this.element.addEventListener("close", () => this.element.open || this.#pause());
  }

  /** @param {number} index */
  open(index) {
    [this.#index, this.#variation] = [index, undefined];
    if (!this.element.open) this.element.showModal();
    this.#fill();
    this.#goTo(0);
  }

  /** @param {number} step */
  playFrom(step) {
    this.#goTo(step);
    this.#playOrPause();
  }

  get #game() {
    return this.#variation ?? this.#series.games[this.#index];
  }

  get #isOver() {
    return this.#step === this.#game.cells.length;
  }

  /** Puts in what stays the same from move to move. */
  #fill() {
    const [{ layout, games }, { title, names, cells, story }] = [this.#series, this.#game];
    const focused = document.activeElement;
    this.#title.textContent = title;
    this.#previous.hidden = this.#next.hidden = games.length === 1;
    [this.#previous.disabled, this.#next.disabled] = [this.#index === 0, this.#index === games.length - 1];
    this.#sides.replaceChildren(
      ...names.map((name, side) => html("p", { class: `side${side}` }, sideIcon(side), name)),
    );
    this.#story.replaceChildren(...this.#storyEntries().filter((entry) => entry !== false));
    this.#bars.replaceChildren(...(story ? valueBars(story, (index) => this.#goTo(index + 1)) : []));
    const items = cells.map((cell, at) => {
      const move = button({ class: `side${at % 2}` }, () => this.#goTo(at + 1), `${at + 1}. ${moveText(layout, cell)}`);
      return html("li", {}, move);
    });
    this.#moves.replaceChildren(...items);
    this.#details.scrollTop = 0;
    // The keys would be lost with a button that has gone.
    if (!this.element.contains(focused) || focused?.matches(":disabled")) this.#title.focus();
  }

  /** @returns {(Node | false)[]} */
  #storyEntries() {
    if (this.#variation) {
      const leave = button({}, () => this.#leaveVariation(), icon("back"), "Back to the game");
      return [leave, html("p", {}, this.#series.games[this.#index].story?.forced_win?.text)];
    }
    const { verdict, fault, story } = this.#game;
    const win = story?.forced_win;
    const moments = momentsOf(story).map((moment) => momentEntry(moment, (index) => this.#goTo(index + 1)));
    return [
      fault !== null && faultEntry(verdict, fault),
      ...(this.#series.extras?.(this.#index) ?? []),
      ...moments.slice(0, 1),
      win
        ? button(
            { class: "forced", title: win.text },
            () => this.#playOut(win),
            icon("play"),
            "Play out the forced win",
          )
        : false,
      ...moments.slice(1),
      callsEntry("The calls that open the key position at the prompt", story?.calls.join(" ") ?? ""),
    ];
  }

  #draw() {
    const [{ layout, isLive }, { mentions, cells, line, verdict, fault, story }] = [this.#series, this.#game];
    const [latest, isOver] = [this.#step - 1, this.#isOver];
    const isSecret = isLive === true && !isOver;
    const moments = isSecret ? [] : momentsOf(story);
    const notes = notesAfter(moments, cells, latest);
    if (isOver && fault?.tried) notes.set(fault.tried, { kind: "tried", sign: "", words: "the illegal move" });
    this.#board.show(layout, { cells: cells.slice(0, this.#step), line: isOver ? line : [], notes });
    const mover = latest < (story?.opening ?? 0) ? "The opening has" : `${mentions[latest % 2]} plays`;
    const played = () => `${latest + 1}. ${mover} ${moveText(layout, cells[latest])}`;
    this.#status.textContent = isOver ? verdict : latest < 0 ? `${mentions[0]} starts.` : played();
    this.#status.classList.toggle("over", isOver);
    this.#story.hidden = isSecret;
    this.#strip.hidden = isSecret || !story;
    this.#outlook.textContent =
      story && latest >= 0 ? outlookAfter(story, this.#step) : "Who wins with best play: X above, O below";
    for (const [at, bar] of [...this.#bars.children].entries()) bar.classList.toggle("current", at === latest);
    for (const [at, move] of this.#moves.querySelectorAll("button").entries()) {
      move.hidden = isSecret && at > latest;
      move.classList.toggle("later", at > latest);
      move.classList.toggle(
        "mistake",
        moments.some(({ first, last }) => first === at && last === at),
      );
      move.ariaCurrent = at === latest ? "step" : "false";
    }
    for (const [at, entry] of this.#story.querySelectorAll(".moment").entries()) {
      entry.ariaCurrent = moments[at] && isWithin(moments[at], latest) ? "step" : "false";
    }
    // A list that scrolled after a click would move from under the pointer.
    if (!this.#moves.matches(":focus-within")) {
      this.#story.querySelector('[aria-current="step"]')?.scrollIntoView({ block: "nearest" });
    }
  }

  /** @param {number} step */
  #goTo(step) {
    this.#pause();
    this.#step = Math.max(0, Math.min(step, this.#game.cells.length));
    this.#draw();
  }

  #goToTurningPoint() {
    const [moment] = momentsOf(this.#game.story);
    if (moment) this.#goTo(moment.first + 1);
  }

  /** @param {Told} win */
  #playOut({ index, cells }) {
    const game = this.#game;
    this.#variation = {
      ...game,
      title: `${game.title}: the forced win`,
      cells: [...game.cells.slice(0, index), ...cells],
      line: game.forced_line ?? [],
      verdict: `${game.mentions[index % 2]} wins by force.`,
      story: null,
    };
    this.#fill();
    this.playFrom(index);
  }

  #leaveVariation() {
    this.open(this.#index);
    this.#goTo(this.#game.story?.forced_win?.index ?? 0);
  }

  #pause() {
    clearInterval(this.#timer);
    this.#timer = 0;
    this.#player.replaceChildren(icon("play"));
  }

  #playOrPause() {
    if (this.#timer) return this.#pause();
    if (this.#isOver) this.#goTo(0);
    this.#player.replaceChildren(icon("pause"));
    this.#timer = window.setInterval(() => {
      if (this.#isOver) return this.#pause();
      this.#step += 1;
      this.#draw();
    }, MILLISECONDS_PER_MOVE);
  }

  /** @param {number} offset */
  #changeGame(offset) {
    if (!this.#series.games[this.#index + offset]) return;
    this.open(this.#index + offset);
    this.#onChange?.(this.#index);
  }
}
