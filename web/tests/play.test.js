// Play, by mouse, keyboard and touch.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { closeBrowser, eventually, folderOf, PAGE, PHONE, source, Tab, visit } from "./harness.js";

after(closeBrowser);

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
    await tab.touchOrClick(tile(tab, cell));
    await tab.has(count + 1 + replies, "#play-moves li");
  }
}

async function hinted(tab) {
  await tab.press("Hint");
  await tab.shows("#advice", "★");
  return tab.page.locator("#play-area .tile.better").getAttribute("data-cell");
}

test("friends play to a win, with hints that give their reasons, and the game has its story", async (t) => {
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
  await tab.shows("#play-status", "X wins.");
  await tab.has(4, "#play-area .lit");
  await tab.field("Opponent").selectOption({ label: "Random" });
  await tab.shows("#advice", /O played \(\d \d \d\)|O never|lost from/i);
  await tab.shows("#play-status", "X wins.");
  await tab.press("Replay");
  await tab.has(11, ".replay .bars > *");
  await tab.page.keyboard.press("Escape");
  await tab.field("Opponent").selectOption({ label: "A friend" });
  await tab.press("Undo");
  await tab.shows("#play-status", "X to move");
});

test("pointing shows a cell's lines, dragging turns the cube, Flat lays it out, and the keyboard reaches any cell", async (t) => {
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

  await tab.press("New game");
  await tab.has(0, "#play-moves li");
  await tab.page.locator("#theme").focus();
  for (const key of ["Tab", "ArrowRight", "ArrowUp", "PageUp", "PageUp", "Enter"]) await tab.page.keyboard.press(key);
  await tab.shows("#play-moves", "1. (2 2 3)");
  await tab.shows("#play-area .caption", "(2 2 3): X");
});

test("each level answers, on the cube and on N×N, and undo goes back to one's own turn", async (t) => {
  const tab = await playing(t, "Random");
  const tryLevels = async (...levels) => {
    for (const level of levels) {
      await tab.press("New game");
      await tab.has(0, "#play-moves li");
      await tab.field("Opponent").selectOption({ label: level });
      await tab.shows("#play-level", `${level} `);
      await mark(tab, [1], 1);
    }
  };
  await tryLevels("Random", "Blocker", "Smart", "Perfect", "Reference");
  await tab.page.locator("#play-board").selectOption("square");
  await tab.shows("#play-level", /Reference does not play 3×3.*you now play Strong/);
  await tryLevels("Smart", "Strong");
  await tab.shows("#play-moves", "2. (2 2)");
  await tab.press("Undo");
  await tab.has(0, "#play-moves li");
  await tab.field("Size N").fill("30");
  await tab.page.keyboard.press("Tab");
  await tab.has(900, "#play-area .tile");
  await tab.field("Size N").fill("40");
  await tab.page.keyboard.press("Tab");
  await tab.shows("#play-level", "from 3 to 30");
  await tab.field("You play").selectOption("1");
  await tab.has(1, "#play-moves li");
  assert.equal(await tab.field("Size N").inputValue(), "30");
});

test("a game outlasts a reload, a change of sides and New game", async (t) => {
  const tab = await playing(t, "Smart");
  await mark(tab, [22], 1);
  const moves = await tab.text("#play-moves");
  await tab.field("You play").selectOption("1");
  await tab.has(3, "#play-moves li");
  await tab.page.reload();
  await tab.shows("#play-moves", `${moves}3.`);
  await tab.press("New game");
  await tab.has(1, "#play-moves li");
  await tab.press("Last game");
  await tab.shows("#play-moves", `${moves}3.`);
  await tab.shows("#play-level", "Smart");
});

test("two tabs show one game", async (t) => {
  const tab = await playing(t, "Smart");
  const other = await Tab.open(tab.page.context(), `${PAGE}#play`);
  await mark(tab, [22], 1);
  await other.has(2, "#play-moves li");
  await other.field("Opponent").selectOption({ label: "A friend" });
  await tab.page.reload();
  await tab.has(2, "#play-moves li");
  assert.equal(await tab.text("#play-moves"), await other.text("#play-moves"));
});

test("under gravity, pointing shows where the marker lands, and a column is full", async (t) => {
  const page = readFileSync(new URL(PAGE), "utf8").replace('"game": "qubic"', '"game": "connect4"');
  const tab = await playing(t, "A friend", {
    address: `${pathToFileURL(folderOf(t, { "c.html": page }))}/c.html#play`,
  });
  await tile(tab, 36).hover();
  await tab.has(1, '#play-area .pointed[data-cell="1"]');
  await mark(tab, Array(6).fill(36));
  await tile(tab, 36).click();
  await tab.shows("#advice", "Column 1 is full.");
  await tab.openFiles({ "a.scm": "" });
  assert.doesNotMatch(await tab.answer("(XXXStartGame) (XXXMarkMove 4) (help)"), /cube|plane|error/);
  await tab.has(1, '#followed .last[data-cell="4"]');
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
  await tab.page.locator("#forced-win").dblclick();
  await tab.shows(".replay .status", "X wins by force");
  await tab.has(3, ".replay .lit");
  await tab.page.keyboard.press("Escape");
  await tab.has(0, ".replay");
  await tab.has(2, "#play-moves li");
  await tab.go("Help");
  await tab.go("Play");
  await tab.press("Forced win");
  await tab.has(1, ".replay");
  await tab.page.goBack();
  await tab.has(0, ".replay");
  await tab.shows("#views [aria-current]", "Play");
});

test("the program in the editor plays, and forfeits with its error", async (t) => {
  const tab = await visit(t);
  const program = source("web/tests/data/faulty.scm");
  await tab.openFiles({
    "mine.scm": program.replace("(define (ABMakeMove)", "$& (when (> (length ABGame) 2) (car 5))"),
  });
  await tab.go("Play");
  await tab.shows("#play-status", "Your move");
  await tab.field("Opponent").selectOption({ label: "mine.scm" });
  await mark(tab, [1], 1);
  await tab.go("Write");
  await tab.press("Rename");
  await tab.page.keyboard.type("ours\n");
  await tab.go("Play");
  await mark(tab, [await hinted(tab)]);
  await tab.shows("#play-status", "ours.scm forfeits");
  await tab.shows("#advice", "car: ");
  await tab.page.locator("#play-board").selectOption("square");
  await tab.has(9, "#play-area .tile");
  await mark(tab, [1]);
  await tab.shows("#play-status", "ours.scm cannot play 3×3");
});

test("on a phone all the controls are in view, a touch plays, and a long one shows the lines", async (t) => {
  const tab = await playing(t, "A friend", PHONE);
  const { x, y, width } = await eventually(async () => (await tile(tab, 22).boundingBox()) ?? assert.fail());
  assert.ok(width >= 32);
  const devtools = await tab.page.context().newCDPSession(tab.page);
  const timestamp = Date.now() / 1000;
  await devtools.send("Input.dispatchTouchEvent", {
    type: "touchStart",
    touchPoints: [{ x: x + 9, y: y + 9 }],
    timestamp,
  });
  await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [], timestamp: timestamp + 1 });
  await tab.shows("#play-area .caption", "(2 2 2): empty, on 7 lines");
  await tab.sees("#play-status, #play-actions button:visible, #advice, #play-form select:visible, #theme");
  await mark(tab, [1, 2, 22, 3, 43, 5, 64]);
  await tab.has(1, "#play-area .beam");
  await tab.sees("#replay, #new-game");
});
