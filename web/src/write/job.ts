// Work that runs a user's program in a worker of its own, and says how it stands.

import { byId } from "../elements.ts";
import { messageOf, Runner, Stopped } from "../runner.ts";

export class Job {
  #runner = new Runner();
  #status: HTMLElement;
  #onActivity: () => void;

  constructor(statusId: string, onActivity: () => void) {
    this.#status = byId(statusId);
    this.#onActivity = onActivity;
  }

  get isBusy(): boolean {
    return this.#runner.isBusy;
  }

  stop(): void {
    if (!this.isBusy) return;
    this.#runner.stop();
    this.#status.textContent = "Stopped before the end.";
  }

  /** Takes the place of any earlier run. `work` gives the status to end with. */
  async run(status: string, work: (runner: Runner) => Promise<string>): Promise<void> {
    this.#runner.stop();
    this.#status.textContent = status;
    const working = work(this.#runner);
    this.#onActivity();
    try {
      this.#status.textContent = await working;
      // A worker never gives back the memory that it has used.
      this.#runner.stop();
    } catch (error) {
      if (!(error instanceof Stopped)) this.#status.textContent = messageOf(error);
    }
    this.#onActivity();
  }
}
