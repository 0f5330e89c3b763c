// The state of the Class view. The class is its files: the screen is drawn from them, and they are what is saved.

import { confirm } from "../dialogs.ts";
import { GATHER_LIMIT, type NamedFile } from "../drops.ts";
import { course } from "../embedded.ts";
import type { Action, Change, Changed, ClassView, Files } from "../protocol.ts";
import { quick, Runner } from "../runner.ts";

/** A download is held in memory several times over, and a worker has 4 GB at most. */
const MEGABYTE_LIMIT = 500;

/** The library has the same two folders. */
const [SUBMISSIONS, DROPPED] = ["submissions/", "dropped/"];

const NOBODY: Changed = { programs: [], remarks: [], skipped: [], is_other_class: false, consequences: [] };

export class Classroom {
  files: Files = new Map();
  submissions = NOBODY;
  view?: ClassView;
  /** Whether closing the page would lose nothing. */
  isSaved = true;
  /** It goes up when another class takes this one's place. */
  number = 0;
  #queue: Promise<unknown> = Promise.resolve();
  #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** The files without the submissions, which most requests do not need. */
  get folder(): Files {
    return new Map([...this.files].filter(([path]) => !path.startsWith(SUBMISSIONS)));
  }

  /** Each change starts from the files that the one before it left. */
  inTurn<T>(work: () => T | Promise<T>): Promise<T> {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  /** Starts again with the course that is built into the page. */
  clear(): Promise<void> {
    return this.inTurn(async () => {
      this.files = new Map(course.config ? [["course.toml", new TextEncoder().encode(course.config)]] : []);
      this.submissions = NOBODY;
      this.number += 1;
      await this.#perform({ settle: { game: course.game, by_folder: false } });
      this.isSaved = true;
    });
  }

  /** The action may be worked out when its turn comes. */
  act(action: Action | (() => Action)): Promise<void> {
    return this.inTurn(() => this.#perform(typeof action === "function" ? action() : action));
  }

  /** Has a worker change the folder. */
  amend(work: (folder: Files) => Promise<unknown>): Promise<void> {
    return this.inTurn(async () => {
      const folder = this.folder;
      await work(folder);
      await this.#perform("look", folder);
    });
  }

  /** If it fails, or the instructor does not agree to what it would do, the class stays as it was. */
  change(change: Change, dropped: NamedFile[] = []): Promise<void> {
    return this.inTurn(async () => {
      const size = dropped.reduce((sum, [, file]) => sum + file.size, 0);
      if (dropped.length > GATHER_LIMIT || size > MEGABYTE_LIMIT * 1e6) {
        throw new Error(`Nothing was read: the limit is ${GATHER_LIMIT} files and ${MEGABYTE_LIMIT} MB.`);
      }
      const [files, reader] = [new Map(this.files), new Runner()];
      for (const [path, file] of dropped) files.set(DROPPED + path, new Uint8Array(await file.arrayBuffer()));
      // A worker never gives back the memory that it has used.
      const changed = await reader.ask("change_class", { change, files }).finally(() => reader.stop());
      if (changed.is_other_class && !(await this.mayDiscard())) return;
      const text = changed.consequences.join(" ");
      if (text && !(await confirm({ title: "Change this class?", text, verb: "Change it" }))) return;
      [this.files, this.submissions] = [files, changed];
      if (changed.is_other_class) this.number += 1;
      await this.#perform("look");
      this.isSaved = changed.is_other_class;
    });
  }

  async mayDiscard(): Promise<boolean> {
    const text = "It has changed since it was last saved. Cancel and use Save the class to keep it.";
    return this.isSaved || confirm({ title: "Close this class?", text, verb: "Close it" });
  }

  async #perform(action: Action, folder = this.folder): Promise<void> {
    this.view = await quick.ask("act_on_class", { action, programs: this.submissions.programs, files: folder });
    const submissions = [...this.files].filter(([path]) => path.startsWith(SUBMISSIONS));
    this.files = new Map([...submissions, ...folder]);
    this.isSaved = this.view.students.length === 0;
    this.#onChange();
  }
}
