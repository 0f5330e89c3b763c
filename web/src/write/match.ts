// Match: the user's program against another player, with a replay of each game.

import { sideIcon } from "#shared/board.js";
import { button, html } from "#shared/dom.js";
import { openReplay } from "../dialogs.ts";
import { byId, onSubmit, showChoices, showText } from "../elements.ts";
import { course } from "../embedded.ts";
import { chosenFile, describe, fileChoices, levelChoices, nameOf, opponentFor } from "../opponents.ts";
import type { GameFacts, MatchGame, MatchSummary, Opponent } from "../protocol.ts";
import { errorMark } from "./editor.ts";
import { Job, type Outcome } from "./job.ts";
import type { Desk } from "./view.ts";

interface Result {
  layout: GameFacts;
  /** Who played, and on what terms. */
  title: string;
  games: MatchGame[];
  summary?: MatchSummary;
}

type State = Outcome<Result>;

const resultOf = ({ side, winner }: MatchGame) => (winner === null ? "drawn" : winner === side ? "won" : "lost");

function tally(games: MatchGame[]): string {
  const count = (result: string) => `${games.filter((game) => resultOf(game) === result).length} ${result}`;
  return games.length > 0 ? ["won", "drawn", "lost"].map(count).join(", ") : "";
}

export class Match {
  readonly job: Job<Result>;
  #desk: Desk;
  #opponent = byId("match-opponent", HTMLSelectElement);

  constructor(desk: Desk) {
    this.#desk = desk;
    this.job = new Job(desk, "match", () => this.job.outcome && this.#draw(this.job.outcome));
    onSubmit("match-form", async () => this.#start(await desk.game));
    desk.game.then(({ builtins }) => {
      let [choice] = builtins;
      const drawChoice = () => {
        showChoices(this.#opponent, { "Built in": levelChoices(builtins), Files: fileChoices(desk.workspace) }, choice);
        showText(
          "match-level",
          this.#opponent.value ? describe(choice) : "The opponent's file was removed or replaced.",
        );
      };
      desk.workspace.watchNames(drawChoice);
      this.#opponent.addEventListener("change", () => {
        choice = this.#opponent.value;
        drawChoice();
      });
    });
  }

  #start(layout: GameFacts): void {
    const { workspace, editor } = this.#desk;
    const main = workspace.current?.name;
    if (main === undefined) return;
    const [snapshot, choice] = [editor.snapshot(), this.#opponent.value];
    const [games, openings, seed] = ["match-games", "match-openings", "match-seed"].map(
      (id) => byId(id, HTMLInputElement).valueAsNumber,
    );
    const players: [Opponent, Opponent] = [
      { program: { files: snapshot.texts, main } },
      opponentFor(choice, workspace),
    ];
    const result: Result = {
      layout,
      title: `${main} against ${nameOf(choice, workspace)}, ${openings ? `openings of ${openings}, ` : ""}seed ${seed}`,
      games: [],
    };
    const add = (game: MatchGame) => {
      result.games.push(game);
      this.job.update({ result });
    };
    this.job
      .run({ snapshot, main, rival: chosenFile(choice, workspace)?.name, result }, (runner) =>
        runner
          .ask("play_match", { rules: course, players, games, openings, seed }, add)
          .then((summary) => this.job.update({ result: { ...result, summary } })),
      )
      .then(() => {
        const spot = snapshot.find(this.job.outcome?.problem?.place ?? null);
        if (spot) editor.reveal(spot);
      });
  }

  #draw(state: State): void {
    const { snapshot, stage, problem, result } = state;
    const status = {
      running: `Playing ${result.title}…`,
      finished: `${result.title}. Choose a game to replay it.`,
      stopped: `${result.title}. Stopped before the end.`,
      failed: "The match could not be played.",
    };
    showText("match-status", status[stage]);
    showText("match-score", tally(result.games));
    byId("match-summary").replaceChildren(...this.#summary(state));
    showText("match-problem", problem?.text ?? "");
    // A match starts with no games and only gains them, so the rows that are there can stay.
    const list = byId("games");
    if (result.games.length === 0) list.replaceChildren();
    while (list.children.length < result.games.length) list.append(this.#row(state, list.children.length));
    const [spot, isStale] = [snapshot.find(problem?.place ?? null), this.job.changedFile !== undefined];
    this.#desk.editor.mark("match", spot && problem ? [errorMark(spot, problem, isStale)] : []);
  }

  #summary(state: State): (Node | string)[] {
    if (!state.result.summary) return [];
    const { conclusion, tally, losses } = state.result.summary;
    const lesson = button({ class: "link" }, () => this.#replay(state, losses[0]), "Replay the most instructive loss");
    return [`${conclusion.join(" ")} ${tally} `, losses.length > 0 ? lesson : ""];
  }

  #replay(state: State, index: number): void {
    const { layout, games } = state.result;
    openReplay({ layout, games, extras: (shown) => this.#remedies(games[shown], state) }, index);
  }

  #row(state: State, index: number): HTMLElement {
    const game = state.result.games[index];
    const why = game.fault?.message ?? game.story?.summary;
    const row = button(
      { class: resultOf(game) },
      () => this.#replay(state, index),
      html("span", { class: "result" }, sideIcon(game.side), resultOf(game)),
      html("span", {}, game.verdict, why && html("small", {}, why)),
    );
    return html("li", {}, row);
  }

  /** The ways from a loss of the user's own to its cause. */
  #remedies(game: MatchGame, { snapshot, main }: State): Node[] {
    if (resultOf(game) !== "lost") return [];
    const leaving = (label: string, action: () => void) => {
      const leave = () => {
        element.closest("dialog")?.close();
        action();
      };
      const element = button({}, leave, label);
      return element;
    };
    const place = game.problem?.place ?? null;
    const [spot, calls] = [snapshot.find(place), game.fault?.calls ?? game.story?.calls.join(" ")];
    const toLine = spot && leaving(`Go to line ${place?.line}`, () => this.#desk.editor.goTo(spot));
    const offer = () => {
      const file = snapshot.file(main);
      // They load the file, which may have been renamed since.
      this.#desk.offerCalls(
        file,
        `${calls}`.replace(JSON.stringify(main), () => JSON.stringify(file?.name)),
      );
    };
    const toPrompt = calls && leaving("Put the calls at the prompt", offer);
    return [html("div", { class: "row" }, toLine, toPrompt)];
  }
}
