// Match: the user's program against another player, with a replay of each game.

import { sideIcon } from "#shared/board.js";
import { button, html } from "#shared/dom.js";
import type { Series } from "#shared/replay.js";
import { openReplay } from "../dialogs.ts";
import { byId, onSubmit, setChoices } from "../elements.ts";
import { course } from "../embedded.ts";
import { builtinChoices, entrantFor, fileChoices } from "../opponents.ts";
import type { Game, MatchGame } from "../protocol.ts";
import { messageOf, Refusal, Runner, Stopped } from "../runner.ts";
import type { Snapshot } from "./editor.ts";
import type { Desk } from "./view.ts";

const resultOf = ({ side, winner }: MatchGame) => (winner === null ? "drawn" : winner === side ? "won" : "lost");

function tally(games: MatchGame[]): string {
  const count = (result: string) => `${games.filter((game) => resultOf(game) === result).length} ${result}`;
  return ["won", "drawn", "lost"].map(count).join(", ");
}

export class Match {
  #runner = new Runner();
  #desk: Desk;
  #opponent = byId("match-opponent", HTMLSelectElement);
  #status = byId("match-status");

  constructor(desk: Desk) {
    this.#desk = desk;
    onSubmit("match-form", async () => this.#start(await desk.game));
    desk.game.then(({ builtins }) =>
      desk.workspace.watchNames(() =>
        setChoices(this.#opponent, { "Built in": builtinChoices(builtins), Files: fileChoices(desk.workspace) }),
      ),
    );
  }

  get isBusy(): boolean {
    return this.#runner.isBusy;
  }

  stop(): void {
    if (!this.isBusy) return;
    this.#runner.stop();
    this.#status.textContent = "Stopped before the end.";
  }

  async #start(layout: Game): Promise<void> {
    const { workspace, editor, onActivity } = this.#desk;
    const main = workspace.current?.name;
    if (main === undefined) return;
    const [snapshot, games] = [editor.snapshot(), [] as MatchGame[]];
    const series = { layout, games, extras: (index: number) => this.#remedies(games[index], main, snapshot) };
    const [count, seed] = ["match-games", "match-seed"].map((id) => byId(id, HTMLInputElement).valueAsNumber);
    const opponent = entrantFor(this.#opponent.value, workspace);
    const pairing = `${main} against ${this.#opponent.selectedOptions[0].text}`;
    this.#runner.stop();
    for (const id of ["games", "match-score", "match-problem"]) byId(id).replaceChildren();
    this.#status.textContent = `Playing ${pairing}…`;
    const playing = this.#runner.ask(
      "match",
      { game: course.game, entrants: [{ program: { files: snapshot.texts, main } }, opponent], games: count, seed },
      (game) => {
        games.push(game);
        byId("games").append(this.#row(series, game, games.length - 1));
        byId("match-score").textContent = tally(games);
      },
    );
    onActivity();
    try {
      await playing;
      this.#status.textContent = `${pairing}. Choose a game to replay it.`;
      this.#runner.stop();
    } catch (error) {
      if (!(error instanceof Stopped)) {
        this.#status.textContent = "The match could not be played.";
        byId("match-problem").textContent = messageOf(error);
      }
      if (error instanceof Refusal && error.problem.place) {
        snapshot.mark([{ place: error.problem.place, severity: "error", message: error.message.split("\n")[0] }]);
        snapshot.reveal(error.problem.place);
      }
    }
    onActivity();
  }

  #row(series: Series, game: MatchGame, index: number): HTMLElement {
    const why = game.fault?.split("\n")[0] ?? game.mistake?.text;
    const row = button(
      { class: resultOf(game) },
      () => openReplay(series, index),
      html("span", { class: "result" }, sideIcon(game.side), resultOf(game)),
      html("span", {}, game.verdict, why && html("small", {}, why)),
    );
    return html("li", {}, row);
  }

  /** The ways from a forfeit of the user's own to its cause. */
  #remedies({ forfeit }: MatchGame, file: string, snapshot: Snapshot): Node[] {
    if (!forfeit) return [];
    const { place } = forfeit.problem;
    const leaving = (label: string, action: () => void) => {
      const leave = () => {
        element.closest("dialog")?.close();
        action();
      };
      const element = button({}, leave, label);
      return element;
    };
    const toLine = place && leaving(`Go to line ${place.line}`, () => snapshot.reveal(place));
    const toPrompt = leaving("Put the calls at the prompt", () => this.#desk.offerCalls(file, forfeit.calls));
    return [html("div", { class: "row" }, toLine, toPrompt)];
  }
}
