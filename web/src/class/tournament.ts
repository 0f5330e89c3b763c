// One tournament. A worker keeps its score and writes its report, while a pool plays the games.

import type { Given, Leaderboard, Pairing, PlayedGame } from "../protocol.ts";
import { messageOf, Runner, Stopped } from "../runner.ts";
import { WorkerPool } from "./pool.ts";

const MILLISECONDS_PER_REFRESH = 250;

type EventPlan = Omit<Given<"open_event">, "with_showcases">;

export class Tournament {
  #scorer = new Runner();
  #pool?: WorkerPool;
  #plan: EventPlan;
  /** The names of those who play. */
  #field: Promise<string[]>;
  #unscored: PlayedGame[] = [];
  #onStandings: (standings: Leaderboard) => void;

  constructor(plan: EventPlan, onStandings: (standings: Leaderboard) => void) {
    this.#plan = plan;
    this.#onStandings = onStandings;
    this.#field = this.#scorer.ask("open_event", { ...plan, with_showcases: true });
  }

  /** Plays the games that are still missing. If it is paused or fails, those that have ended are kept. */
  async play(): Promise<void> {
    const pool = new WorkerPool();
    this.#pool = pool;
    const refresher = setInterval(() => {
      if (this.#unscored.length > 0 && !this.#scorer.isBusy) this.#score().catch(() => pool.stop());
    }, MILLISECONDS_PER_REFRESH);
    try {
      await Promise.all([this.#field, ...pool.runners.map((runner) => this.#seat(runner))]);
      for (;;) {
        await this.#score();
        const pairings = await this.#scorer.ask("pairings", {});
        if (pairings.length === 0) return;
        await pool.share(pairings, (pairing, runner) => this.#playGame(pairing, runner));
      }
    } finally {
      clearInterval(refresher);
      pool.stop();
      if (this.#unscored.length > 0) await this.#score();
    }
  }

  pause(): void {
    this.#pool?.stop();
  }

  discard(): void {
    this.#unscored = [];
    this.pause();
    this.#scorer.stop();
  }

  async file(name: string): Promise<string> {
    return (await this.#scorer.ask("event_files", {}))[name];
  }

  /** Games name their players by number, so every worker must have admitted the same ones. */
  async #seat(runner: Runner): Promise<void> {
    const field = await runner.ask("open_event", { ...this.#plan, with_showcases: false });
    const wanted = await this.#field;
    const odd = [...field, ...wanted].find((name) => field.includes(name) !== wanted.includes(name));
    if (odd) throw new Error(`${odd} loads only some of the time. Leave it out, or allow more seconds.`);
  }

  async #playGame(pairing: Pairing, runner: Runner): Promise<void> {
    try {
      const game = await runner.ask("play_game", { pairing });
      this.#unscored.push(game);
    } catch (error) {
      if (error instanceof Stopped) throw error;
      const pair = pairing.names.join(" against ");
      throw new Error(`${pair} could not be played. ${messageOf(error)} Leave out the one at fault, and play again.`);
    }
  }

  async #score(): Promise<void> {
    this.#onStandings(await this.#scorer.ask("add_games", { games: this.#unscored.splice(0) }));
  }
}
