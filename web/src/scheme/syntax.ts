// Reads Scheme just closely enough to colour it and indent it. The library's reader decides what it means.

import { StreamLanguage, StringStream } from "@codemirror/language";
import type { ChangeSpec, Text } from "@codemirror/state";
import { indentation, type OpenList, openedAt, withItem } from "./indent.ts";

interface ReadState {
  list?: OpenList;
  line: number;
  inString: boolean;
  commentDepth: number;
  /** A quote or the like has begun the item that follows. */
  isPrefixed: boolean;
}

export const TAB_SIZE = 8;
export const NAME = /[^\s()[\]{}"';`,]+/;
const ATOM = new RegExp(`^(#\\\\.)?(\\|[^|]*\\||${NAME.source})*`, "u");
const PREFIX = /^(#?(,@|['`,])|#[;&]|#[a-z]*(?=[([{"]))/;
const NUMBER = /^([+-]?(\d+\/\d+|(\d+\.?\d*|\.\d+)(e[+-]?\d+)?)|#[xbo][\da-f]+)$/i;
const KEYWORD =
  /^(define.*|lambda|λ|(let|letrec)\*?(-values)?|if|cond|else|case|when|unless|and|or|begin0?|set!|do|quote|for\*?(\/.+)?|match|struct|require|provide)$/;

function readString(stream: StringStream, state: ReadState): string {
  stream.match(/^([^"\\]|\\.?)*/);
  state.inString = !stream.eat('"');
  return "string";
}

function readComment(stream: StringStream, state: ReadState): string {
  while (state.commentDepth > 0 && !stream.eol()) {
    if (stream.match("|#")) state.commentDepth -= 1;
    else if (stream.match("#|")) state.commentDepth += 1;
    else stream.next();
  }
  return "comment";
}

function styleOf(atom: string, list?: OpenList): string | null {
  if (NUMBER.test(atom)) return "number";
  if (atom.startsWith("#")) return "atom";
  if (list?.count === 0 && KEYWORD.test(atom)) return "keyword";
  const named = list?.count === 0 && list.parent?.count === 2 ? list.parent : list?.count === 1 ? list : undefined;
  return named?.head?.startsWith("define") ? "variableName.definition" : null;
}

function readItem(stream: StringStream, state: ReadState): string | null {
  const { list, line, isPrefixed } = state;
  const column = stream.column();
  const count = (name?: string) => {
    if (list && !isPrefixed) state.list = withItem(list, line, column, name);
  };
  state.isPrefixed = Boolean(stream.match(PREFIX));
  if (state.isPrefixed) {
    count();
    return "atom";
  }
  if (stream.eat(/[([{]/)) {
    count();
    state.list = openedAt(column, state.list);
    return "bracket";
  }
  if (stream.eat('"')) {
    count();
    return readString(stream, state);
  }
  stream.match(ATOM);
  const style = isPrefixed ? "atom" : styleOf(stream.current(), list);
  count(style === "number" || style === "atom" ? undefined : stream.current());
  return style;
}

const startState = (): ReadState => ({ line: 0, inString: false, commentDepth: 0, isPrefixed: false });

function token(stream: StringStream, state: ReadState): string | null {
  if (stream.sol()) state.line += 1;
  if (state.inString) return readString(stream, state);
  if (state.commentDepth === 0 && stream.match("#|")) state.commentDepth = 1;
  if (state.commentDepth > 0) return readComment(stream, state);
  if (stream.eatSpace()) return null;
  if (stream.match(/^;.*/s)) return "comment";
  if (stream.match(/^#lang .*/)) return "keyword";
  if (!stream.eat(/[)\]}]/)) return readItem(stream, state);
  [state.list, state.isPrefixed] = [state.list?.parent, false];
  return "bracket";
}

export const scheme = StreamLanguage.define({
  name: "scheme",
  startState,
  token,
  languageData: { commentTokens: { line: ";" }, wordChars: "-?!*<>=/+" },
});

function readLine(line: string, state: ReadState): void {
  for (const stream = new StringStream(line, TAB_SIZE, 1); !stream.eol(); stream.start = stream.pos)
    token(stream, state);
}

const isInText = (state: ReadState) => state.inString || state.commentDepth > 0;

/** Whether a list, a string or a comment is still open at the end of the text. */
export function isUnfinished(text: string): boolean {
  const state = startState();
  for (const line of text.split("\n")) readLine(line, state);
  return state.list !== undefined || isInText(state);
}

/** The changes that indent the lines from one offset to another. Of several lines, the blank ones are left empty. */
export function reindented(doc: Text, from: number, to: number): ChangeSpec[] {
  const [state, changes] = [startState(), [] as ChangeSpec[]];
  const [first, last] = [doc.lineAt(from).number, doc.lineAt(to).number];
  for (let number = 1; number <= last; number++) {
    const line = doc.line(number);
    const code = line.text.trimStart();
    const old = line.text.slice(0, line.length - code.length);
    const width = code === "" && first < last ? 0 : indentation(state.list);
    const insert = number < first || isInText(state) ? old : " ".repeat(width);
    if (insert !== old) changes.push({ from: line.from, to: line.from + old.length, insert });
    readLine(insert + code, state);
  }
  return changes;
}
