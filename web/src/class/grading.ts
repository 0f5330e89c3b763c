// Checks every student's program, and saves the grades, the feedback and the gradebook.

import { filePicker } from "../drops.ts";
import { byId, counted, onClick, showList } from "../elements.ts";
import type { Action, Given, Graded, NamedProgram, Rules } from "../protocol.ts";
import { messageOf, type Runner, Stopped } from "../runner.ts";
import { WorkerPool } from "./pool.ts";
import type { Desk } from "./view.ts";

function grade(program: NamedProgram, rules: Rules, runner: Runner): Promise<Graded> {
  return runner.ask("grade", { rules, program, crash: null }).catch((error) => {
    if (error instanceof Stopped) throw error;
    return runner.ask("grade", { rules, program, crash: messageOf(error) });
  });
}

/** A search that crashes its worker gives nothing, and the grade stands. */
async function findCauses(given: Given<"find_causes">, runner: Runner): Promise<Graded[]> {
  try {
    return [await runner.ask("find_causes", given)];
  } catch (error) {
    if (error instanceof Stopped) throw error;
    return [];
  }
}

interface Work {
  pool: WorkerPool;
  pass: "grades" | "causes";
}

export class Grading {
  #column = byId("gradebook-column", HTMLSelectElement);
  #desk: Desk;
  #work?: Work;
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
    this.#work?.pool.stop();
    await this.#running;
  }

  /** Grades those who wait for it, or everyone again if nothing is left to do. Then it looks for the findings' causes. */
  async #run(): Promise<void> {
    const { room } = this.#desk;
    const [view, { programs }] = await room.inTurn(() => [room.view, room.submissions] as const);
    if (!view || this.#work) return;
    const those = (flag: "is_waiting" | "awaits_suspects") =>
      [...programs.keys()].filter((index) => room.view?.students[index][flag]);
    const isDone = those("is_waiting").length + those("awaits_suspects").length === 0;
    const [pool, grades, { rules }] = [new WorkerPool(), new Map<number, Graded>(), view];
    try {
      this.#setWork({ pool, pass: "grades" });
      await this.#pass<[number, Graded]>(
        pool,
        isDone ? [...programs.keys()] : those("is_waiting"),
        (record) => ({ record }),
        async (index, runner) => {
          const graded = await grade(programs[index], rules, runner);
          grades.set(index, graded);
          return [[index, graded]];
        },
      );
      this.#setWork({ pool, pass: "causes" });
      await this.#pass<Graded>(
        pool,
        those("awaits_suspects"),
        (add_suspects) => ({ add_suspects }),
        (index, runner) => findCauses({ rules, program: programs[index], graded: grades.get(index) ?? null }, runner),
      );
    } finally {
      pool.stop();
      this.#setWork(undefined);
    }
  }

  /** Shares out the students, and keeps the results as they end. Those that end while one is being kept go in together. */
  async #pass<Result>(
    pool: WorkerPool,
    students: number[],
    keep: (results: Result[]) => Action,
    work: (index: number, runner: Runner) => Promise<Result[]>,
  ): Promise<void> {
    const unkept: Result[] = [];
    let kept = Promise.resolve();
    try {
      await pool.share(students, async (index, runner) => {
        for (const result of await work(index, runner)) {
          if (unkept.push(result) === 1) kept = this.#desk.room.act(() => keep(unkept.splice(0)));
        }
      });
    } finally {
      await kept;
    }
  }

  #setWork(work: Work | undefined): void {
    this.#work = work;
    this.draw();
  }

  draw(): void {
    const { view, files, submissions } = this.#desk.room;
    if (!view) return;
    const [all, isBusy] = [submissions.programs.length, this.#work?.pass === "grades"];
    const waiting = view.students.filter(({ is_waiting }) => is_waiting).length;
    const enable = (id: string, isOn: boolean) => byId(id, HTMLButtonElement).toggleAttribute("disabled", !isOn);
    enable("grade", !this.#work && all > 0);
    enable("stop-grading", this.#work !== undefined);
    enable("save-grades", !isBusy && files.has("grades.csv"));
    enable("save-feedback", !isBusy && files.has("feedback.zip"));
    enable("save-gradebook", !isBusy && files.has("grades.csv") && files.has(view.gradebook?.filled_name ?? ""));
    const progress = `Graded ${all - waiting} of ${counted(all, "student")}`;
    const unsearched = view.students.filter(({ awaits_suspects }) => awaits_suspects).length;
    const search = `for the lines at fault in ${counted(unsearched, "program")}`;
    let advice = "Choose a score to read its feedback.";
    if (this.#work) advice = `The grades are final. Looking ${search}…`;
    else if (waiting > 0) advice = "Grade does the rest.";
    else if (unsearched > 0) advice = `Grade looks ${search}.`;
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
