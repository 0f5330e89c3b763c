// Checks every student's program, and saves the grades and the feedback.

import { filePicker } from "../drops.ts";
import { byId, counted, download, onClick, onSubmit, showList } from "../elements.ts";
import type { GradeCard, GradeFiles, Rules } from "../protocol.ts";
import { messageOf, quick, type Runner, Stopped } from "../runner.ts";
import { WorkerPool } from "./pool.ts";
import type { StudentRow } from "./roster.ts";
import type { Enrolment } from "./view.ts";

/** More than the library takes, so that it is the one to refuse a larger file. */
const GRADEBOOK_BYTES_READ = 40e6;

async function grade(row: StudentRow, rules: Rules, runner: Runner): Promise<void> {
  const order = { rules, row: row.student, crash: null };
  const graded = await runner.ask("grade", order).catch((error) => {
    if (error instanceof Stopped) throw error;
    return runner.ask("grade", { ...order, crash: messageOf(error) });
  });
  row.showGrade(graded);
}

export class Grading {
  #status = byId("grading-status");
  #start = onClick("grade", () => this.#run());
  #stop = onClick("stop-grading", () => this.#pool?.stop());
  #savers = [
    onClick("save-grades", async () => download("grades.csv", (await this.#files()).sheet)),
    onClick("save-feedback", async () => download("feedback.zip", (await this.#files()).archive)),
  ];
  #enrolment?: Enrolment;
  #pool?: WorkerPool;

  constructor() {
    onSubmit(
      "gradebook-form",
      filePicker("gradebook-picker", ([chosen]) => this.#fillGradebook(...chosen)),
    );
  }

  /** Takes the place of the class before. */
  enrol(enrolment: Enrolment): void {
    this.#pool?.stop();
    [this.#enrolment, this.#pool] = [enrolment, undefined];
    showList("grading-remarks", []);
    this.#draw();
  }

  get hasResults(): boolean {
    return this.#results.length > 0;
  }

  get #rows(): StudentRow[] {
    return this.#enrolment?.rows ?? [];
  }

  get #results(): GradeCard[] {
    return this.#rows.flatMap(({ graded }) => graded ?? []);
  }

  #files(): Promise<GradeFiles> {
    return quick.ask("grade_files", { cards: this.#results });
  }

  async #fillGradebook(name: string, file: Blob): Promise<void> {
    showList("grading-remarks", []);
    try {
      const column = byId("gradebook-column", HTMLInputElement).value;
      const bytes = new Uint8Array(await file.slice(0, GRADEBOOK_BYTES_READ).arrayBuffer());
      const filled = await quick.ask("fill_gradebook", { cards: this.#results, name, column, bytes });
      download(filled.name, filled.bytes);
      this.#status.textContent = `Saved ${filled.name}, with ${counted(filled.grades, "grade")}.`;
      showList("grading-remarks", filled.remarks);
    } catch (error) {
      this.#status.textContent = `Cannot use ${name}: ${messageOf(error)}`;
    }
  }

  /** Goes on from where it was stopped. */
  async #run(): Promise<void> {
    if (!this.#enrolment) return;
    const [{ rows, rules }, pool] = [this.#enrolment, new WorkerPool()];
    this.#pool = pool;
    this.#draw();
    let failure = "";
    try {
      const waiting = rows.filter(({ graded }) => !graded);
      await pool.share(waiting, (row, runner) => grade(row, rules, runner).then(() => this.#draw()));
      showList("grading-remarks", (await this.#files()).copies);
    } catch (error) {
      if (!(error instanceof Stopped)) failure = ` ${messageOf(error)}`;
    }
    pool.stop();
    if (this.#pool !== pool) return;
    this.#pool = undefined;
    this.#draw();
    this.#status.append(failure);
  }

  #draw(): void {
    const [done, all] = [this.#rows.filter(({ graded }) => graded).length, this.#rows.length];
    const isBusy = this.#pool !== undefined;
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
