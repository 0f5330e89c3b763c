// report.html as `qubic tournament --out` writes it, on a projector and on a phone.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { LARGE_CLASS, nameOf, player, SMALL_CLASS } from "./classroom.js";
import { closeBrowser, eventually, folderOf, PHONE, qubic, visit } from "./harness.js";

after(closeBrowser);

function reportOf(t, programs, ...flags) {
  const folder = folderOf(t, Object.fromEntries(Object.entries(programs).map(([name, text]) => [`${name}.scm`, text])));
  const results = JSON.parse(qubic(folder, "tournament", ".", "--out=out", "--seed=1", "--json", ...flags));
  return { results, address: pathToFileURL(join(folder, "out/report.html")).href };
}

const large = reportOf({ after }, LARGE_CLASS, "--game=3x3", "--playoff=4", "--title=CS 101");
const crowd = Array.from({ length: 46 }, (_, number) => [`p${number}`, LARGE_CLASS[nameOf(10 + (number % 15))]]);
const huge = reportOf({ after }, Object.fromEntries(crowd), "--game=3x3", "--playoff=16");
const small = reportOf({ after }, SMALL_CLASS);
const [illegal, crashed] = ["illegal", "error"].map((why) => small.results.games.find(({ reason }) => reason === why));
const longest = small.results.games.toSorted((a, b) => b.moves.length - a.moves.length)[0];

const boxOf = (tab, selector) => tab.page.locator(selector).first().boundingBox();
const go = (tab, hash) => tab.page.evaluate((hash) => location.assign(hash), hash);

async function keys(tab, ...names) {
  for (const name of names) await tab.page.keyboard.press(name);
}

