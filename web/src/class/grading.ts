// Checks every student's program, and saves the grades and the feedback.

import { filePicker } from "../drops.ts";
import { byId, counted, download, onClick, onSubmit, showList } from "../elements.ts";
import type { Graded, Requests, Rules } from "../protocol.ts";
import { messageOf, quick, type Runner, Stopped } from "../runner.ts";
import { Crew } from "./crew.ts";
import type { RosterRow } from "./roster.ts";
import type { Enrolment } from "./view.ts";

/** More than the library takes, so that it is the one to refuse a larger file. */
const GRADEBOOK_BYTES_READ = 40e6;

async function grade(row: RosterRow, rules: Rules, runner: Runner): Promise<void> {
  const order = { ...rules, ...row.student };
  const graded = await runner.ask("grade", order).catch((error) => {
    if (error instanceof Stopped) throw error;
    return runner.ask("grade", { ...order, failure: messageOf(error) });
  });
  row.showGrade(graded);
}

export class Grading {
  #status = byId("grading-status");
  #start = onClick("grade", () => this.#run());
  #stop = onClick("stop-grading", () => this.#crew?.stop());
  #savers = [
    onClick("save-grades", async () => download("grades.csv", (await this.#files()).sheet)),
    onClick("save-feedback", async () => download("feedback.zip", (await this.#files()).archive)),
  ];
  #enrolment?: Enrolment;
  #crew?: Crew;

  constructor() {
    onSubmit(
      "gradebook-form",
      filePicker("gradebook-picker", ([chosen]) => this.#fillGradebook(...chosen)),
    );
  }

  /** Takes the place of the class before. */
  enrol(enrolment: Enrolment): void {
    this.#crew?.stop();
    [this.#enrolment, this.#crew] = [enrolment, undefined];
    showList("grading-remarks", []);
    this.#draw();
  }

  get hasResults(): boolean {
    return this.#results.length > 0;
  }

  get #rows(): RosterRow[] {
    return this.#enrolment?.rows ?? [];
  }

  get #results(): Graded["result"][] {
    return this.#rows.flatMap(({ graded }) => graded?.result ?? []);
  }

  #files(): Promise<Requests["gradeFiles"]["answer"]> {
    return quick.ask("gradeFiles", { results: this.#results });
  }

  async #fillGradebook(name: string, file: Blob): Promise<void> {
    showList("grading-remarks", []);
    try {
      const column = byId("gradebook-column", HTMLInputElement).value;
      const bytes = new Uint8Array(await file.slice(0, GRADEBOOK_BYTES_READ).arrayBuffer());
      const { filled, grades, remarks } = await quick.ask("gradebook", { results: this.#results, column, bytes });
      const copy = name.replace(/(\.[^.]*)?$/, "-filled$1");
      download(copy, filled);
      this.#status.textContent = `Saved ${copy}, with ${counted(grades, "grade")}.`;
      showList("grading-remarks", remarks);
    } catch (error) {
      this.#status.textContent = `Cannot use ${name}: ${messageOf(error)}`;
    }
  }

  /** Goes on from where it was stopped. */
  async #run(): Promise<void> {
    if (!this.#enrolment) return;
    const [{ rows, rules }, crew] = [this.#enrolment, new Crew()];
    this.#crew = crew;
    this.#draw();
    let failure = "";
    try {
      const waiting = rows.filter(({ graded }) => !graded);
      await crew.share(waiting, (row, runner) => grade(row, rules, runner).then(() => this.#draw()));
      showList("grading-remarks", (await this.#files()).copies);
    } catch (error) {
      if (!(error instanceof Stopped)) failure = ` ${messageOf(error)}`;
    }
    crew.stop();
    if (this.#crew !== crew) return;
    this.#crew = undefined;
    this.#draw();
    this.#status.append(failure);
  }

  #draw(): void {
    const [done, all] = [this.#rows.filter(({ graded }) => graded).length, this.#rows.length];
    const isBusy = this.#crew !== undefined;
    this.#start.disabled = isBusy || done === all;
    this.#stop.disabled = !isBusy;
    for (const saver of this.#savers) saver.disabled = done < all;
    byId("gradebook-form").hidden = done < all;
    if (done === all)
      this.#status.textContent = `Graded ${counted(all, "student")}. Choose a grade to read its feedback.`;
    else if (isBusy) this.#status.textContent = `Grading: ${done} of ${all} done…`;
    else this.#status.textContent = done > 0 ? `Stopped after ${done} of ${all}. Grade goes on from there.` : "";
  }
}
