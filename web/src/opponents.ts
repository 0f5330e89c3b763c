// Players as the choices of a list. A choice's value is its kind and its name, as in `builtin:random`.

import { capitalized } from "./elements.ts";
import type { Entrant } from "./protocol.ts";
import type { Workspace } from "./workspace.ts";

export const builtinChoices = (names: string[]): [string, string][] =>
  names.map((name) => [`builtin:${name}`, capitalized(name)]);

export const fileChoices = ({ files }: Workspace): [string, string][] =>
  files.map(({ name }) => [`file:${name}`, name]);

export const nameIn = (choice: string): string => choice.slice(choice.indexOf(":") + 1);

export function entrantFor(choice: string, workspace: Workspace): Entrant {
  const name = nameIn(choice);
  return choice.startsWith("builtin:") ? { builtin: name } : { program: { files: workspace.texts, main: name } };
}
