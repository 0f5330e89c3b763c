// What the editor can tell from the text alone: its faults as one types, and what the name at the cursor means.

import { forEachDiagnostic } from "@codemirror/lint";
import type { EditorState, Extension } from "@codemirror/state";
import { EditorView, hoverTooltip, keymap } from "@codemirror/view";
import { button, html } from "#shared/dom.js";
import { byId } from "../elements.ts";
import { course } from "../embedded.ts";
import type { Proofs } from "../protocol.ts";
import { about, Runner, Stopped } from "../runner.ts";
import { definedIn } from "../scheme/editing.ts";
import { NAME } from "../scheme/syntax.ts";
import type { Workspace } from "../workspace.ts";
import { Editor, errorMark, type Mark, undefinedName } from "./editor.ts";
import { type Snapshot, type Spot, withHelpers } from "./snapshot.ts";

/** How long typing must pause. */
const PAUSE_MS = 500;

function nameAt({ doc }: EditorState, offset: number): string {
  const { from, text } = doc.lineAt(offset);
  const names = [...text.matchAll(new RegExp(NAME, "g"))];
  return names.find(({ index, 0: name }) => from + index <= offset && offset <= from + index + name.length)?.[0] ?? "";
}

/** That of the narrowest mark there. */
function messageAt(state: EditorState, offset: number): string | undefined {
  let narrowest: { message: string; width: number } | undefined;
  forEachDiagnostic(state, ({ message }, from, to) => {
    if (from <= offset && offset <= to && to - from < (narrowest?.width ?? Infinity))
      narrowest = { message, width: to - from };
  });
  return narrowest?.message;
}

export class Proofreader {
  #runner = new Runner();
  #timer = 0;
  /** From the last text that could be read. */
  #definitions = new Map<string, Spot>();
  /** Rows of Help, by the names that they are about. */
  #help = new Map<string, string[]>();
  #workspace: Workspace;
  /** It is made here, since its keys and tooltips lead back to this. */
  readonly editor: Editor;

  constructor(workspace: Workspace, completion: Extension) {
    this.#workspace = workspace;
    this.editor = new Editor(workspace, [completion, this.#extension()]);
    about.then(({ help }) => {
      for (const row of help.flatMap(([, rows]) => rows)) {
        for (const [, name] of row[0].matchAll(/(?:^\(?|\) \()([^\s()]+)/g)) this.#help.set(name, row);
      }
    }, console.error);
    workspace.watch(() => {
      clearTimeout(this.#timer);
      this.#timer = window.setTimeout(() => this.#read(), PAUSE_MS);
    });
  }

  async #read(): Promise<void> {
    const { current, texts } = this.#workspace;
    if (!current) return;
    if (this.#runner.isBusy) this.#runner.stop();
    // A helper may use the names of the file that loads it.
    const loader = Object.keys(texts).find((name) => withHelpers([name], texts).indexOf(current.name) > 0);
    const [snapshot, program] = [this.editor.snapshot(), { files: texts, main: loader ?? current.name }];
    try {
      const proofs = await this.#runner.ask("proofread", { rules: course, program });
      this.#take(proofs, snapshot, withHelpers([program.main], texts));
    } catch (error) {
      // Run and Check say why a text cannot be read at all.
      if (!(error instanceof Stopped)) this.editor.mark("text", []);
    }
  }

  #take({ remarks, definitions }: Proofs, snapshot: Snapshot, read: string[]): void {
    if (definitions.length > 0) this.#definitions.clear();
    for (const [name, place] of definitions) {
      const spot = snapshot.find(place);
      if (spot) this.#definitions.set(name, spot);
    }
    const marks: Mark[] = [];
    for (const [severity, problem] of remarks) {
      const spot = snapshot.find(problem.place);
      if (!spot) continue;
      const mark = errorMark(spot, problem, false);
      // Run all would supply it, as a tournament script expects.
      const name = undefinedName(problem);
      const holder = this.#workspace.files.find(
        (file) => !read.includes(file.name) && definedIn(file.text).includes(name),
      );
      if (holder) mark.message += `. It is in ${holder.name}, which this file does not load.`;
      marks.push(severity === "Error" && !holder ? mark : { ...mark, severity: "warning" });
    }
    this.editor.mark("text", marks);
  }

  /** Says whether there was one. */
  #goToDefinition(name: string): boolean {
    const spot = this.#definitions.get(name);
    if (spot) this.editor.goTo(spot);
    return spot !== undefined;
  }

  #meaning(name: string): HTMLElement | undefined {
    if (this.#definitions.has(name)) {
      return button({ class: "link" }, () => this.#goToDefinition(name), `Go to the definition of ${name}`);
    }
    const [call, meaning, example, result] = this.#help.get(name.replace(/^c[ad]{2,4}r$/, "cadr")) ?? [];
    if (!call) return undefined;
    return html(
      "span",
      {},
      html("code", {}, call),
      ` ${meaning} `,
      example && html("code", {}, `${example} ⇒ ${result}`),
    );
  }

  #extension(): Extension {
    const tooltip = hoverTooltip(({ state }, pos) => {
      const meaning = this.#meaning(nameAt(state, pos));
      return meaning ? { pos, create: () => ({ dom: html("div", { class: "cm-diagnostic" }, meaning) }) } : null;
    });
    // Neither a finger nor a keyboard can hover.
    const caption = EditorView.updateListener.of(({ state, transactions }) => {
      if (transactions.length === 0) return;
      const { head } = state.selection.main;
      byId("at-cursor").replaceChildren(messageAt(state, head) ?? "", " ", this.#meaning(nameAt(state, head)) ?? "");
    });
    const click = EditorView.domEventHandlers({
      mousedown: (event, view) =>
        (event.ctrlKey || event.metaKey) && this.#goToDefinition(nameAt(view.state, view.posAtCoords(event, false))),
    });
    const key = keymap.of([
      { key: "F12", run: ({ state }) => this.#goToDefinition(nameAt(state, state.selection.main.head)) },
    ]);
    return [tooltip, caption, click, key];
  }
}
