// Players as the choices of a list. A choice's value is its kind and its name, as in `builtin:random`.

import { capitalized } from "./elements.ts";
import type { Opponent } from "./protocol.ts";
import type { Workspace } from "./workspace.ts";

export const builtinChoices = (names: string[]): [string, string][] =>
  names.map((name) => [`builtin:${name}`, capitalized(name)]);

export const fileChoices = ({ files }: Workspace): [string, string][] =>
  files.map(({ name }) => [`file:${name}`, name]);

export function opponentFor(choice: string, workspace: Workspace): Opponent {
  const name = choice.slice(choice.indexOf(":") + 1);
  if (choice.startsWith("level:")) return { level: name };
  return choice.startsWith("builtin:") ? { builtin: name } : { program: { files: workspace.texts, main: name } };
}
