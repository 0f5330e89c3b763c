// Play, by mouse, keyboard and touch.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, PAGE, PHONE, source, visit } from "./harness.js";

const tile = (tab, cell) => tab.page.locator(`#play-area .tile[data-cell="${cell}"]`);

async function playing(t, opponent, options) {
  const tab = await visit(t, { address: `${PAGE}#play`, ...options });
  await tab.shows("#play-status", "Your move");
  await tab.field("Opponent").selectOption({ label: opponent });
  return tab;
}

/** Each move is followed by `replies` of the opponent's. */
async function mark(tab, cells, replies = 0) {
  for (const cell of cells) {
    const count = await tab.page.locator("#play-moves li").count();
    await tile(tab, cell).click();
    await tab.has(count + 1 + replies, "#play-moves li");
  }
}

async function hinted(tab) {
  await tab.press("Hint");
  await tab.shows("#advice", "★");
  return tab.page.locator("#play-area .tile.better").getAttribute("data-cell");
}

test("friends play to a win, with hints that give their reasons", async (t) => {
  const tab = await playing(t, "A friend");
  await hinted(tab);
  await tab.shows("#advice", "starts a forced win");
  await mark(tab, [2, 64, 3, 47, 5, 31, 9, 55]);
  await tile(tab, 2).click();
  await tab.shows("#advice", "(1 2 1) is taken");
  for (const [cell, reason] of [
    ["1", "forks"],
    [undefined, "blocks"],
    [undefined, "wins"],
  ]) {
    const hint = await hinted(tab);
    await tab.shows("#advice", reason);
    assert.equal(hint, cell ?? hint);
    await mark(tab, [hint]);
  }
  await tab.shows("#play-status", "X wins!");
  await tab.has(4, "#play-area .lit");
  await tab.press("Undo");
  await tab.shows("#play-status", "X to move");
});

test("pointing shows a cell's lines, dragging turns the cube, and Flat lays it out", async (t) => {
  const tab = await playing(t, "A friend");
  await tile(tab, 22).hover();
  await tab.shows("#play-area .caption", "(2 2 2): empty, on 7 lines");
  await tab.has(7, "#play-area .through");
  const before = await tile(tab, 1).boundingBox();
  await tab.page.mouse.down();
  await tab.page.mouse.move(700, 400, { steps: 4 });
  await tab.page.mouse.up();
  assert.notDeepEqual(await tile(tab, 1).boundingBox(), before);
  await tab.has(0, "#play-moves li");
  await tab.press("Flat");
  const { width, height } = await tile(tab, 1).boundingBox();
  assert.equal(Math.round(width), Math.round(height));
  await mark(tab, [64]);
  await tab.shows("#play-moves", "1. (4 4 4)");
});

test("the keyboard reaches any cell", async (t) => {
  const tab = await playing(t, "A friend");
  await tab.page.locator("#theme").focus();
  for (const key of ["Tab", "ArrowRight", "ArrowUp", "PageUp", "PageUp", "Enter"]) await tab.page.keyboard.press(key);
  await tab.shows("#play-moves", "1. (2 2 3)");
  await tab.shows("#play-area .caption", "(2 2 3): X");
});

test("each level answers, on the cube and on N×N, and undo goes back to one's own turn", async (t) => {
  const tab = await playing(t, "Reference");
  await mark(tab, [1], 1);
  for (const board of ["qubic", "square"]) {
    await tab.page.locator("#play-board").selectOption(board);
    for (const level of ["Random", "Smart", "Strong"]) {
      await tab.press("New game");
      await tab.has(0, "#play-moves li");
      await tab.field("Opponent").selectOption({ label: level });
      await mark(tab, [1], 1);
    }
  }
  await tab.shows("#play-moves", "2. (2 2)");
  await tab.press("Undo");
  await tab.has(0, "#play-moves li");
  await tab.field("Size N").fill("30");
  await tab.field("You play").selectOption("1");
  await tab.has(900, "#play-area .tile");
  await tab.has(1, "#play-moves li");
});

test("values are shown on the cells, and a forced win is played out", async (t) => {
  const tab = await playing(t, "A friend");
  await tab.page.locator("#play-board").selectOption("square");
  await tab.has(9, "#play-area .tile");
  await mark(tab, [1]);
  await tab.press("Values");
  await tab.has(7, "#play-area .tile.loss");
  await tab.has(1, '#play-area .draw[data-cell="5"]');
  await tab.press("Forced win");
  await tab.shows("#advice", "No forced win for O");
  await mark(tab, [2]);
  await tab.press("Forced win");
  await tab.shows(".replay .status", "X wins by force");
  await tab.has(3, ".replay .lit");
  await tab.page.keyboard.press("Escape");
  await tab.has(2, "#play-moves li");
});

test("the program in the editor plays, and forfeits with its error", async (t) => {
  const tab = await visit(t);
  const program = source("web/tests/data/faulty.scm");
  await tab.openFiles({
    "mine.scm": program.replace("(define (ABMakeMove)", "$& (when (> (length ABGame) 2) (car 5))"),
  });
  await tab.page.getByRole("link", { name: "Play" }).click();
  await tab.shows("#play-status", "Your move");
  await tab.field("Opponent").selectOption({ label: "mine.scm" });
  await mark(tab, [1], 1);
  await mark(tab, [await hinted(tab)]);
  await tab.shows("#play-status", "mine.scm forfeits");
  await tab.shows("#advice", "car: ");
});

test("on a phone the board and its buttons fit, and a touch plays", async (t) => {
  const tab = await playing(t, "Smart", PHONE);
  await tile(tab, 43).tap();
  await tab.shows("#play-moves", /1. \(3 3 3\)2\./);
  await eventually(async () => {
    await tab.page.locator("#play-status").scrollIntoViewIfNeeded();
    for (const part of ["#play-status", "#play-area", "#forced-win", "#advice", "#theme"]) {
      const { x, y, width, height } = await tab.page.locator(part).boundingBox();
      assert.ok(x >= 0 && y >= 0 && x + width <= 390 && y + height <= 720, part);
    }
  });
  assert.ok((await tile(tab, 1).boundingBox()).width >= 32);
});
