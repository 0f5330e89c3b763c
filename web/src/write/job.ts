// Work on the user's program in a worker of its own. Its result knows which text it came from.

import { byId, showText } from "../elements.ts";
import type { Problem } from "../protocol.ts";
import { messageOf, Refusal, Runner, Stopped } from "../runner.ts";
import { type Snapshot, withHelpers } from "./snapshot.ts";
import type { Desk } from "./view.ts";

export interface Outcome<Result> {
  snapshot: Snapshot;
  /** The program's file, by the name that it has in the snapshot. */
  main: string;
  /** Any file that it was played against. */
  rival?: string;
  stage: "running" | "finished" | "stopped" | "failed";
  result: Result;
  problem?: Problem;
}

export class Job<Result> {
  outcome?: Readonly<Outcome<Result>>;
  #runner = new Runner();
  #desk: Desk;
  #panel: string;
  #drawResult: () => void;

  constructor(desk: Desk, panel: "check" | "match", drawResult: () => void) {
    [this.#desk, this.#panel, this.#drawResult] = [desk, panel, drawResult];
    desk.workspace.watch(() => this.outcome && this.#draw(this.outcome));
  }

  get isBusy(): boolean {
    return this.outcome?.stage === "running";
  }

  /** The first of its files that is no longer as it was. */
  get changedFile(): string | undefined {
    if (!this.outcome) return undefined;
    const { snapshot, main, rival = main } = this.outcome;
    return snapshot.changedPart(main) ?? snapshot.changedPart(rival);
  }

  stop(): void {
    if (!this.isBusy) return;
    this.#runner.stop();
    this.update({ stage: "stopped" });
  }

  /** Takes the place of any earlier run. */
  async run(start: Omit<Outcome<Result>, "stage">, work: (runner: Runner) => Promise<unknown>): Promise<void> {
    this.#runner.stop();
    this.outcome = { ...start, stage: "running" };
    this.#draw(this.outcome);
    try {
      await work(this.#runner);
      this.update({ stage: "finished" });
    } catch (error) {
      if (error instanceof Stopped) return;
      const problem = error instanceof Refusal ? error.problem : { text: messageOf(error), place: null };
      this.update({ stage: "failed", problem });
    }
    // A worker never gives back the memory that it has used.
    this.#runner.stop();
  }

  update(change: Partial<Outcome<Result>>): void {
    if (!this.outcome) return;
    this.outcome = { ...this.outcome, ...change };
    this.#draw(this.outcome);
  }

  #draw({ snapshot, main }: Outcome<Result>): void {
    const isShown = withHelpers([main], snapshot.texts).some(
      (name) => snapshot.file(name) === this.#desk.workspace.current,
    );
    let caveat = isShown ? "" : `This is about ${snapshot.file(main)?.name}, not the file in the editor.`;
    if (this.changedFile) {
      const file = snapshot.file(this.changedFile);
      const news = file?.removed ? "been removed or replaced" : "changed";
      caveat = `Out of date: ${file?.name ?? this.changedFile} has ${news} since this ${this.#panel}.`;
    }
    showText(`${this.#panel}-caveat`, caveat);
    byId(`${this.#panel}-panel`).classList.toggle("stale", caveat !== "");
    this.#drawResult();
    this.#desk.onActivity();
  }
}
