// The Play view: a person against a level, a friend or a program.

import { BoardView, type Note, SIDES, sideIcon } from "#shared/board.js";
import { html } from "#shared/dom.js";
import { moveText } from "#shared/replay.js";
import { openReplay } from "./dialogs.ts";
import { byId, capitalized, onClick, setChoices } from "./elements.ts";
import { course } from "./embedded.ts";
import { builtinChoices, fileChoices, opponentFor } from "./opponents.ts";
import type { GameFacts, Hint, Position, Progress, Replay } from "./protocol.ts";
import { messageOf, quick, Runner, randomSeed, Stopped } from "./runner.ts";
import type { Workspace } from "./workspace.ts";

const VALUES = {
  win: { kind: "win", sign: "+", words: "wins" },
  draw: { kind: "draw", sign: "=", words: "draws" },
  loss: { kind: "loss", sign: "−", words: "loses" },
  unknown: { kind: "unknown", sign: "?", words: "not decided" },
} satisfies Record<string, Note>;

/** A reply that came at once would be hard to tell from one's own move. */
const LEAST_REPLY_MS = 250;

interface State {
  game: GameFacts;
  cells: number[];
  position: Position;
  values?: Progress<"values">;
  hint?: Hint;
  hasForfeited?: boolean;
}

export class Play {
  #board = new BoardView((cell) => this.#pick(cell));
  /** For the opponent's moves and for advice, which can take long. */
  #thinker = new Runner();
  #rater = new Runner();
  #workspace: Workspace;
  #size = byId("play-size", HTMLInputElement);
  #kind = byId("play-board", HTMLSelectElement);
  #opponent = byId("play-opponent", HTMLSelectElement);
  #side = byId("play-side", HTMLSelectElement);
  #values = onClick("values", () => this.#toggleValues());
  #state?: State;
  /** It is known before its first position is, and a file may be opened between the two. */
  #chosenGame?: GameFacts;
  /** Counts the changes of position, so that an answer about an earlier one is dropped. */
  #changes = 0;
  #isChanging = false;

