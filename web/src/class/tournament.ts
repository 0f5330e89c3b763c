// One tournament. A worker keeps its score and writes its report, while a crew plays the games.

import type { EventFile, EventPlan, Fixture, GameRecord, Standings } from "../protocol.ts";
import { messageOf, Runner, Stopped } from "../runner.ts";
import { Crew } from "./crew.ts";

const MILLISECONDS_A_REFRESH = 250;

export class Tournament {
  #scorer = new Runner();
  #crew?: Crew;
  #plan: EventPlan;
  /** The names of those who play. */
  #field: Promise<string[]>;
  #unscored: GameRecord[] = [];
  #onStandings: (standings: Standings) => void;

  constructor(plan: EventPlan, onStandings: (standings: Standings) => void) {
    this.#plan = plan;
    this.#onStandings = onStandings;
    this.#field = this.#scorer.ask("openEvent", { ...plan, withShowcases: true });
  }

  /** Plays the games that are still missing. If it is paused or fails, those that have ended are kept. */
  async play(): Promise<void> {
    const crew = new Crew();
    this.#crew = crew;
    const refresher = setInterval(() => {
      if (this.#unscored.length > 0 && !this.#scorer.isBusy) this.#score().catch(() => crew.stop());
    }, MILLISECONDS_A_REFRESH);
    try {
      await Promise.all([this.#field, ...crew.runners.map((runner) => this.#seat(runner))]);
      for (;;) {
        await this.#score();
        const fixtures = await this.#scorer.ask("fixtures", {});
        if (fixtures.length === 0) return;
        await crew.share(fixtures, (fixture, runner) => this.#playGame(fixture, runner));
      }
    } finally {
      clearInterval(refresher);
      crew.stop();
      if (this.#unscored.length > 0) await this.#score();
    }
  }

  pause(): void {
    this.#crew?.stop();
  }

  discard(): void {
    this.#unscored = [];
    this.pause();
    this.#scorer.stop();
  }

  async file(name: EventFile): Promise<string> {
    return (await this.#scorer.ask("eventFiles", {}))[name];
  }

  /** Games name their players by number, so every worker must have admitted the same ones. */
  async #seat(runner: Runner): Promise<void> {
    const field = await runner.ask("openEvent", { ...this.#plan, withShowcases: false });
    const wanted = await this.#field;
    const odd = [...field, ...wanted].find((name) => field.includes(name) !== wanted.includes(name));
    if (odd) throw new Error(`${odd} loads only some of the time. Leave it out, or allow more seconds.`);
  }

  async #playGame(fixture: Fixture, runner: Runner): Promise<void> {
    try {
      const record = await runner.ask("playFixture", fixture);
      this.#unscored.push(record);
    } catch (error) {
      if (error instanceof Stopped) throw error;
      const pair = fixture.names.join(" against ");
      throw new Error(`${pair} could not be played. ${messageOf(error)} Leave out the one at fault, and play again.`);
    }
  }

  async #score(): Promise<void> {
    this.#onStandings(await this.#scorer.ask("addRecords", { records: this.#unscored.splice(0) }));
  }
}
