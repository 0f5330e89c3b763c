// The line that one types at the prompt, with its history.

import { type Extension, Prec } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { byId } from "../elements.ts";
import { acceptFirstCompletion, breakLine, schemeEditing } from "../scheme/editing.ts";
import { keep, recall } from "../storage.ts";

const HISTORY_LENGTH = 200;
/** A longer entry is not stored, as the room is needed for files. */
const STORED_CHARACTERS = 2000;

export class Entry {
  #view: EditorView;
  #history = recall("history", [""]) ?? [];
  /** How many entries back the user has gone, and what they had typed before they went. */
  #browsing = { distance: 0, draft: "" };

  /** `submit` says whether it took the text. If it did not, Enter starts another line. */
  constructor(completion: Extension, submit: (text: string) => boolean, onEdit: () => void) {
    const keys = keymap.of([
      { key: "Enter", run: () => submit(this.text), shift: breakLine },
      { key: "ArrowUp", run: () => this.#browse(1) },
      { key: "ArrowDown", run: () => this.#browse(-1) },
      { key: "Tab", run: acceptFirstCompletion },
    ]);
    const listener = EditorView.updateListener.of(({ docChanged }) => docChanged && onEdit());
    const extensions = [completion, listener, Prec.high(keys), schemeEditing("Prompt"), EditorView.lineWrapping];
    this.#view = new EditorView({ parent: byId("entry"), extensions });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  focus(): void {
    this.#view.focus();
  }

  set(text: string): void {
    const changes = { from: 0, to: this.#view.state.doc.length, insert: text };
    this.#view.dispatch({ changes, selection: { anchor: text.length }, scrollIntoView: true });
  }

  remember(text: string): void {
    const adding = (history: string[]) => [...history.filter((old) => old !== text), text].slice(-HISTORY_LENGTH);
    this.#history = adding(this.#history);
    this.#browsing = { distance: 0, draft: "" };
    // Another tab may have added entries of its own.
    if (text.length <= STORED_CHARACTERS) keep("history", adding(recall("history", [""]) ?? []));
  }

  /** Within an entry of several lines the arrows move the cursor, until it reaches the first or the last. */
  #browse(offset: number): boolean {
    const { doc, selection } = this.#view.state;
    const distance = this.#browsing.distance + offset;
    const isUnchanged = this.#browsing.distance > 0 && doc.toString() === this.#history.at(-this.#browsing.distance);
    const isAtEdge = doc.lineAt(selection.main.head).number === (offset > 0 ? 1 : doc.lines);
    const isAtEnd = selection.main.head === doc.length;
    if (!(isAtEdge || (isUnchanged && isAtEnd)) || distance < 0 || distance > this.#history.length) return false;
    this.#browsing = { distance, draft: this.#browsing.distance === 0 ? doc.toString() : this.#browsing.draft };
    this.set(this.#history[this.#history.length - distance] ?? this.#browsing.draft);
    return true;
  }
}
