// The Play view: a person against a level, a friend or a program.

import { BoardView, SIDES } from "#shared/board.js";
import { moveText } from "#shared/replay.js";
import { openReplay } from "../dialogs.ts";
import { byId, capitalized, onClick, onSubmit } from "../elements.ts";
import { course } from "../embedded.ts";
import { chosenFile, nameOf, opponentFor } from "../opponents.ts";
import type { Board, GameFacts, Replay } from "../protocol.ts";
import { messageOf, quick, Refusal, Runner, randomSeed, Stopped } from "../runner.ts";
import { follow } from "../storage.ts";
import type { Workspace } from "../workspace.ts";
import { draw, FIELDS, YOU } from "./screen.ts";
import {
  awaitsPerson,
  FIRST_SITTING,
  FRIEND,
  isOver,
  KEY,
  landing,
  recalled,
  remember,
  type Scene,
  type Sitting,
  type State,
  undoPoint,
} from "./state.ts";

/** A reply that came at once would be hard to tell from one's own move. */
const LEAST_REPLY_MS = 250;

export class Play {
  #state: Readonly<State> = recalled();
  #board = new BoardView((cell) => this.#pick(cell));
  /** For the opponent's moves, for advice and for the story, which can take long. */
  #thinker = new Runner();
  #rater = new Runner();
  #games = new Map<string, GameFacts>();
  #workspace: Workspace;
  #home: GameFacts;

