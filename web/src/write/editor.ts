// The editor, which holds a document with its own undo history for each file.

import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { type ChangeDesc, EditorState, type Extension, Transaction, type TransactionSpec } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightActiveLineGutter, keymap, lineNumbers } from "@codemirror/view";
import { byId } from "../elements.ts";
import type { Problem } from "../protocol.ts";
import { acceptFirstCompletion, indentAll, indentLines, schemeEditing } from "../scheme/editing.ts";
import type { SourceFile, Workspace } from "../workspace.ts";
import { type Buffer, Snapshot, type Spot } from "./snapshot.ts";

export interface Mark {
  spot: Spot;
  severity: Diagnostic["severity"];
  message: string;
  /** Whether it is about a text that has since been changed. */
  isStale: boolean;
}

export function errorMark(spot: Spot, { text }: Problem, isStale: boolean): Mark {
  return { spot, severity: "error", message: text.split("\n")[0].replace(/^(error|warning): /, ""), isStale };
}

/** The name that a problem says is not defined, or nothing. */
export const undefinedName = ({ text }: Problem): string => /(\S+) is not defined/.exec(text)?.[1] ?? "";

/** The least single change from one text to another, so that the cursor and the marks stay where they can. */
function difference(old: string, text: string): TransactionSpec {
  let [from, kept] = [0, 0];
  const shorter = Math.min(old.length, text.length);
  while (from < shorter && old[from] === text[from]) from++;
  while (from + kept < shorter && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
  const changes = { from, to: old.length - kept, insert: text.slice(from, text.length - kept) };
  // It was typed in another tab, so it is not this one's to undo.
  return { changes, annotations: Transaction.addToHistory.of(false) };
}

export class Editor {
  #view = new EditorView({ parent: byId("editor") });
  #buffers = new Map<SourceFile, Buffer>();
  #shown?: Buffer;
  /** By who made them. */
  #marks = new Map<string, Mark[]>();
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
    return new Snapshot(
      this.#workspace,
      [...this.#buffers.values()].filter(({ file }) => !file.removed),
    );
  }

  /** Replaces all of one owner's marks. */
  mark(owner: string, marks: Mark[]): void {
    if (marks.length === 0 && !this.#marks.get(owner)?.length) return;
    this.#marks.set(owner, marks);
    this.#drawMarks();
  }

  reveal({ file, range }: Spot): void {
    if (file.removed) return;
    this.#workspace.select(file);
    this.#view.dispatch({ selection: { anchor: range().from } });
    this.#centreCursor();
  }

  /** CodeMirror's own way would scroll the page too, and on a phone take the findings out of view. */
  #centreCursor(): void {
    this.#view.requestMeasure({
      read: (view) => view.lineBlockAt(view.state.selection.main.head).top - view.scrollDOM.clientHeight / 2,
      write: (top, view) => view.scrollDOM.scrollTo({ top }),
    });
  }

  /** Marks one expression that the user has chosen, until the next edit. */
  highlight(spot: Spot, message: string): void {
    this.mark("chosen", [{ spot, severity: "info", message, isStale: false }]);
    this.reveal(spot);
  }

  goTo(spot: Spot): void {
    this.reveal(spot);
    this.focus();
    this.#view.dom.scrollIntoView({ block: "nearest" });
  }

  #drawMarks(): void {
    const marks = [...this.#marks.values()].flat().filter(({ spot }) => spot.file === this.#shown?.file);
    const diagnostics = marks.map(
      ({ spot, severity, message, isStale }): Diagnostic =>
        isStale
          ? { ...spot.range(), severity: "hint", message: `In an earlier text: ${message}` }
          : { ...spot.range(), severity, message, markClass: severity === "info" ? "chosen" : undefined },
    );
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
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
    this.mark("chosen", []);
  }

  #followWorkspace(): void {
    const { files, removed, current } = this.#workspace;
    for (const file of this.#buffers.keys())
      if (!files.includes(file) && !removed.includes(file)) this.#buffers.delete(file);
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
      this.#drawMarks();
      this.#centreCursor();
    }
  }
}
