// The instructor's view, which saves a copy of the page with a course built in.

import { filePicker } from "./drops.ts";
import { byId, download, onClick, onSubmit } from "./elements.ts";
import { course, pageFor } from "./embedded.ts";
import type { About } from "./protocol.ts";
import { messageOf, quick } from "./runner.ts";
import { textOf } from "./write/files.ts";

export class Copy {
  #title = byId("copy-title", HTMLInputElement);
  #game = byId("copy-game", HTMLInputElement);
  #config = byId("copy-config", HTMLTextAreaElement);
  /** The text whose title and game the fields were last given. */
  #followed = "";

  constructor(about: Promise<About>) {
    [this.#title.value, this.#game.value] = [course.title, course.game];
    about.then(({ defaultConfig }) => {
      this.#followed = this.#config.value ||= course.config || defaultConfig;
    }, console.error);
    onClick(
      "open-config",
      filePicker("config-picker", (files) => this.open(files)),
    );
    this.#config.addEventListener("change", () => this.#reporting(() => this.#follow(this.#config.value)));
    onSubmit("copy-form", () => this.#reporting(() => this.#save()));
  }

  /** A file that is no config changes nothing. */
  open([[name, file]]: [string, Blob][]): Promise<void> {
    return this.#reporting(async () => {
      const text = await textOf(file);
      await this.#follow(text);
      this.#config.value = text;
      this.#followed = this.#config.value;
      return `Read ${name}.`;
    });
  }

  async #follow(config: string): Promise<undefined> {
    if (config === this.#followed) return;
    const [before, now] = await Promise.all([
      quick.ask("headline", { config: this.#followed }),
      quick.ask("headline", { config }),
    ]);
    // A field overrides the config until the config says something new.
    if (now.title && now.title !== before.title) this.#title.value = now.title;
    if (now.game && now.game !== before.game) this.#game.value = now.game;
    this.#followed = config;
  }

  async #save(): Promise<string> {
    await this.#follow(this.#config.value);
    const [title, board] = [this.#title.value.trim(), await quick.ask("game", { game: this.#game.value.trim() })];
    const config = await quick.ask("public_config", { rules: { game: board.name, config: this.#config.value }, title });
    const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["qubic"];
    const name = `${words.join("-")}.html`;
    download(name, pageFor({ title, game: board.name, config }));
    return `Saved ${name}, for ${board.title}. Post that one file for the class.`;
  }

  async #reporting(work: () => Promise<string | undefined>): Promise<void> {
    for (const id of ["copy-status", "copy-problem"]) byId(id).textContent = "";
    try {
      byId("copy-status").append((await work()) ?? "");
    } catch (error) {
      byId("copy-problem").textContent = messageOf(error);
    }
  }
}
