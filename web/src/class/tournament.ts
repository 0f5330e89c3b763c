// One tournament. A worker keeps its score and writes its report, while a pool plays the games.

import type { Enrolled, Files, Leaderboard, Pairing, PlayedGame, Terms } from "../protocol.ts";
import { messageOf, Refusal, Runner, Stopped } from "../runner.ts";
import { WorkerPool } from "./pool.ts";

const MILLISECONDS_PER_REFRESH = 250;

interface Order {
  terms: Terms;
  entries: Enrolled[];
  files: Files;
}

export class Tournament {
  #scorer = new Runner();
  #pool?: WorkerPool;
  #order: Order;
  /** The names of those who play. */
  #field: string[] = [];
  #unscored: PlayedGame[] = [];
  #onStandings: (standings: Leaderboard) => void;

  constructor(order: Order, onStandings: (standings: Leaderboard) => void) {
    this.#order = order;
    this.#onStandings = onStandings;
  }

  /** Takes up the games of the class's journal. */
  async open(): Promise<void> {
    this.#field = await this.#openIn(this.#scorer, true);
    await this.#score();
  }

  /** Plays the games that are still missing. If it is paused or fails, those that have ended are kept. */
  async play(): Promise<void> {
    const pool = new WorkerPool();
    this.#pool = pool;
    const refresher = setInterval(() => {
      if (this.#unscored.length > 0 && !this.#scorer.isBusy) this.#score().catch(() => pool.stop());
    }, MILLISECONDS_PER_REFRESH);
    try {
      await Promise.all(pool.runners.map((runner) => this.#seat(runner)));
      for (;;) {
        await this.#score();
        const pairings = await this.#scorer.ask("pairings", {});
        if (pairings.length === 0) return;
        await pool.share(pairings, (pairing, runner) => this.#playGame(pairing, runner, pool));
      }
    } finally {
      clearInterval(refresher);
      pool.stop();
      await this.#score();
    }
  }

  pause(): void {
    this.#pool?.stop();
  }

  discard(): void {
    this.#scorer.stop();
  }

  /** Puts the journal and the results into a class's folder. If it could not be opened, the results are taken out. */
  file(files: Files): Promise<unknown> {
    return this.#scorer.ask("file_contest", { files });
  }

  #openIn(runner: Runner, keeps_score: boolean): Promise<string[]> {
    return runner.ask("open_contest", { ...this.#order, files: new Map(this.#order.files), keeps_score });
  }

  /** Games name their players by number, so every worker must have admitted the same ones. */
  async #seat(runner: Runner): Promise<void> {
    const [field, wanted] = [await this.#openIn(runner, false), this.#field];
    const odd = [...field, ...wanted].find((name) => field.includes(name) !== wanted.includes(name));
    if (odd) throw new Error(`${odd} loads only some of the time. Leave it out, or allow more seconds.`);
  }

  /** A crash ends the worker. The game is played again to count its calls, and once more to forfeit at the last one. */
  async #playGame(pairing: Pairing, runner: Runner, pool: WorkerPool): Promise<void> {
    let [calls, crash] = [0, null as [number, string] | null];
    for (let attempt = 0; ; attempt++) {
      try {
        const order = { pairing, counts_calls: attempt > 0, crash };
        this.#unscored.push(await runner.ask("play_game", order, (count) => (calls = count)));
        return;
      } catch (error) {
        if (error instanceof Stopped || pool.isStopped) throw new Stopped();
        if (error instanceof Refusal || attempt === 3) throw error;
        if (attempt > 0) crash = [calls, messageOf(error)];
        await this.#seat(runner);
      }
    }
  }

  async #score(): Promise<void> {
    this.#onStandings(await this.#scorer.ask("add_games", { games: this.#unscored.splice(0) }));
  }
}
