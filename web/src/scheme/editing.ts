// What the editor and the prompt's entry share: colours, brackets, indentation and completion.

import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, syntaxHighlighting, syntaxTree } from "@codemirror/language";
import { EditorState, type Extension } from "@codemirror/state";
import { type Command, EditorView, highlightSpecialChars, keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { About } from "../protocol.ts";
import type { Workspace } from "../workspace.ts";
import { NAME, reindented, scheme, TAB_SIZE } from "./syntax.ts";

const DEFINED_NAME = new RegExp(`\\(define[\\s(]+(${NAME.source})`, "g");

export const definedIn = (text: string): string[] => Array.from(text.matchAll(DEFINED_NAME), ([, name]) => name);

/** Offers the built-ins, and what the user's files define. */
export function completionFrom(about: Promise<About>, workspace: Workspace): Extension {
  const complete = async (context: CompletionContext): Promise<CompletionResult | null> => {
    const word = context.matchBefore(NAME);
    const token = syntaxTree(context.state).resolveInner(context.pos, -1).name;
    if (/string|comment|number|atom/.test(token)) return null;
    if (!context.explicit && (word?.text.length ?? 0) < 2) return null;
    const { names, help } = await about;
    const meanings = new Map(
      help.flatMap(([, entries]) => entries.map(([call, what]) => [NAME.exec(call)?.[0], what])),
    );
    const defined = workspace.files.flatMap(({ text }) => definedIn(text));
    const option = (label: string): Completion => ({ label, detail: meanings.get(label) });
    const start = (word?.text ?? "").toLowerCase();
    const matching = [...new Set([...defined, ...names])].filter((name) => name.toLowerCase().startsWith(start));
    const options = matching.filter((name) => name !== word?.text).map(option);
    return { from: word?.from ?? context.pos, options };
  };
  // With nothing selected at first, Enter after a whole name still means Enter.
  return autocompletion({ override: [complete], selectOnOpen: false, icons: false, interactionDelay: 0 });
}

export const acceptFirstCompletion: Command = (view) =>
  (selectedCompletion(view.state) !== null || moveCompletionSelection(true)(view)) && acceptCompletion(view);

function indentBetween(view: EditorView, from: number, to: number): boolean {
  const changes = view.state.changes(reindented(view.state.doc, from, to));
  view.dispatch({ changes, selection: view.state.selection.map(changes, 1), userEvent: "input.type" });
  return true;
}

export const indentAll: Command = (view) => indentBetween(view, 0, view.state.doc.length);

export const indentLines: Command = (view) => {
  const { from, to } = view.state.selection.main;
  return indentBetween(view, from, to);
};

export const breakLine: Command = (view) => {
  view.dispatch(view.state.replaceSelection("\n"), { scrollIntoView: true, userEvent: "input.type" });
  return indentLines(view);
};

export const schemeEditing = (label: string): Extension => [
  scheme,
  syntaxHighlighting(classHighlighter),
  bracketMatching(),
  highlightSpecialChars(),
  history(),
  EditorState.tabSize.of(TAB_SIZE),
  EditorView.contentAttributes.of({ "aria-label": label }),
  keymap.of([{ key: "Enter", run: breakLine, shift: breakLine }, ...defaultKeymap, ...historyKeymap]),
];
