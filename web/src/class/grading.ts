// Checks every student's program, and saves the grades, the feedback and the gradebook.

import { filePicker } from "../drops.ts";
import { byId, counted, onClick, showList } from "../elements.ts";
import type { Graded, NamedProgram, Rules } from "../protocol.ts";
import { messageOf, type Runner, Stopped } from "../runner.ts";
import { WorkerPool } from "./pool.ts";
import type { Desk } from "./view.ts";

function grade(program: NamedProgram, rules: Rules, runner: Runner): Promise<Graded> {
  return runner.ask("grade", { rules, program, crash: null }).catch((error) => {
    if (error instanceof Stopped) throw error;
    return runner.ask("grade", { rules, program, crash: messageOf(error) });
  });
}

export class Grading {
  #column = byId("gradebook-column", HTMLSelectElement);
  #desk: Desk;
  #pool?: WorkerPool;
  #running?: Promise<void>;

  constructor(desk: Desk) {
    this.#desk = desk;
    onClick("grade", () => {
      this.#running = desk.reporting(() => this.#run());
    });
    onClick("stop-grading", () => this.stop());
    onClick("save-grades", () => desk.save("grades.csv"));
    onClick("save-feedback", () => desk.save("feedback.zip"));
    onClick("save-gradebook", () => desk.save(desk.room.view?.gradebook?.filled_name ?? ""));
    onClick("open-gradebook", filePicker("gradebook-picker", desk.take));
    this.#column.addEventListener("change", () => {
      desk.reporting(() => desk.room.act({ choose_column: this.#column.value || null }));
    });
  }

  /** The grades that have ended are kept. */
  async stop(): Promise<void> {
    this.#pool?.stop();
    await this.#running;
  }

  /** Grades those who wait for it, or else everyone again. */
  async #run(): Promise<void> {
    const { room } = this.#desk;
    const [view, { programs }] = await room.inTurn(() => [room.view, room.submissions] as const);
    if (!view || this.#pool) return;
    const waiting = [...programs.keys()].filter((index) => view.students[index].is_waiting);
    const [pool, unrecorded] = [new WorkerPool(), [] as [number, Graded][]];
    const record = () => room.act(() => ({ record: unrecorded.splice(0) }));
    let recorded = Promise.resolve();
    this.#pool = pool;
    this.draw();
    try {
      await pool.share(waiting.length > 0 ? waiting : [...programs.keys()], async (index, runner) => {
        // Results that end while one is being recorded go in together.
        if (unrecorded.push([index, await grade(programs[index], view.rules, runner)]) === 1) recorded = record();
      });
    } finally {
      pool.stop();
      await recorded.finally(() => {
        this.#pool = undefined;
        this.draw();
      });
    }
  }

  draw(): void {
    const { view, files, submissions } = this.#desk.room;
    if (!view) return;
    const [all, isBusy] = [submissions.programs.length, this.#pool !== undefined];
    const waiting = view.students.filter(({ is_waiting }) => is_waiting).length;
    const enable = (id: string, isOn: boolean) => byId(id, HTMLButtonElement).toggleAttribute("disabled", !isOn);
    enable("grade", !isBusy && all > 0);
    enable("stop-grading", isBusy);
    enable("save-grades", !isBusy && files.has("grades.csv"));
    enable("save-feedback", !isBusy && files.has("feedback.zip"));
    enable("save-gradebook", !isBusy && files.has("grades.csv") && files.has(view.gradebook?.filled_name ?? ""));
    const progress = `Graded ${all - waiting} of ${counted(all, "student")}`;
    const advice = waiting > 0 ? "Grade does the rest." : "Choose a score to read its feedback.";
    byId("grading-status").textContent = isBusy
      ? `${progress} so far…`
      : waiting === all
        ? ""
        : `${progress}. ${advice}`;

    const { name, columns, column, remarks } = view.gradebook ?? { name: "", columns: [], column: null, remarks: [] };
    byId("gradebook-choice").hidden = !view.gradebook;
    byId("gradebook-name").textContent = name;
    // The command takes the start of a heading too.
    const choices = [...new Set([column ?? "", ...columns])].map(
      (heading) => new Option(heading || "Choose one", heading),
    );
    this.#column.replaceChildren(...choices);
    showList("gradebook-remarks", remarks);
    showList("class-concerns", [...new Set([...submissions.remarks, ...view.overview.concerns])]);
    showList("class-faults", view.overview.faults);
    showList("class-skipped", submissions.skipped);
  }
}