  constructor(workspace: Workspace, game: GameFacts) {
    this.#workspace = workspace;
    byId("play-area").append(this.#board.element);
    if (game.name !== "qubic") this.#kind.add(new Option(game.title, course.game, true, true), 0);
    for (const field of [this.#kind, this.#size, this.#side]) field.addEventListener("change", () => this.#newGame());
    this.#opponent.addEventListener("change", () => this.#state && this.#goTo(this.#state.game, this.#state.cells));
    byId("play-form").addEventListener("submit", (event) => event.preventDefault());
    onClick("new-game", () => this.#newGame());
    onClick("undo", () => this.#undo());
    onClick("hint", () => this.#advise((state) => this.#hint(state)));
    onClick("forced-win", () => this.#advise((state) => this.#showForcedWin(state)));
    workspace.watchNames(() => this.#chosenGame && this.#offerOpponents(this.#chosenGame));
    this.#newGame();
  }

  get #isFriendly(): boolean {
    return this.#opponent.value === "friend";
  }

  get #showsValues(): boolean {
    return this.#values.ariaPressed === "true";
  }

  #isPersons(side: number): boolean {
    return this.#isFriendly || side === Number(this.#side.value);
  }

  #awaitsPerson({ position }: State): boolean {
    return position.legal.length > 0 && this.#isPersons(position.turn);
  }

  #offerOpponents({ levels, builtins }: GameFacts): void {
    const isFirst = this.#opponent.length === 0;
    // Where there are levels, they already cover the built-ins other than the reference.
    const others = builtins.filter((name) => levels.length === 0 || name === "reference");
    setChoices(this.#opponent, {
      Computer: [
        ...levels.map((name): [string, string] => [`level:${name}`, capitalized(name)]),
        ...builtinChoices(others),
      ],
      Person: [["friend", "A friend"]],
      "Your programs": fileChoices(this.#workspace),
    });
    if (isFirst) this.#opponent.selectedIndex = 1;
  }

  async #newGame(): Promise<void> {
    const isSquare = this.#kind.value === "square";
    byId("play-size-field").hidden = !isSquare;
    if (isSquare && !this.#size.reportValidity()) return;
    const size = this.#size.valueAsNumber;
    const game = await quick.ask("game", { game: isSquare ? `${size}x${size}` : this.#kind.value });
    this.#chosenGame = game;
    this.#offerOpponents(game);
    await this.#goTo(game, []);
  }

  async #goTo(game: GameFacts, cells: number[]): Promise<void> {
    if (this.#thinker.isBusy) this.#thinker.stop();
    const change = ++this.#changes;
    this.#isChanging = true;
    const position = await quick.ask("position", { board: [game.name, cells] });
    if (change !== this.#changes) return;
    this.#isChanging = false;
    const state: State = { game, cells, position };
    this.#state = state;
    this.#say(cells.length < 3 ? "Choose a cell to play it. Point at one to see the lines through it." : "");
    this.#draw();
    this.#rate(state);
    if (position.legal.length > 0 && !this.#isPersons(position.turn)) await this.#reply(state, change);
  }

  async #reply(state: State, change: number): Promise<void> {
    const { game, cells } = state;
    const opponent = opponentFor(this.#opponent.value, this.#workspace);
    try {
      const [cell] = await Promise.all([
        this.#thinker.ask("reply", { board: [game.name, cells], opponent, rules: course, seed: randomSeed() }),
        new Promise((resolve) => setTimeout(resolve, LEAST_REPLY_MS)),
      ]);
      if (change === this.#changes) await this.#goTo(game, [...cells, cell]);
    } catch (error) {
      if (change !== this.#changes) return;
      state.hasForfeited = true;
      this.#say(html("pre", { class: "problem" }, messageOf(error)));
      this.#draw();
    }
  }

  #pick(cell: number): void {
    const state = this.#state;
    if (!state || this.#isChanging || !this.#awaitsPerson(state)) return;
    const { game, cells, position } = state;
    // Under gravity all the cells of a column share one move.
    const target = position.legal.find((legal) => game.moves[legal - 1] === game.moves[cell - 1]);
    if (target) this.#goTo(game, [...cells, target]);
    else this.#say(`${capitalized(moveText(game, cell))} is taken.`);
  }

  /** How many moves were made before the last one of a person's, or -1. */
  #undoPoint({ cells }: State): number {
    return cells.findLastIndex((_, index) => this.#isPersons(index % 2));
  }

  #undo(): void {
    if (this.#state) this.#goTo(this.#state.game, this.#state.cells.slice(0, this.#undoPoint(this.#state)));
  }

  async #advise(work: (state: State) => Promise<void>): Promise<void> {
    const state = this.#state;
    if (!state || this.#isChanging || !this.#awaitsPerson(state)) return;
    this.#say("Thinking…");
    try {
      await work(state);
    } catch (error) {
      if (!(error instanceof Stopped)) this.#say(messageOf(error));
    }
    this.#draw();
  }

  async #hint(state: State): Promise<void> {
    state.hint = await this.#thinker.ask("hint", { board: [state.game.name, state.cells], seed: randomSeed() });
    this.#say(`★ ${capitalized(moveText(state.game, state.hint.cell))} ${state.hint.reason}.`);
  }

  async #rate(state: State): Promise<void> {
    if (this.#rater.isBusy) this.#rater.stop();
    const isWanted = this.#showsValues && this.#awaitsPerson(state);
    byId("legend").textContent = isWanted ? "Working out the values…" : "";
    if (!isWanted) return;
    try {
      await this.#rater.ask("values", { board: [state.game.name, state.cells] }, (values) => {
        state.values = values;
        this.#draw();
      });
      const signs = Object.values(VALUES).map(({ sign, words }) => `${sign}\u00a0${words}`);
      byId("legend").textContent = `For ${SIDES[state.position.turn]}: ${signs.join(", ")}.`;
    } catch (error) {
      if (!(error instanceof Stopped)) byId("legend").textContent = messageOf(error);
    }
  }

  #toggleValues(): void {
    this.#values.ariaPressed = `${!this.#showsValues}`;
    if (this.#state) this.#rate(this.#state);
    this.#draw();
  }

  async #showForcedWin({ game, cells, position }: State): Promise<void> {
    const win = await this.#thinker.ask("forced_win", { board: [game.name, cells] });
    const side = SIDES[position.turn];
    if (!win) return this.#say(`No forced win for ${side} was found.`);
    const verdict = `${side} wins by force, starting with ${moveText(game, win.cells[cells.length])}.`;
    this.#say(verdict);
    const replay: Replay = {
      cells: win.cells,
      line: win.line,
      title: "A forced win, played out",
      names: SIDES,
      mentions: SIDES,
      verdict,
      fault: null,
      story: null,
      forced_line: null,
    };
    openReplay({ layout: game, games: [replay] }, 0).playFrom(cells.length);
  }

  #say(advice: string | Node): void {
    byId("remark").replaceChildren(advice);
  }

  #status({ position: { winner, legal, turn }, hasForfeited }: State): (Node | string)[] {
    const opponent = this.#opponent.selectedOptions[0].text;
    if (hasForfeited) return [sideIcon(turn), `${opponent} forfeits.`];
    if (winner === null && legal.length === 0) return ["A draw: the board is full."];
    const side = winner ?? turn;
    const [moving, won] = this.#isFriendly
      ? [`${SIDES[side]} to move`, `${SIDES[side]} wins!`]
      : this.#isPersons(side)
        ? ["Your move", "You win!"]
        : [`${opponent} is thinking…`, `${opponent} wins.`];
    return [sideIcon(side), winner === null ? moving : won];
  }

  #draw(): void {
    const state = this.#state;
    if (!state) return;
    const { game, cells, position, hint } = state;
    const values = this.#showsValues ? state.values : undefined;
    const notes = new Map<number, Note>(values?.map(([cell, value]) => [cell, VALUES[value ?? "unknown"]]));
    if (hint) notes.set(hint.cell, { kind: "better", sign: "★", words: "the hint" });
    this.#board.show(game, { cells, line: position.line, guides: hint?.lines, notes });
    byId("play-status").replaceChildren(...this.#status(state));
    const items = cells.map((cell, at) => html("li", { class: `side${at % 2}` }, `${at + 1}. ${moveText(game, cell)}`));
    byId("play-moves").replaceChildren(...items);
    byId("play-side-field").hidden = this.#isFriendly;
    byId("undo", HTMLButtonElement).disabled = this.#undoPoint(state) < 0;
    for (const id of ["hint", "forced-win"]) byId(id, HTMLButtonElement).disabled = !this.#awaitsPerson(state);
  }
}
