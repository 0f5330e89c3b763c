// The instructor's view, which saves a copy of the page with a course built in.

import { filePicker } from "./drops.ts";
import { byId, download, onClick, onSubmit } from "./elements.ts";
import { course, pageFor } from "./embedded.ts";
import type { About } from "./protocol.ts";
import { messageOf, quick } from "./runner.ts";
import { textOf } from "./write/files.ts";

export function setUpCopy({ defaultConfig }: About): void {
  const [title, game] = ["copy-title", "copy-game"].map((id) => byId(id, HTMLInputElement));
  const config = byId("copy-config", HTMLTextAreaElement);
  [title.value, game.value, config.value] = [course.title, course.game, course.config || defaultConfig];

  const reporting = async (work: () => Promise<string>) => {
    for (const id of ["copy-status", "copy-problem"]) byId(id).textContent = "";
    try {
      byId("copy-status").textContent = await work();
    } catch (error) {
      byId("copy-problem").textContent = messageOf(error);
    }
  };

  const readConfig = async (name: string, file: Blob) => {
    config.value = await textOf(file);
    await quick.ask("public_config", { config: config.value });
    return `Read ${name}.`;
  };
  onClick(
    "open-config",
    filePicker("config-picker", ([chosen]) => reporting(() => readConfig(...chosen))),
  );

  onSubmit("copy-form", () =>
    reporting(async () => {
      const board = await quick.ask("game", { game: game.value.trim() });
      const shared = await quick.ask("public_config", { config: config.value });
      const other = { title: title.value.trim(), game: board.name, config: shared };
      const name = `${
        other.title
          .toLowerCase()
          .match(/[\p{L}\p{N}]+/gu)
          ?.join("-") ?? "qubic"
      }.html`;
      download(name, pageFor(other));
      return `Saved ${name}, for ${board.title}. Post that one file for the class.`;
    }),
  );
}