for (const [screen, options] of [
  ["projector", {}],
  ["phone", PHONE],
]) {
  test(`on a ${screen}, 25 long names are whole and stay in view, and the boards fit`, async (t) => {
    const tab = await visit(t, { address: large.address, ...options });
    assert.equal(await tab.text("h1"), "CS 101");
    assert.ok((await boxOf(tab, "#standings")).y >= 719, "the first screen shows no result");
    await tab.fits("html, .name, .greeting, .drawing");
    const names = large.results.standings.map(({ name }) => name);
    for (const table of ["#standings", "#crosstable"]) {
      assert.deepEqual(await tab.page.locator(`${table} .name`).allTextContents(), names);
      await tab.page.locator(`${table} tbody tr:first-child td:last-child`).scrollIntoViewIfNeeded();
      await tab.sees(`${table} tbody tr:first-child :is(.name, td:last-child)`);
    }
    assert.ok((await tab.page.locator("#vote .drawing", { hasText: "| X | O |" }).boundingBox()).height < 600);
  });

  test(`on a ${screen}, a replay's controls stay put, in view with the board and its text`, async (t) => {
    const tab = await visit(t, { address: `${small.address}#game-${longest.number}`, ...options });
    const forward = '.replay [aria-label^="Forward"]';
    const place = await boxOf(tab, forward);
    assert.ok(place.width >= 44 && place.height >= 44);
    for (const game of [longest, illegal, crashed]) {
      await go(tab, `#game-${game.number}`);
      await tab.shows(".replay h2", `Game ${game.number}`);
      assert.deepEqual(await tab.page.locator(".sides p").allTextContents(), [game.first, game.second]);
      for (const key of ["Home", "t", "End"]) {
        await keys(tab, key);
        assert.deepEqual(await boxOf(tab, forward), place);
        await tab.sees(".replay :is(.controls button, .board > svg, .status, .sides p)");
        await tab.fits(".replay :is(.sides, .status)");
      }
    }
    await tab.page.locator(".replay .excerpt mark").scrollIntoViewIfNeeded();
    await tab.fits(".replay .excerpt");
  });

  test(`on a ${screen}, the presentation keeps its secrets until their turn`, async (t) => {
    const tab = await visit(t, { address: large.address, ...options });
    await tab.page.getByRole("link", { name: "Present to the class" }).click();
    for (let board = 1; board <= 25; board++) {
      await tab.shows(".presenter h2", `Board ${board} of 25`);
      await tab.fits(".stage, .stage pre");
      await keys(tab, "Space");
    }
    for (const [heading, shown] of [
      ["Vote for", /^Board/],
      ["The authors", /Wolfeschlegelstein/],
    ]) {
      const cards = [];
      while ((await tab.text(".presenter h2")).startsWith(heading)) {
        await tab.fits(".stage, .stage .drawing");
        cards.push(...(await tab.page.locator(".stage article").allInnerTexts()));
        await tab.press("Next");
      }
      assert.equal(cards.filter((card) => shown.test(card)).length, 25);
      if (heading === "Vote for") assert.doesNotMatch(cards.join(), /Wolfeschlegelstein|AB/);
    }
    await tab.page.reload();
    await tab.shows(".presenter h2", "The ranks");

    const { standings } = large.results;
    for (const rank of new Set(standings.map(({ rank }) => rank).reverse())) {
      await keys(tab, "PageDown");
      const wanted = standings.filter((standing) => standing.rank >= rank).map(({ name }) => name);
      assert.deepEqual(await tab.page.locator(".ranks li > :nth-child(2)").allTextContents(), wanted);
    }
    await tab.sees(".ranks .newest, .presenter button");

    await keys(tab, "ArrowRight");
    await tab.has(4, ".stage .name:visible");
    for (let played = 0; played < 6; played++) {
      await tab.has(2 * played, ".stage a:visible");
      await tab.has(0, ".stage .champion:visible");
      await keys(tab, "ArrowRight");
      await tab.has(1, ".replay[open]");
      await keys(tab, "Home");
      await tab.has(0, ".replay[open] :is(.story, .values, .moves button):visible");
      await keys(tab, "End", played % 2 ? "ArrowRight" : "Space");
      await tab.has(0, ".replay[open]");
    }
    await tab.sees(".stage .champion");
    await tab.shows(".stage", /Wolfeschlegelstein \d+ wins [\d.]+–/);
  });

  test(`on a ${screen}, a large tournament lists one entrant's games, and its playoff fits the slides`, async (t) => {
    const tab = await visit(t, { address: huge.address, ...options });
    await tab.field("Entrant").selectOption("p7");
    await tab.has(90, "#opponents a");
    await tab.page.locator("#opponents a").first().click();
    await tab.shows(".replay .sides", "p7");
    await keys(tab, "End");
    await tab.shows(".replay .status", /beats|draw/);
    await go(tab, "#present");
    await tab.press("Playoff");
    await tab.has(screen === "phone" ? 4 : 8, ".stage .tie");
    await tab.fits(".stage");
  });
}

test("a forfeit's replay says so from the start, and marks the cell that was tried", async (t) => {
  const tab = await visit(t, { address: `${small.address}#game-${illegal.number}` });
  await tab.shows(".replay .fault", /forfeits by an illegal move.*\(1 1 1\) is taken/s);
  await keys(tab, "End");
  await tab.has(1, '.tile.tried[data-cell="1"]');
});

test("colours, backgrounds and reverse video are shown", async (t) => {
  const tab = await visit(t, { address: large.address });
  const look = (text) =>
    tab.page.getByText(text, { exact: true }).evaluate((run) => {
      const { color, backgroundColor } = getComputedStyle(run);
      return `${color} on ${backgroundColor}`;
    });
  assert.equal(await look("blue"), "rgb(255, 135, 0) on rgb(0, 0, 255)");
  assert.equal(await look("reversed"), "rgb(23, 32, 51) on rgb(238, 242, 250)");
});

