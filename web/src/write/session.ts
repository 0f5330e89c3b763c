// The prompt's interpreter. Stopping a busy worker loses its definitions, so they are made again from a log.

import type { PromptAction, PromptState, Run } from "../protocol.ts";
import { Runner } from "../runner.ts";

/** No more than this much of a session's work is repeated after Stop. */
const REPEATABLE_MS = 5000;

export class Session {
  #runner = new Runner();
  /** The requests that were answered. The seed is in the first, so repeating them gives the same state. */
  #log: { given: PromptAction; milliseconds: number }[] = [];
  #onOutput: (output: Run[]) => void;

  constructor(onOutput: (output: Run[]) => void) {
    this.#onOutput = onOutput;
  }

  get isOpen(): boolean {
    return this.#log.length > 0;
  }

  async ask(given: PromptAction): Promise<PromptState> {
    if (given.action === "open") {
      this.#runner.stop();
      this.#log = [];
    }
    const start = performance.now();
    const state = await this.#runner.ask("prompt", { action: given }, this.#onOutput);
    this.#log.push({ given, milliseconds: performance.now() - start });
    return state;
  }

  /** Goes back to before the form that is running. Says whether all that came before it is restored. */
  rewind(): boolean {
    this.#runner.stop();
    let total = 0;
    const kept = this.#log.filter(({ milliseconds }, index) => {
      total += milliseconds;
      return index === 0 || total <= REPEATABLE_MS;
    });
    const isWhole = kept.length === this.#log.length;
    this.#log = kept.length > 0 ? [...kept, { given: { action: "cancel" }, milliseconds: 0 }] : [];
    // The worker answers in order, so later requests need not wait here, and they will meet any failure themselves.
    for (const { given } of this.#log) this.#runner.ask("prompt", { action: given }).catch(() => {});
    return isWhole;
  }
}
