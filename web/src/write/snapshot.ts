// The files as they were when a program ran. Its places are found again however the text has been edited since.

import type { ChangeDesc, EditorState, Text } from "@codemirror/state";
import type { Place as ExactPlace, Texts } from "../protocol.ts";
import type { SourceFile, Workspace } from "../workspace.ts";

/** A file in the editor. */
export interface Buffer {
  file: SourceFile;
  state: EditorState;
  /** The file's text when it was last the same as the document. */
  text: string;
  edits: ChangeDesc[];
}

/** Without a column, or with column 0, it is a whole line. */
export type Place = Pick<ExactPlace, "file" | "line"> & Partial<ExactPlace>;

/** A place in a snapshot, which moves with later edits. */
export interface Spot {
  file: SourceFile;
  range(): { from: number; to: number };
}

function rangeIn(doc: Text, { line, column, length = 1 }: Place): [number, number] {
  const { from, to, text } = doc.line(Math.max(1, Math.min(line, doc.lines)));
  if (!column) return [to - text.trimStart().length, to];
  const offset = (characters: number) => from + [...text].slice(0, characters).join("").length;
  return [offset(column - 1), offset(column - 1 + Math.max(length, 1))];
}

/** The files whose names end a string in some code, as those that it loads do. */
export const namedIn = (code: string, texts: Texts): string[] =>
  Object.keys(texts).filter((name) => ['"', "/"].some((start) => code.includes(`${start}${name.split("/").at(-1)}"`)));

/** These files, and then all that they may load. */
export function withHelpers(names: string[], texts: Texts): string[] {
  const found = new Set(names);
  for (const name of found) for (const helper of namedIn(texts[name] ?? "", texts)) found.add(helper);
  return [...found];
}

export class Snapshot {
  readonly texts: Texts;
  #workspace: Workspace;
  #sources = new Map<string, { buffer: Buffer; doc: Text; editCount: number }>();

  constructor(workspace: Workspace, buffers: Buffer[]) {
    this.#workspace = workspace;
    this.texts = workspace.texts;
    for (const buffer of buffers) {
      this.#sources.set(buffer.file.name, { buffer, doc: buffer.state.doc, editCount: buffer.edits.length });
    }
  }

  /** The file that had this name. */
  file(name: string): SourceFile | undefined {
    return this.#sources.get(name)?.buffer.file;
  }

  find(place: Place | null): Spot | undefined {
    const source = place && this.#sources.get(place.file);
    if (!source) return undefined;
    const { buffer, doc, editCount } = source;
    const follow = (offset: number) => buffer.edits.slice(editCount).reduce((at, edit) => edit.mapPos(at), offset);
    const range = () => {
      const [from, to] = rangeIn(doc, place).map(follow);
      return { from, to };
    };
    return { file: buffer.file, range };
  }

  /** Whether a file has been edited or removed since. A new name is no change. */
  isEdited(name: string): boolean {
    const file = this.file(name);
    return !file || file.removed !== undefined || file.text !== this.texts[name];
  }

  /** The first file of a program that differs now, if any does. */
  changedPart(main: string): string | undefined {
    if (this.isEdited(main)) return main;
    const now = this.#workspace.texts;
    const [, ...helpers] = withHelpers([main], { ...now, ...this.texts });
    return helpers.find((name) => name !== this.file(main)?.name && now[name] !== this.texts[name]);
  }
}
