// The editor, which holds a document with its own undo history for each file.

import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { type ChangeDesc, EditorState, type Extension, type Text, type TransactionSpec } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightActiveLineGutter, keymap, lineNumbers } from "@codemirror/view";
import { byId } from "../elements.ts";
import type { Place as ExactPlace, Problem, Texts } from "../protocol.ts";
import { acceptFirstCompletion, indentAll, indentLines, schemeEditing } from "../scheme/editing.ts";
import type { SourceFile, Workspace } from "../workspace.ts";

/** Without a column it is a whole line. */
type Place = Pick<ExactPlace, "file" | "line"> & Partial<ExactPlace>;

interface Buffer {
  file: SourceFile;
  state: EditorState;
  /** The file's text when it was last the same as the document. */
  text: string;
  edits: ChangeDesc[];
}

export interface Mark {
  place: Place;
  severity: Diagnostic["severity"];
  message: string;
}

/** The files as they were when a program ran. Its places are found again however the text has been edited since. */
export interface Snapshot {
  texts: Texts;
  /** Replaces all the marks in all files. */
  mark(marks: Mark[]): void;
  reveal(place: Place): void;
  /** Marks and reveals the place of an error, if it has one. */
  blame(problem: Problem): void;
}

function rangeIn(doc: Text, { line, column, length = 1 }: Place): [number, number] {
  const { from, to, text } = doc.line(Math.max(1, Math.min(line, doc.lines)));
  if (column === undefined) return [to - text.trimStart().length, to];
  const offset = (characters: number) => from + [...text].slice(0, characters).join("").length;
  return [offset(column - 1), offset(column - 1 + Math.max(length, 1))];
}

/** The least single change from one text to another, so that the cursor and the marks stay where they can. */
function difference(old: string, text: string): TransactionSpec {
  let [from, kept] = [0, 0];
  const shorter = Math.min(old.length, text.length);
  while (from < shorter && old[from] === text[from]) from++;
  while (from + kept < shorter && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
  return { changes: { from, to: old.length - kept, insert: text.slice(from, text.length - kept) } };
}

export class Editor {
  #view = new EditorView({ parent: byId("editor") });
  #buffers = new Map<SourceFile, Buffer>();
  #shown?: Buffer;
  #workspace: Workspace;
  #extensions: Extension;

  constructor(workspace: Workspace, extensions: Extension) {
    this.#workspace = workspace;
    this.#extensions = [
      extensions,
      keymap.of([
        { key: "Tab", run: (view) => acceptFirstCompletion(view) || indentLines(view) },
        { key: "Mod-i", run: indentAll, preventDefault: true },
        ...searchKeymap,
      ]),
      schemeEditing("Editor. Press Escape, then Tab, to leave it."),
      lineNumbers(),
      lintGutter(),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      EditorView.updateListener.of(({ state, changes }) => this.#shown && this.#update(this.#shown, state, changes)),
    ];
    workspace.watch(() => this.#followWorkspace());
  }

  focus(): void {
    this.#view.focus();
  }

  snapshot(): Snapshot {
    const then = [...this.#buffers.values()].map((buffer) => ({
      buffer,
      name: buffer.file.name,
      doc: buffer.state.doc,
      editCount: buffer.edits.length,
    }));
    const locate = ({ buffer, doc, editCount }: (typeof then)[number], place: Place) => {
      const follow = (offset: number) => buffer.edits.slice(editCount).reduce((at, edit) => edit.mapPos(at), offset);
      const [from, to] = rangeIn(doc, place).map(follow);
      return { from, to };
    };
    const snapshot: Snapshot = {
      texts: this.#workspace.texts,
      mark: (marks) => {
        for (const source of then) {
          const own = marks.filter(({ place }) => place.file === source.name);
          const diagnostics = own.map(({ place, ...mark }) => ({ ...mark, ...locate(source, place) }));
          this.#apply(source.buffer, setDiagnostics(source.buffer.state, diagnostics));
        }
      },
      reveal: (place) => {
        const source = then.find(({ name, buffer }) => name === place.file && this.#buffers.has(buffer.file));
        if (!source) return;
        this.#workspace.select(source.buffer.file);
        const { from } = locate(source, place);
        this.#view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
      },
      blame: ({ text, place }) => {
        if (!place) return;
        snapshot.mark([{ place, severity: "error", message: text.split("\n")[0] }]);
        snapshot.reveal(place);
      },
    };
    return snapshot;
  }

  #apply(buffer: Buffer, spec: TransactionSpec): void {
    if (buffer === this.#shown) {
      this.#view.dispatch(spec);
    } else {
      const { state, changes } = buffer.state.update(spec);
      this.#update(buffer, state, changes);
    }
  }

  #update(buffer: Buffer, state: EditorState, changes: ChangeDesc): void {
    buffer.state = state;
    if (changes.empty) return;
    buffer.edits.push(changes);
    buffer.text = state.doc.toString();
    if (buffer.text !== buffer.file.text) this.#workspace.change(buffer.file, { text: buffer.text });
  }

  #followWorkspace(): void {
    const { files, current } = this.#workspace;
    for (const file of this.#buffers.keys()) if (!files.includes(file)) this.#buffers.delete(file);
    for (const file of files) {
      const { text } = file;
      const buffer = this.#buffers.get(file);
      if (!buffer) {
        const state = EditorState.create({ doc: text, extensions: this.#extensions });
        this.#buffers.set(file, { file, state, text, edits: [] });
      } else if (buffer.text !== text) {
        this.#apply(buffer, difference(buffer.text, text));
      }
    }
    const wanted = current && this.#buffers.get(current);
    if (wanted && wanted !== this.#shown) {
      this.#shown = wanted;
      this.#view.setState(wanted.state);
      this.#view.dispatch({ effects: EditorView.scrollIntoView(wanted.state.selection.main, { y: "center" }) });
    }
  }
}