  constructor(workspace: Workspace, home: GameFacts) {
    [this.#workspace, this.#home] = [workspace, home];
    byId("play-area").append(this.#board.element);
    onSubmit("play-form", () => {});
    FIELDS.opponent.addEventListener("change", () => this.#change({ opponent: FIELDS.opponent.value }, ""));
    FIELDS.side.addEventListener("change", () => this.#changeSides());
    for (const field of [FIELDS.board, FIELDS.size]) field.addEventListener("change", () => this.#changeBoard());
    onClick("new-game", () => this.#newGame(this.#state.sitting.board));
    onClick("undo", () => this.#undo());
    onClick("hint", () => this.#advise((scene) => this.#hint(scene)));
    onClick("forced-win", () => this.#advise((scene) => this.#showForcedWin(scene)));
    onClick("replay", () => this.#showReplay());
    onClick("values", () => {
      this.#update({ showsValues: !this.#state.showsValues });
      this.#rate();
    });
    // The opponent's file may have been mended since it failed.
    addEventListener("hashchange", () => location.hash === "#play" && this.#state.scene?.failure && this.#enter());
    follow(KEY, () => {
      this.#update({ ...recalled(), showsValues: this.#state.showsValues, notice: undefined, scene: undefined });
      this.#enter("the other tab replies");
    });
    // That tab may have been closed before it did.
    addEventListener("focus", () => this.#state.scene?.awaitsOtherTab && this.#enter());
    workspace.watchNames(() => {
      const { scene, sitting } = this.#state;
      if (scene && !this.#isAtHand(sitting.opponent, scene.game)) this.#enter();
      else this.#update({});
    });
    this.#enter();
  }

  get #position(): Board {
    return [this.#state.sitting.board, this.#state.sitting.cells];
  }

  #update(change: Partial<State>): void {
    this.#state = { ...this.#state, ...change };
    draw(this.#state, this.#board, this.#home, this.#workspace);
  }

  #learn(news: Partial<Scene>): void {
    if (this.#state.scene) this.#update({ scene: { ...this.#state.scene, ...news } });
  }

  #change(change: Partial<Sitting>, notice = this.#state.notice): void {
    this.#update({ sitting: { ...this.#state.sitting, ...change }, notice: notice || undefined, scene: undefined });
    remember(this.#state);
    this.#enter();
  }

  #isAtHand(opponent: string, { levels }: GameFacts): boolean {
    return opponent === FRIEND || levels.includes(opponent) || chosenFile(opponent, this.#workspace) !== undefined;
  }

  /** Asks the library about the sitting, and sets going whatever its position calls for. */
  async #enter(manner?: "the other tab replies"): Promise<void> {
    for (const runner of [this.#thinker, this.#rater]) if (runner.isBusy) runner.stop();
    // Being a new value, it also tells this call from earlier ones that still wait.
    const sitting = { ...this.#state.sitting };
    this.#update({ sitting, scene: undefined });
    try {
      const game = this.#games.get(sitting.board) ?? (await quick.ask("game", { game: sitting.board }));
      this.#games.set(sitting.board, game);
      const position = await quick.ask("position", { board: [sitting.board, sitting.cells] });
      if (sitting !== this.#state.sitting) return;
      if (!this.#isAtHand(sitting.opponent, game)) return this.#replaceOpponent(game);
      const scene = { game, position };
      this.#update({ scene });
      this.#rate();
      if (isOver(scene)) this.#learn({ replay: await this.#thinker.ask("replay", { board: this.#position }) });
      else if (!awaitsPerson(this.#state)) await (manner ? this.#learn({ awaitsOtherTab: true }) : this.#reply());
    } catch (error) {
      if (error instanceof Stopped || sitting !== this.#state.sitting) return;
      if (this.#state.scene) this.#learn({ failure: messageOf(error) });
      else if (error instanceof Refusal) this.#change(FIRST_SITTING, "The game that this browser kept is damaged.");
    }
  }

  #replaceOpponent({ levels, title }: GameFacts): void {
    const old = this.#state.sitting.opponent;
    const isFile = old.includes(":");
    const opponent = isFile || old === "smart" ? FIRST_SITTING.opponent : levels[levels.length - 1];
    const why = isFile ? "The opponent's file was removed or replaced" : `${capitalized(old)} does not play ${title}`;
    this.#change({ opponent }, `${why}, so you now play ${capitalized(opponent)}.`);
  }

  async #reply(): Promise<void> {
    const { sitting } = this.#state;
    const opponent = opponentFor(sitting.opponent, this.#workspace);
    const [cell] = await Promise.all([
      this.#thinker.ask("reply", { board: this.#position, opponent, rules: course, seed: randomSeed() }),
      new Promise((resolve) => setTimeout(resolve, LEAST_REPLY_MS)),
    ]);
    if (sitting === this.#state.sitting) this.#move(cell, nameOf(sitting.opponent, this.#workspace));
  }

  #move(cell: number, name: string): void {
    const { cells, names } = this.#state.sitting;
    this.#change({ cells: [...cells, cell], names: names.with(cells.length % 2, name) });
  }

  #pick(cell: number): void {
    const { scene, sitting } = this.#state;
    if (!scene || !awaitsPerson(this.#state)) return;
    const [target, move] = [landing(scene, cell), moveText(scene.game, cell)];
    const isColumn = scene.game.moves.filter((other) => other === scene.game.moves[cell - 1]).length > 1;
    if (target) this.#move(target, sitting.opponent === FRIEND ? SIDES[scene.position.turn] : YOU);
    else this.#learn({ remark: `${capitalized(move)} is ${isColumn ? "full" : "taken"}.` });
  }

  #newGame(board: string): void {
    const { sitting } = this.#state;
    if (undoPoint(sitting) >= 0) this.#update({ earlier: sitting });
    this.#change({ board, cells: [], names: FIRST_SITTING.names }, "");
  }

  /** A game that the person has moved in goes on, with each taking over the other's markers. */
  #changeSides(): void {
    const { cells, names } = this.#state.sitting;
    const hasMoved = cells.length > 1 || names[0] === YOU;
    const side = Number(FIELDS.side.value);
    const notice = hasMoved ? `You have taken over ${SIDES[side]}'s markers. New game starts afresh.` : "";
    this.#change({ side, cells: hasMoved ? cells : [] }, notice);
  }

  #changeBoard(): void {
    const { board, size } = FIELDS;
    if (size.checkValidity()) {
      this.#newGame(board.value === "square" ? `${size.valueAsNumber}x${size.valueAsNumber}` : board.value);
    } else {
      size.blur();
      this.#update({ notice: `N is a whole number from ${size.min} to ${size.max}.` });
    }
  }

  #undo(): void {
    const { sitting, earlier } = this.#state;
    if (undoPoint(sitting) >= 0) {
      this.#change({ cells: sitting.cells.slice(0, undoPoint(sitting)) });
    } else {
      this.#update({ earlier: FIRST_SITTING });
      this.#change(earlier, "");
    }
  }

  async #advise(work: (scene: Scene) => Promise<Partial<Scene>>): Promise<void> {
    const { scene } = this.#state;
    if (!scene || scene.isAdvising || !awaitsPerson(this.#state)) return;
    this.#learn({ isAdvising: true, remark: "Thinking…" });
    try {
      this.#learn({ ...(await work(scene)), isAdvising: false });
    } catch (error) {
      if (!(error instanceof Stopped)) this.#learn({ remark: messageOf(error), isAdvising: false });
    }
  }

  async #hint({ game }: Scene): Promise<Partial<Scene>> {
    const hint = await this.#thinker.ask("hint", { board: this.#position, seed: randomSeed() });
    return { hint, remark: `★ ${capitalized(moveText(game, hint.cell))} ${hint.reason}.` };
  }

  async #rate(): Promise<void> {
    if (this.#rater.isBusy) this.#rater.stop();
    if (!this.#state.showsValues || !awaitsPerson(this.#state)) return;
    try {
      await this.#rater.ask("values", { board: this.#position }, (values) => this.#learn({ values }));
      this.#learn({ hasAllValues: true });
    } catch (error) {
      if (!(error instanceof Stopped)) this.#learn({ remark: messageOf(error) });
    }
  }

  async #showForcedWin({ game, position: { cells, turn } }: Scene): Promise<Partial<Scene>> {
    const win = await this.#thinker.ask("forced_win", { board: this.#position });
    if (!win) return { remark: `No forced win for ${SIDES[turn]} was found.` };
    const verdict = `${SIDES[turn]} wins by force, starting with ${moveText(game, win.cells[cells.length])}.`;
    const untold = { fault: null, story: null, forced_line: null };
    const replay: Replay = {
      ...win,
      ...untold,
      title: "A forced win, played out",
      names: SIDES,
      mentions: SIDES,
      verdict,
    };
    openReplay({ layout: game, games: [replay] }, 0).playFrom(cells.length);
    return { remark: verdict };
  }

  #showReplay(): void {
    const { scene, sitting } = this.#state;
    if (!scene?.replay) return;
    const replay: Replay = { ...scene.replay, title: "Your game", names: [sitting.names[0], sitting.names[1]] };
    openReplay({ layout: scene.game, games: [replay] }, 0);
  }
}
