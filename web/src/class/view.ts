// The Class view: from a course site's download to students, who are then graded and play each other.

import { confirm } from "../dialogs.ts";
import { filePicker, type NamedFile } from "../drops.ts";
import { byId, download, notify, onClick } from "../elements.ts";
import type { StudentView } from "../protocol.ts";
import { messageOf, quick, Runner, Stopped } from "../runner.ts";
import { Classroom } from "./classroom.ts";
import { EventPanel } from "./event.ts";
import { Grading } from "./grading.ts";
import { StudentTable } from "./students.ts";

const SAVED_CLASS = "qubic-class.zip";

/** What the view's panels share. */
export class Desk {
  readonly room = new Classroom(() => this.#draw());
  /** Uses each file for what it is. */
  readonly take = (files: NamedFile[]) => this.#rearrange(() => this.room.change("take_dropped", files));
  #game = byId("class-game", HTMLInputElement);
  #byFolder = byId("class-by-folder", HTMLInputElement);
  #grading = new Grading(this);
  #event = new EventPanel(this);
  #students = new StudentTable({
    annotate: (annotate) => this.reporting(() => this.room.act({ annotate })),
    remove: (student) => this.#remove(student),
  });

  constructor() {
    onClick("class-open", filePicker("class-picker", this.take));
    onClick("class-open-folder", filePicker("class-folder-picker", this.take));
    onClick("class-save", () => this.reporting(() => this.#saveClass()));
    onClick("class-close", async () => (await this.room.mayDiscard()) && this.#rearrange(() => this.room.clear()));
    for (const control of [this.#game, this.#byFolder]) control.addEventListener("change", () => this.#settle());
    for (const panel of ["grades", "tournament"]) onClick(`show-${panel}`, () => this.#showPanel(panel));
    addEventListener("beforeunload", (event) => this.room.isSaved || event.preventDefault());
    this.reporting(() => this.room.clear());
  }

  /** Shows why the work fails, if it does. Unless it is done quietly, an earlier failure is cleared first. */
  async reporting(work: () => Promise<unknown>, manner?: "quietly"): Promise<void> {
    if (!manner) byId("class-problem").textContent = "";
    try {
      await work();
    } catch (error) {
      if (!(error instanceof Stopped)) byId("class-problem").textContent = messageOf(error);
    }
  }

  /** Downloads one of the class's files, once it has caught up with the screen. */
  save(path: string): Promise<void> {
    return this.reporting(async () => {
      await this.#event.settle();
      const bytes = await this.room.inTurn(() => this.room.files.get(path));
      if (!bytes) throw new Error(`There is no ${path} now.`);
      download(path, bytes);
    });
  }

  /** Work under way is stopped first, since it is for the class as it was. */
  #rearrange(work: () => Promise<void>): Promise<void> {
    return this.reporting(async () => {
      await Promise.all([this.#grading.stop(), this.#event.pause()]);
      await work();
    });
  }

  async #settle(): Promise<void> {
    const [name, by_folder] = [this.#game.value.trim(), this.#byFolder.checked];
    await this.#rearrange(async () => {
      await this.room.act({ settle: { game: (await quick.ask("game", { game: name })).name, by_folder } });
      await this.room.change("none");
    });
    this.#game.value = this.room.view?.rules.game ?? name;
  }

  async #remove({ name, grade }: StudentView): Promise<void> {
    const text = "Their files, their grade and your comment go from this class.";
    if (!(await confirm({ title: `Remove ${name}?`, text, verb: "Remove" }))) return;
    await this.#rearrange(async () => {
      if (grade) await this.room.act({ remove_row: grade.name });
      await this.room.change({ remove: name });
    });
  }

  async #saveClass(): Promise<void> {
    await this.#event.settle();
    await this.room.inTurn(async () => {
      const [files, packer] = [new Map(this.room.files), new Runner()];
      await packer.ask("zip", { name: SAVED_CLASS, files }).finally(() => packer.stop());
      for (const [name, bytes] of files) download(name, bytes);
      this.room.isSaved = true;
    });
  }

  /** The tournament may be on a projector, so no grade is ever beside it. */
  #showPanel(shown: string): void {
    for (const panel of ["grades", "tournament"]) {
      byId(`class-${panel}`).hidden = panel !== shown;
      byId(`show-${panel}`).ariaPressed = `${panel === shown}`;
    }
  }

  #draw(): void {
    const { view, files } = this.room;
    if (!view) return;
    if (document.activeElement !== this.#game) this.#game.value = view.rules.game;
    this.#byFolder.checked = view.by_folder;
    byId("class-config").textContent = files.has("course.toml")
      ? "Rules: course.toml"
      : "Rules: the default, until you drop a course.toml";
    const isEmpty = view.students.length === 0 && !view.terms;
    for (const id of ["class-work", "class-save", "class-close"]) byId(id).hidden = isEmpty;
    for (const notice of view.notices) notify(`In the class's zip, ${notice}.`);
    this.#students.draw(this.room);
    this.#grading.draw();
    this.#event.draw();
  }
}
