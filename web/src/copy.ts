// The instructor's view, which saves a copy of the page with a course built in.

import { filePicker } from "./drops.ts";
import { byId, download, onClick, onSubmit, showText } from "./elements.ts";
import { type Course, course, pageFor } from "./embedded.ts";
import type { About } from "./protocol.ts";
import { messageOf, quick } from "./runner.ts";
import { follow, keep, recall } from "./storage.ts";
import { textOf } from "./write/files.ts";

interface State {
  draft: Course;
  /** The drafts that a file or a fresh start replaced, the latest first. */
  earlier: Course[];
  /** The config whose title and game the draft was last given. */
  followed: string;
  status?: string;
  problem?: string;
}

/** Pages on disk may share their storage, and each course has its own draft. */
const KEY = `rules:${course.title}`;

const EARLIER_KEPT = 20;

const FIELDS = {
  title: byId("copy-title", HTMLInputElement),
  game: byId("copy-game", HTMLInputElement),
  config: byId("copy-config", HTMLTextAreaElement),
};

const isSame = (a: Course, b: Course) => a.title === b.title && a.game === b.game && a.config === b.config;

export class Copy {
  #original: Course;
  #state: Readonly<State>;

  constructor({ defaultConfig }: About) {
    this.#original = { ...course, config: course.config || defaultConfig };
    const sample = { draft: this.#original, earlier: [this.#original], followed: this.#original.config };
    this.#state = recall(KEY, sample) ?? { ...sample, earlier: [] };
    follow(KEY, () => {
      this.#state = recall(KEY, sample) ?? this.#state;
      this.#draw();
    });
    const pick = filePicker("config-picker", (files) => this.open(files));
    onClick("open-config", pick);
    onClick("reset-rules", () => this.#replace(this.#original));
    onClick("earlier-rules", () => this.#bringBack());
    for (const [name, field] of Object.entries(FIELDS)) {
      field.addEventListener("input", () => this.#update({ draft: { ...this.#state.draft, [name]: field.value } }));
    }
    FIELDS.config.addEventListener("change", () => this.#reporting(() => this.#follow()));
    onSubmit("copy-form", () => this.#reporting(() => this.#save()));
    this.#draw();
  }

  /** A file that is no config changes nothing. */
  open([[name, file]]: [string, Blob][]): Promise<void> {
    return this.#reporting(async () => {
      const config = await textOf(file);
      this.#replace({ ...this.#state.draft, ...(await this.#newHeadline(config)), config }, `Read ${name}.`);
    });
  }

  #replace(draft: Course, status?: string): void {
    const earlier = this.#worthKeeping([this.#state.draft, ...this.#state.earlier], draft);
    this.#update({ draft, earlier, followed: draft.config, status });
  }

  /** Each press gives the one before, and in the end the present one again. */
  #bringBack(): void {
    const [draft, ...others] = [...this.#state.earlier, this.#state.draft];
    this.#update({ draft, earlier: this.#worthKeeping(others, draft), followed: draft.config });
  }

  #worthKeeping(drafts: Course[], shown: Course): Course[] {
    return drafts.filter((draft) => !isSame(draft, shown) && !isSame(draft, this.#original)).slice(0, EARLIER_KEPT);
  }

  /** A field overrides the config until the config says something new. */
  async #newHeadline(config: string): Promise<Partial<Course>> {
    const now = await quick.ask("headline", { config });
    const before = await quick.ask("headline", { config: this.#state.followed }).catch(() => undefined);
    const news: Partial<Course> = {};
    if (now.title && now.title !== before?.title) news.title = now.title;
    if (now.game && now.game !== before?.game) news.game = now.game;
    return news;
  }

  async #follow(): Promise<void> {
    const { config } = this.#state.draft;
    const news = await this.#newHeadline(config);
    this.#update({ draft: { ...this.#state.draft, ...news }, followed: config });
  }

  async #save(): Promise<void> {
    await this.#follow();
    const { draft } = this.#state;
    const [title, board] = [draft.title.trim(), await quick.ask("game", { game: draft.game.trim() })];
    const config = await quick.ask("public_config", { rules: { game: board.name, config: draft.config }, title });
    const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["qubic"];
    const name = `${words.join("-")}.html`;
    download(name, pageFor({ title, game: board.name, config }));
    this.#update({
      status: `Saved ${name}, for ${board.title}. Post that one file for the class, and open it to grade by these rules.`,
    });
  }

  async #reporting(work: () => Promise<void>): Promise<void> {
    await work().catch((error) => this.#update({ problem: messageOf(error) }));
  }

  /** Any change ends what was said of the state before it. */
  #update(change: Partial<State>): void {
    const { draft, earlier, followed } = { ...this.#state, ...change };
    const kept = { draft, earlier, followed };
    const warning = keep(KEY, kept)
      ? undefined
      : "This browser is not keeping these rules, so a reload would lose them.";
    this.#state = { ...kept, status: change.status, problem: change.problem ?? warning };
    this.#draw();
  }

  #draw(): void {
    const { draft, earlier, status = "", problem = "" } = this.#state;
    for (const name of ["title", "game", "config"] as const) {
      if (FIELDS[name].value !== draft[name]) FIELDS[name].value = draft[name];
    }
    byId("copy-form").hidden = false;
    byId("reset-rules").hidden = isSame(draft, this.#original);
    byId("earlier-rules").hidden = earlier.length === 0;
    showText("copy-status", status);
    showText("copy-problem", problem);
  }
}
