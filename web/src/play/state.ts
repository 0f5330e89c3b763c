// All that the Play view knows, and what follows from it.

import { course } from "../embedded.ts";
import type { GameFacts, Hint, Position, Progress, Replay } from "../protocol.ts";
import { keep, recall } from "../storage.ts";

export const FRIEND = "friend";

/** What the browser keeps of a game. */
export interface Sitting {
  board: string;
  cells: number[];
  /** A level, a file's key, or a friend. */
  opponent: string;
  /** The person's: 0 for X. */
  side: number;
  /** Who made the last move of each side. It stays true when the opponent or the sides are changed. */
  names: string[];
}

export interface State {
  sitting: Sitting;
  /** The game that the present one took the place of. */
  earlier: Sitting;
  showsValues: boolean;
  /** Why the page has changed a setting. */
  notice?: string;
  /** There is none while the library is asked about a new position. */
  scene?: Scene;
}

/** A position, with all that has been found out about it. It goes as a whole with the next move. */
export interface Scene {
  game: GameFacts;
  position: Position;
  remark?: string;
  isAdvising?: boolean;
  hint?: Hint;
  values?: Progress<"values">;
  hasAllValues?: boolean;
  /** Whether the opponent's move is left to the tab in which the person has moved. */
  awaitsOtherTab?: boolean;
  /** Why the opponent made no move. */
  failure?: string;
  replay?: Replay;
}

export const KEY = `play:${course.game}`;

export const FIRST_SITTING: Sitting = { board: course.game, cells: [], opponent: "blocker", side: 0, names: ["", ""] };

export function recalled(): State {
  const sample = { ...FIRST_SITTING, cells: [1] };
  const kept = recall(KEY, { sitting: sample, earlier: sample });
  return { sitting: FIRST_SITTING, earlier: FIRST_SITTING, ...kept, showsValues: false };
}

export const remember = ({ sitting, earlier }: State): boolean => keep(KEY, { sitting, earlier });

export const isPersons = ({ opponent, side }: Sitting, turn: number): boolean => opponent === FRIEND || turn === side;

export const isOver = ({ position }: Scene): boolean => position.legal.length === 0;

export const awaitsPerson = ({ sitting, scene }: State): boolean =>
  scene !== undefined && !isOver(scene) && isPersons(sitting, scene.position.turn);

/** How many moves were made before the last one of a person's, or -1. */
export const undoPoint = (sitting: Sitting): number =>
  sitting.cells.findLastIndex((_, index) => isPersons(sitting, index % 2));

/** Under gravity all the cells of a column share one move. */
export const landing = ({ game, position }: Scene, cell: number): number | undefined =>
  position.legal.find((legal) => game.moves[legal - 1] === game.moves[cell - 1]);
