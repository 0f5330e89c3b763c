// Draws the Play view from its state.

import { type BoardView, type Note, SIDES, sideIcon } from "#shared/board.js";
import { html } from "#shared/dom.js";
import { moveText } from "#shared/replay.js";
import { byId, showChoices, showText } from "../elements.ts";
import { course } from "../embedded.ts";
import { describe, fileChoices, levelChoices, nameOf } from "../opponents.ts";
import type { GameFacts, Replay } from "../protocol.ts";
import type { Workspace } from "../workspace.ts";
import { awaitsPerson, FRIEND, isOver, landing, type Scene, type State, undoPoint } from "./state.ts";

export const YOU = "You";

export const FIELDS = {
  opponent: byId("play-opponent", HTMLSelectElement),
  side: byId("play-side", HTMLSelectElement),
  board: byId("play-board", HTMLSelectElement),
  size: byId("play-size", HTMLInputElement),
};

const VALUES = {
  win: { kind: "win", sign: "+", words: "wins" },
  draw: { kind: "draw", sign: "=", words: "draws" },
  loss: { kind: "loss", sign: "−", words: "loses" },
  unknown: { kind: "unknown", sign: "?", words: "not decided" },
} satisfies Record<string, Note>;

function status(
  state: State,
  { game, position: { winner, legal, turn }, failure }: Scene,
  opponent: string,
): (Node | string)[] {
  const { names, board } = state.sitting;
  if (winner !== null) return [sideIcon(winner), names[winner] === YOU ? "You win!" : `${names[winner]} wins.`];
  if (legal.length === 0) return ["A draw: the board is full."];
  if (failure)
    return [sideIcon(turn), `${opponent} ${board === course.game ? "forfeits" : `cannot play ${game.title}`}.`];
  if (state.sitting.opponent === FRIEND) return [sideIcon(turn), `${SIDES[turn]} to move`];
  return [sideIcon(turn), awaitsPerson(state) ? "Your move" : `${opponent} is thinking…`];
}

/** Where the game turned, and its last miss if that was another move. */
function moral({ story, verdict }: Replay): string {
  const miss = story?.misses.at(-1);
  const isNews = miss && miss.index !== story?.turning_point?.last;
  return `${story?.summary ?? verdict} ${isNews ? miss.text : ""}`;
}

function remark({ sitting }: State, scene: Scene, home: GameFacts): (Node | string)[] {
  if (scene.failure) {
    const excuse = sitting.board === course.game ? "" : `That is no fault in a program written for ${home.title}.`;
    return [excuse, html("pre", { class: excuse ? "aside" : "problem" }, scene.failure)];
  }
  if (scene.remark) return [scene.remark];
  if (isOver(scene)) return [scene.replay ? moral(scene.replay) : "Looking back over the game…"];
  const looking = matchMedia("(hover: none)").matches ? "Hold a finger on one" : "Point at one";
  return sitting.cells.length < 3 ? [`Choose a cell to play it. ${looking} to see the lines through it.`] : [];
}

function legend(state: State, { position, hasAllValues }: Scene): string {
  if (!state.showsValues || !awaitsPerson(state)) return "";
  const signs = Object.values(VALUES).map(({ sign, words }) => `${sign}\u00a0${words}`);
  return hasAllValues ? `For ${SIDES[position.turn]}: ${signs.join(", ")}.` : "Working out the values…";
}

function drawForm({ sitting, notice }: State, game: GameFacts, home: GameFacts, workspace: Workspace): void {
  const opponents = {
    Computer: levelChoices(game.levels),
    Person: [[FRIEND, "A friend"]],
    "Your programs": fileChoices(workspace),
  };
  showChoices(FIELDS.opponent, opponents, sitting.opponent);
  showText("play-level", notice ?? describe(sitting.opponent));
  FIELDS.side.value = `${sitting.side}`;
  byId("play-side-field").hidden = sitting.opponent === FRIEND;

  const named = [...(course.game === "qubic" ? [] : [[course.game, home.title]]), ["qubic", "4×4×4 cube"]];
  const isSquare = !named.some(([name]) => name === sitting.board);
  showChoices(FIELDS.board, { Boards: [...named, ["square", "N×N"]] }, isSquare ? "square" : sitting.board);
  byId("play-size-field").hidden = !isSquare;
  if (isSquare && document.activeElement !== FIELDS.size) FIELDS.size.value = `${game.rows}`;
}

/** `home` is the course's game. */
export function draw(state: State, board: BoardView, home: GameFacts, workspace: Workspace): void {
  const { sitting, earlier, scene, showsValues } = state;
  if (!scene) return;
  const { game, position, hint } = scene;
  const values = showsValues ? scene.values : undefined;
  const notes = new Map<number, Note>(values?.map(([cell, value]) => [cell, VALUES[value ?? "unknown"]]));
  if (hint) notes.set(hint.cell, { kind: "better", sign: "★", words: "the hint" });
  board.show(game, { ...position, guides: hint?.lines, notes, landing: (cell) => landing(scene, cell) });
  byId("play-status").replaceChildren(...status(state, scene, nameOf(sitting.opponent, workspace)));
  byId("remark").replaceChildren(...remark(state, scene, home));
  showText("legend", legend(state, scene));
  const move = (cell: number, at: number) =>
    html("li", { class: `side${at % 2}` }, `${at + 1}. ${moveText(game, cell)}`);
  byId("play-moves").replaceChildren(...sitting.cells.map(move));

  const button = (id: string) => byId(id, HTMLButtonElement);
  const undoesNewGame = undoPoint(sitting) < 0 && earlier.cells.length > 0;
  showText("undo", undoesNewGame ? "Last game" : "Undo");
  button("undo").disabled = undoPoint(sitting) < 0 && !undoesNewGame;
  button("values").ariaPressed = `${showsValues}`;
  for (const id of ["hint", "forced-win"]) button(id).disabled = !awaitsPerson(state);
  for (const id of ["hint", "values", "forced-win"]) button(id).hidden = isOver(scene);
  button("replay").hidden = !isOver(scene);
  button("replay").disabled = !scene.replay;
  drawForm(state, game, home, workspace);
}
