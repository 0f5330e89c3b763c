// What the page asks of a worker, and what it hears back. web/binding is the other side of each type.

import type { Layout } from "#shared/board.js";
import type { Replay } from "#shared/replay.js";

/** Texts by file name. */
export type Texts = Record<string, string>;

/** Lines and columns count from 1, and columns and lengths are in code points. Without a column it is a whole line. */
export interface Place {
  file: string;
  line: number;
  column?: number;
  length?: number;
}

/** An error as the command line prints it, with the place that it blames. */
export interface Problem {
  text: string;
  place: Place | null;
}

export type HelpEntry = [call: string, meaning: string, example?: string, result?: string];

export interface About {
  version: string;
  /** The most bytes that a file may have. */
  sourceLimit: number;
  defaultConfig: string;
  names: string[];
  help: { topic: string; entries: HelpEntry[] }[];
}

export interface Game extends Layout {
  /** As `--game` takes it. */
  name: string;
  title: string;
  lines: number[][];
  /** The levels of `qubic play` that know this board. */
  levels: string[];
  builtins: string[];
}

export interface Position {
  legal: number[];
  turn: number;
  winner: number | null;
  line: number[];
}

export type Program = { files: Texts; main: string };
export type Entrant = { builtin: string } | { program: Program };
export type Opponent = Entrant | { level: string };

export interface Output {
  classes: string;
  style?: string;
  text: string;
}

export type PromptAction =
  | { action: "open"; game: string; files: Texts; run: string[]; seed: number }
  | { action: "enter"; text: string; files?: Texts }
  | { action: "input"; line: string | null }
  | { action: "step" | "cancel" };

export interface PromptState {
  /** What the session needs next: a `step`, an `input`, or nothing. */
  needs: "step" | "input" | null;
  error: Problem | null;
  followed: { player: string; cells: number[]; line: number[] } | null;
}

export interface Finding {
  severity: "error" | "warning" | "unchecked";
  /** The helper file that the line is in, if it is not the program's own. */
  helper: string | null;
  line: number | null;
  summary: string;
  details: string[];
  calls: string;
  cells: number[] | null;
}

export interface Section {
  name: string;
  status: "passed" | "failed" | "unchecked" | "pending";
  /** Earned and possible. Loading has none. */
  points: [number, number] | null;
  findings: Finding[];
}

export interface Grades {
  score: number;
  possible: number;
  sections: Section[];
}

export interface MatchGame extends Replay {
  /** The side that the user's program played. */
  side: number;
  winner: number | null;
  /** The forfeit, if it was the user's program's. */
  forfeit: { problem: Problem; calls: string } | null;
}

/** A value of the library's, which the page only carries from one worker to another. */
type Carried<Name extends string> = { readonly carried: Name };

export interface Student {
  /** As the standings show it. */
  name: string;
  id: string | null;
  isLate: boolean;
  /** The name of the program that was taken. */
  file: string | null;
  submission: Carried<"submission">;
}

export interface Graded {
  /** There is none if the program could not be checked, through no fault of its own. */
  score: number | null;
  possible: number;
  feedback: string;
  result: Carried<"result">;
}

/** What the class is graded and played by. */
export interface Rules {
  game: string;
  config: string;
}

export interface EventPlan {
  game: string;
  /** One who does not play, and has no `whyNot`, is disqualified. */
  entries: (Student & { plays: boolean; whyNot?: string })[];
  title: string;
  games: number;
  playoff: number;
  seed: number;
  moveSeconds: number;
  isAnonymous: boolean;
}

export interface Fixture {
  names: [string, string];
  fixture: Carried<"fixture">;
}

export type EventFile = "report.html" | "standings.csv" | "aliases.csv";

export type GameRecord = Carried<"record">;

export interface Standings {
  played: number;
  total: number;
  rows: [rank: number, name: string, points: number, won: number, drawn: number, lost: number][];
}

type Nothing = Record<string, never>;
type Moves = { game: string; cells: number[] };

/** Each request, with its answer and what it reports on the way. */
export interface Requests {
  about: { given: Nothing; answer: About };
  game: { given: { game: string }; answer: Game };
  decode: { given: { bytes: Uint8Array }; answer: string };
  skeleton: { given: { game: string; initials: string }; answer: string };
  config: { given: { config: string }; answer: null };

  prompt: { given: PromptAction; answer: PromptState; news: Output[] };
  check: {
    given: { game: string; config: string; program: Program; seed: number };
    answer: Grades;
    news: Grades;
  };
  match: {
    given: { game: string; entrants: [Entrant, Entrant]; games: number; seed: number };
    answer: null;
    news: MatchGame;
  };

  position: { given: Moves; answer: Position };
  reply: { given: Moves & { opponent: Opponent; seed: number }; answer: number };
  hint: { given: Moves & { seed: number }; answer: { cell: number; purpose: string; lines: number[][] } };
  values: { given: Moves; answer: null; news: [cell: number, value: "win" | "draw" | "loss" | "unknown"][] };
  forcedWin: { given: Moves; answer: { cells: number[]; line: number[] } | null };

  /** `bytes` has the files one after another. */
  students: {
    given: { config: string; byFolder: boolean; files: [path: string, size: number][]; bytes: Uint8Array };
    answer: { students: Student[]; remarks: string[]; skipped: string[] };
  };
  /** Refused, with the reason, if the student cannot play. The answer is the slips. */
  tryOut: { given: { game: string } & Student; answer: string[] };
  /** With a `failure`, nothing is run, and the result says that the page could not check the program. */
  grade: { given: Rules & Student & { failure?: string }; answer: Graded };
  gradeFiles: {
    given: { results: Graded["result"][] };
    answer: { sheet: number[]; archive: number[]; copies: string[] };
  };
  gradebook: {
    given: { results: Graded["result"][]; column: string; bytes: Uint8Array };
    answer: { filled: number[]; grades: number; remarks: string[] };
  };

  /** Gives this worker the tournament that the next four are about, and answers with those who play in it. */
  openEvent: { given: EventPlan & { withShowcases: boolean }; answer: string[] };
  fixtures: { given: Nothing; answer: Fixture[] };
  playFixture: { given: Fixture; answer: GameRecord };
  addRecords: { given: { records: GameRecord[] }; answer: Standings };
  eventFiles: { given: Nothing; answer: Record<EventFile, string> };
}

export type Kind = keyof Requests;
export type NewsOf<K extends Kind> = Requests[K] extends { news: infer News } ? News : never;

/** The first message to a worker is the module. It answers the requests that follow in order. Their `bytes` go beside the JSON. */
export type ToWorker = WebAssembly.Module | { kind: Kind; bytes?: Uint8Array };
export type FromWorker = { news: unknown[] } | { answer: unknown } | { refusal: Problem } | { crash: string };
