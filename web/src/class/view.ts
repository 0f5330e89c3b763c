// The Class view: from a course site's download to students, who are then graded and play each other.

import { filePicker, GATHER_LIMIT, type NamedFile } from "../drops.ts";
import { byId, counted, onClick, showList } from "../elements.ts";
import { course } from "../embedded.ts";
import type { Rules } from "../protocol.ts";
import { messageOf, quick, Runner, Stopped } from "../runner.ts";
import { textOf } from "../write/files.ts";
import { EventPanel } from "./event.ts";
import { Grading } from "./grading.ts";
import { WorkerPool } from "./pool.ts";
import { StudentRow } from "./roster.ts";

/** A download is held in memory several times over, and a worker has 4 GB at most. */
const MEGABYTE_LIMIT = 500;

export interface Enrolment {
  rows: StudentRow[];
  rules: Rules;
}

async function tryOut(row: StudentRow, game: string, runner: Runner): Promise<void> {
  const tryout = await runner.ask("try_out", { game, row: row.student }).catch((error) => {
    if (error instanceof Stopped) throw error;
    return { cannotPlay: { message: messageOf(error) } };
  });
  row.showTryout(tryout);
}

export class ClassView {
  #game = byId("class-game", HTMLInputElement);
  #byFolder = byId("class-by-folder", HTMLInputElement);
  #status = byId("class-status");
  #grading = new Grading();
  #event = new EventPanel();
  #reader = new Runner();
  #triers?: WorkerPool;
  #files: NamedFile[] = [];
  #config = course.config;
  #gameInUse = "";

  constructor() {
    this.#game.value = course.game;
    const take = (files: NamedFile[]) => this.take(files);
    onClick("class-open", filePicker("class-picker", take));
    onClick("class-open-folder", filePicker("class-folder-picker", take));
    const takeConfig = ([chosen]: NamedFile[]) => this.#reporting(() => this.#configure(...chosen));
    onClick("class-open-config", filePicker("class-config-picker", takeConfig));
    addEventListener("beforeunload", (event) => {
      if (this.#grading.hasResults || this.#event.hasResults) event.preventDefault();
    });
    this.#byFolder.addEventListener("change", () => take(this.#files));
    // A field tells of its change only when it loses the focus, which may be long after a drop has used it.
    this.#game.addEventListener("change", () => this.#game.value !== this.#gameInUse && take(this.#files));
  }

  /** A download that cannot be read leaves the class before it as it was. */
  take(files: NamedFile[]): Promise<void> {
    return this.#reporting(() => this.#read(files));
  }

  async #reporting(work: () => Promise<void>): Promise<void> {
    byId("class-problem").textContent = "";
    try {
      await work();
    } catch (error) {
      if (!(error instanceof Stopped)) byId("class-problem").textContent = messageOf(error);
    }
  }

  async #configure(name: string, file: Blob): Promise<void> {
    const config = await textOf(file);
    await quick.ask("config", { config });
    this.#config = config;
    byId("class-open-config").textContent = `Using ${name}`;
    await this.#read(this.#files);
  }

  async #read(files: NamedFile[]): Promise<void> {
    const game = this.#game.value;
    const rules = { game: (await quick.ask("game", { game: game.trim() })).name, config: this.#config };
    if (files.length === 0) return;
    const whole = new Blob(files.map(([, file]) => file));
    if (files.length > GATHER_LIMIT || whole.size > MEGABYTE_LIMIT * 1e6) {
      throw new Error(`Nothing was read: the limit is ${GATHER_LIMIT} files and ${MEGABYTE_LIMIT} MB.`);
    }
    const bytes = new Uint8Array(await whole.arrayBuffer());
    this.#reader.stop();
    const { rows, remarks, skipped } = await this.#reader.ask("roster", {
      rules,
      by_folder: this.#byFolder.checked,
      sizes: files.map(([path, file]) => [path, file.size]),
      bytes,
    });
    // A worker never gives back the memory that it has used.
    this.#reader.stop();
    if (rows.length === 0)
      throw new Error(["No student's program was found there.", ...skipped.slice(0, 10)].join("\n"));
    [this.#files, this.#gameInUse] = [files, game];
    showList("class-remarks", remarks);
    showList("class-skipped", skipped);
    await this.#enrol({ rows: rows.map((row) => new StudentRow(row)), rules });
  }

  async #enrol(enrolment: Enrolment): Promise<void> {
    const [{ rows, rules }, triers] = [enrolment, new WorkerPool()];
    this.#triers?.stop();
    this.#triers = triers;
    byId("students").replaceChildren(...rows.map(({ element }) => element));
    byId("class-roster").hidden = byId("class-work").hidden = false;
    this.#grading.enrol(enrolment);
    this.#event.enrol();
    this.#status.textContent = `${counted(rows.length, "student")}. Finding out who can play…`;
    await triers.share(rows, (row, runner) => tryOut(row, rules.game, runner));
    triers.stop();
    const players = rows.filter(({ plays }) => plays).length;
    this.#status.textContent = `${counted(rows.length, "student")}, of whom ${players} can play.`;
    this.#event.enrol(enrolment);
  }
}
