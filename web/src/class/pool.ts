// Several workers that share a list of work.

import { Runner, Stopped } from "../runner.ts";

/** Time limits go by the wall clock, so one core is left for the rest. Each worker may also take 512 MB. */
const SIZE = Math.max(2, Math.min(navigator.hardwareConcurrency - 1, 6));

export class WorkerPool {
  readonly runners = Array.from({ length: SIZE }, () => new Runner());
  isStopped = false;

  /** Gives each item to the next free worker. The first failure stops them all. */
  async share<Item>(items: Item[], work: (item: Item, runner: Runner) => Promise<void>): Promise<void> {
    const queue = items.values();
    const drain = async (runner: Runner) => {
      for (const item of queue) {
        if (this.isStopped) throw new Stopped();
        await work(item, runner);
      }
    };
    try {
      await Promise.all(this.runners.map(drain));
    } catch (error) {
      this.stop();
      throw error;
    }
  }

  /** Ends the workers for good. */
  stop(): void {
    this.isStopped = true;
    for (const runner of this.runners) runner.stop();
  }
}
