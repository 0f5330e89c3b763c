// The prompt's interpreter. Stopping a busy worker loses its definitions, so they are made again from a log.

import type { CallRow, PromptAction, PromptState, Run } from "../protocol.ts";
import { Runner } from "../runner.ts";

/** Work that took this long is left out when the user will not wait for it again. */
const SLOW_MS = 1000;

/** An action that was answered, with the lines of input that it went on to read. */
interface Work {
  actions: PromptAction[];
  milliseconds: number;
}

const isSlow = ({ actions, milliseconds }: Work) => actions[0].action === "step" && milliseconds > SLOW_MS;

export class Session {
  #runner = new Runner();
  /** The seed is in the first action, so repeating them gives the same state. */
  #log: Work[] = [];
  #onOutput: (output: Run[]) => void;

  constructor(onOutput: (output: Run[]) => void) {
    this.#onOutput = onOutput;
  }

  get isOpen(): boolean {
    return this.#log.length > 0;
  }

  /** How long `restore` will spend on slow work. */
  get slowSeconds(): number {
    return Math.round(this.#log.filter(isSlow).reduce((sum, { milliseconds }) => sum + milliseconds, 0) / 1000);
  }

  close(): void {
    this.#runner.stop();
    this.#log = [];
  }

  async ask(action: PromptAction): Promise<PromptState> {
    const start = performance.now();
    const state = await this.#runner.ask("prompt", { action }, this.#onOutput);
    if (action.action !== "input") this.#log.push({ actions: [], milliseconds: 0 });
    const work = this.#log[this.#log.length - 1];
    work.actions.push(action);
    work.milliseconds += performance.now() - start;
    return state;
  }

  callsUnder(number: number, skipped: number): Promise<CallRow[]> {
    return this.#runner.ask("calls_under", { number, skipped });
  }

  /** Makes `restore` pass over the slow forms from now on. */
  leaveOutSlowWork(): void {
    for (const work of this.#log.filter(isSlow)) work.actions = [{ action: "skip" }];
  }

  /** Goes back to before the form that is running. Gives that state, and the forms that were left out of it. */
  async restore(): Promise<[PromptState, string[]]> {
    this.#runner.stop();
    const leftOut: string[] = [];
    const note = (output: Run[]) => leftOut.push(output.map(({ text }) => text).join(""));
    for (const action of this.#log.flatMap(({ actions }) => actions)) {
      await this.#runner.ask("prompt", { action }, action.action === "skip" ? note : undefined);
    }
    return [await this.ask({ action: "cancel" }), leftOut];
  }
}