test("a link names its game, and closing it leaves the page and its history as they were", async (t) => {
  const tab = await visit(t, { address: large.address });
  await tab.page.getByRole("link", { name: "Crosstable" }).click();
  const [{ first, second }] = large.results.games;
  const link = tab.page.locator('#crosstable [href="#game-1"]').first();
  assert.ok((await link.getAttribute("aria-label")).startsWith(`Game 1: ${first} against ${second}.`));
  await link.click();
  await tab.shows(".replay h2", "Game 1");
  const scrolled = await tab.page.evaluate(() => scrollY);
  await tab.page.mouse.move(200, 200);
  await tab.page.mouse.wheel(0, 900);
  await tab.press("Next game (N)");
  await keys(tab, "Space");
  await tab.shows(".replay h2", "Game 3");
  assert.equal(await tab.page.evaluate(() => scrollY), scrolled);
  await keys(tab, "Escape");
  await tab.page.waitForURL(/#crosstable$/);
  await tab.page.goBack();
  assert.equal(tab.page.url(), large.address);

  await go(tab, "#game-9999");
  await tab.shows(".unknown-game[open]", "This report has no game 9999.");
  await tab.press("Close");
  await eventually(() => assert.equal(tab.page.url(), large.address));
});

test("a lost game has its values, its turning point, its misses and the forced win", async (t) => {
  const playing = (cells) => player(`(ABPlay (list-ref '(${cells}) (quotient (length ABGame) 2)))`);
  const { address } = reportOf(t, { careless: playing("0 1 2 22"), straight: playing("48 53 58 63") });
  const tab = await visit(t, { address: `${address}#game-1` });
  await tab.shows(".replay .status", "careless starts.");
  await keys(tab, "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft");
  await tab.shows(".replay .status", "2. straight plays (1 1 4)");
  await tab.has(2, ".board .marker");
  await keys(tab, "End");
  await tab.shows(".replay .status", "straight beats careless with four in a line.");
  await tab.has(4, ".board .lit");
  await tab.has(8, ".bars > *");
  await tab.page.locator(".bars > :nth-child(6)").click();
  await tab.shows(".values", "After move 6: X wins with best play");
  await keys(tab, "t");
  await tab.shows(".values", "After move 7: O wins with best play");
  await tab.has(1, '.tile.mistake[data-cell="23"]');
  await tab.has(1, '.tile.better[data-cell="4"]');
  await tab.shows('.moment[aria-current="step"]', /careless.*\(1 4 1\)/);
  await tab.page.locator(".story .forced").click();
  await tab.shows(".replay .status", "wins by force.");
  await tab.has(4, ".board .lit");
  await tab.press("Back to the game");
  await tab.shows(".replay h2", "Game 1");
});

test("names, greetings and errors stay text", async (t) => {
  const [name, markup] = ["<img src=x onerror=document.title=1>", "</script></pre><!--<img src=x>"];
  const rude = player(`(error "${markup}")`).replace("Hello from AB!", `\\e[31m${markup}`);
  const programs = { [name]: rude, plain: player("(ABPlay 0)"), "<img>": "" };
  const tab = await visit(t, {
    address: `${reportOf(t, programs, "--playoff=2", `--title=${markup}`).address}#game-1`,
  });
  for (const selector of ["#authors", ".sides .side0", "#playoff"]) await tab.shows(selector, name);
  for (const selector of ["h1", ".fault"]) await tab.shows(selector, markup);
  await tab.shows("#vote .ink1", "</script></pre><!--<");
  await tab.has(0, "img");
});

test("Connect Four is replayed on a flat board", async (t) => {
  const programs = { left: player("(ABMarkMove 1)"), right: player("(ABMarkMove 7)") };
  const tab = await visit(t, { address: `${reportOf(t, programs, "--game=connect4").address}#game-2` });
  await keys(tab, "End");
  await tab.has(42, ".board .tile");
  await tab.has(4, ".board .lit");
  await tab.shows(".moves li", "1. column 7");
  await tab.shows(".story", "column 7");
});
