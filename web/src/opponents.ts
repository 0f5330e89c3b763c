// Players as the choices of a list. A choice is a level's name, or the key of a file, which outlasts its name.

import { capitalized } from "./elements.ts";
import type { Opponent } from "./protocol.ts";
import type { SourceFile, Workspace } from "./workspace.ts";

const LEVELS: Record<string, string> = {
  random: "plays any free cell.",
  blocker: "takes a win, else blocks yours, else plays at random.",
  smart: "blocks, else wins, else takes the best-placed cell.",
  reference: "is the assignment's sample solution. It can be beaten.",
  strong: "looks ahead for forced wins. It is the hardest.",
  perfect: "is the hardest: it always wins if it moves first.",
};

export const levelChoices = (names: string[]): string[][] => names.map((name) => [name, capitalized(name)]);

export const fileChoices = ({ files }: Workspace): string[][] => files.map(({ key, name }) => [key, name]);

export const chosenFile = (choice: string, { files }: Workspace): SourceFile | undefined =>
  files.find(({ key }) => key === choice);

export const nameOf = (choice: string, workspace: Workspace): string =>
  chosenFile(choice, workspace)?.name ?? capitalized(choice);

/** A line about a level, or nothing. */
export const describe = (choice: string): string =>
  choice in LEVELS ? `${capitalized(choice)} ${LEVELS[choice]}` : "";

export function opponentFor(choice: string, workspace: Workspace): Opponent {
  const file = chosenFile(choice, workspace);
  return file ? { program: { files: workspace.texts, main: file.name } } : { builtin: choice };
}
