// Match: the user's program against another player, with a replay of each game.

import { sideIcon } from "#shared/board.js";
import { button, html } from "#shared/dom.js";
import type { Series } from "#shared/replay.js";
import { openReplay } from "../dialogs.ts";
import { byId, onSubmit, setChoices } from "../elements.ts";
import { course } from "../embedded.ts";
import { builtinChoices, fileChoices, opponentFor } from "../opponents.ts";
import type { GameFacts, MatchGame, Opponent } from "../protocol.ts";
import { Refusal } from "../runner.ts";
import type { Snapshot } from "./editor.ts";
import { Job } from "./job.ts";
import type { Desk } from "./view.ts";

const resultOf = ({ side, winner }: MatchGame) => (winner === null ? "drawn" : winner === side ? "won" : "lost");

function tally(games: MatchGame[]): string {
  const count = (result: string) => `${games.filter((game) => resultOf(game) === result).length} ${result}`;
  return ["won", "drawn", "lost"].map(count).join(", ");
}

export class Match {
  readonly job: Job;
  #desk: Desk;
  #opponent = byId("match-opponent", HTMLSelectElement);

  constructor(desk: Desk) {
    this.#desk = desk;
    this.job = new Job("match-status", desk.onActivity);
    onSubmit("match-form", async () => this.#start(await desk.game));
    desk.game.then(({ builtins }) =>
      desk.workspace.watchNames(() =>
        setChoices(this.#opponent, { "Built in": builtinChoices(builtins), Files: fileChoices(desk.workspace) }),
      ),
    );
  }

  async #start(layout: GameFacts): Promise<void> {
    const { workspace, editor } = this.#desk;
    const main = workspace.current?.name;
    if (main === undefined) return;
    const [snapshot, games] = [editor.snapshot(), [] as MatchGame[]];
    const series = { layout, games, extras: (index: number) => this.#remedies(games[index], main, snapshot) };
    const [count, seed] = ["match-games", "match-seed"].map((id) => byId(id, HTMLInputElement).valueAsNumber);
    const players: [Opponent, Opponent] = [
      { program: { files: snapshot.texts, main } },
      opponentFor(this.#opponent.value, workspace),
    ];
    const pairing = `${main} against ${this.#opponent.selectedOptions[0].text}`;
    const add = (game: MatchGame) => {
      games.push(game);
      byId("games").append(this.#row(series, game, games.length - 1));
      byId("match-score").textContent = tally(games);
    };
    for (const id of ["games", "match-score", "match-problem"]) byId(id).replaceChildren();
    await this.job.run(`Playing ${pairing}…`, async (runner) => {
      try {
        await runner.ask("play_match", { rules: course, players, games: count, openings: 0, seed }, add);
        return `${pairing}. Choose a game to replay it.`;
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        byId("match-problem").textContent = error.message;
        snapshot.blame(error.problem);
        return "The match could not be played.";
      }
    });
  }

  #row(series: Series, game: MatchGame, index: number): HTMLElement {
    const why = game.fault?.message ?? game.story?.summary;
    const row = button(
      { class: resultOf(game) },
      () => openReplay(series, index),
      html("span", { class: "result" }, sideIcon(game.side), resultOf(game)),
      html("span", {}, game.verdict, why && html("small", {}, why)),
    );
    return html("li", {}, row);
  }

  /** The ways from a forfeit of the user's own to its cause. */
  #remedies({ problem, fault }: MatchGame, file: string, snapshot: Snapshot): Node[] {
    if (!problem || !fault) return [];
    const { place } = problem;
    const leaving = (label: string, action: () => void) => {
      const leave = () => {
        element.closest("dialog")?.close();
        action();
      };
      const element = button({}, leave, label);
      return element;
    };
    const toLine = place && leaving(`Go to line ${place.line}`, () => snapshot.reveal(place));
    const toPrompt = leaving("Put the calls at the prompt", () => this.#desk.offerCalls(file, fault.calls));
    return [html("div", { class: "row" }, toLine, toPrompt)];
  }
}
