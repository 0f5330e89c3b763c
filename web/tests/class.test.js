// The Class view, against what the command line makes of the same download.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { unzipSync } from "fflate";
import { LARGE_CLASS, moodleFiles, nameOf, player, SMALL_CLASS, zipOf } from "./classroom.js";
import { eventually, folderOf, PAGE, PHONE, qubic, source, Tab, visit } from "./harness.js";

const address = `${PAGE}#class`;

async function drop(tab, name, content) {
  await tab.page.evaluate(
    ([name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    },
    [name, [...Buffer.from(content)]],
  );
}

/** What the command line keeps in order to go on another day. The page has no such files. */
const STORES = ["verdicts.jsonl", "journal.jsonl"];

/** The texts in a folder, by their paths in it. */
function textsIn(folder) {
  const paths = readdirSync(folder, { recursive: true }).filter((path) => path.includes(".") && !STORES.includes(path));
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path), "utf8")]));
}

function withoutTimes(texts) {
  return { ...texts, "report.html": texts["report.html"].replaceAll(/<td>[\d.]+ m?s<\/td>/g, "") };
}

test("every file that the page makes of a class is the command line's", async (t) => {
  const programs = {
    ...SMALL_CLASS,
    "Zoë Faulty": source("web/tests/data/faulty.scm"),
    "Bo Broken": "(define (ABStartGame)",
    "Cy Crash": player("(car 5)"),
  };
  const zip = zipOf([...moodleFiles(programs), ["Pia Paper_9_assignsubmission_file_/essay.pdf", "%PDF-1.4"]]);
  const gradebook = "Identifier,Full name,Grade\nParticipant 705,Zoë Faulty,\nParticipant 5,Al Absent,\n";
  const folder = folderOf(t, { "class.zip": zip, "book.csv": gradebook, "canvas.csv": "Student,ID,Grade\nAl,1,\n" });
  const tournament = ["tournament", "class.zip", "--seed=7", "--playoff=3", `--exclude=${nameOf(1)}`];
  qubic(folder, "check", "class.zip", "--out=grades", "--gradebook=book.csv", "--column=Grade");
  qubic(folder, ...tournament, "--out=named");
  qubic(folder, ...tournament, "--out=anonymous", "--anonymous");

  const tab = await visit(t, { address });
  const saved = async (...buttons) => {
    const files = [];
    for (const button of buttons) files.push(await tab.download(button));
    return Object.fromEntries(files.map(({ name, text }) => [name, text]));
  };
  await drop(tab, "class.zip", zip);
  await tab.shows("#class-status", "9 students, of whom 7 can play.");
  await tab.shows("#students", /Bo Broken.*Cannot play.*Cy Crash.*Likely to forfeit: a trial game fails/s);
  await drop(tab, "torn.zip", zip.subarray(0, 200));
  await tab.shows("#class-problem", "torn.zip");

  await tab.press("Grade");
  await tab.shows("#grading-status", "Graded 9 students");
  const zipped = Object.entries(unzipSync((await tab.download("Save the feedback")).bytes));
  const feedback = Object.fromEntries(zipped.map(([path, bytes]) => [path, Buffer.from(bytes).toString()]));
  assert.deepEqual(await saved("Save grades.csv"), { "grades.csv": feedback["grades.csv"] });
  await tab.page.locator("#students tr", { hasText: "Zoë" }).getByRole("button").click();
  assert.equal(await tab.text(".reading pre"), feedback["feedback/Zoë Faulty_705.txt"]);
  await tab.page.keyboard.press("Escape");

  const books = ["canvas.csv", "book.csv"];
  tab.page.on("filechooser", (chooser) => chooser.setFiles(join(folder, books.shift())));
  await tab.field("Column").fill("Grade");
  await tab.press("Fill a gradebook");
  await tab.shows("#grading-status", "Cannot use canvas.csv: the download is from Moodle");
  assert.deepEqual({ ...feedback, ...(await saved("Fill a gradebook")) }, textsIn(join(folder, "grades")));
  await tab.shows("#grading-remarks", "Bo Broken");

  await tab.field(`${nameOf(1)} plays`).uncheck();
  await tab.field("Seed").fill("7");
  await tab.field("Playoff").fill("7");
  await tab.press("Play the tournament");
  await tab.shows("#event-status", "A playoff of 7 needs that many entrants, and 6 can play.");
  await tab.field("Playoff").fill("3");
  await tab.press("Play the tournament");
  await tab.shows("#event-status", "Played 34 games.");
  const named = await saved("Save the report", "Save standings.csv");
  assert.deepEqual(withoutTimes(named), withoutTimes(textsIn(join(folder, "named"))));

  await tab.field("Leave the names out").check();
  await tab.press("Play the tournament");
  await tab.shows("#live-rows", "Entrant 1");
  await tab.shows("#event-status", "Played 34 games.");
  const anonymous = await saved("Save the report", "Save standings.csv", "Save aliases.csv");
  assert.deepEqual(withoutTimes(anonymous), withoutTimes(textsIn(join(folder, "anonymous"))));
  assert.doesNotMatch(anonymous["report.html"], /Wolfeschlegelstein|ab\.scm|ABMakeMove/);
  assert.deepEqual(await tab.page.evaluate(() => Object.keys(localStorage)), []);
});

test("a program that never moves can be paused, and loses on time", async (t) => {
  const programs = { Al: player("(ABPlay 0)"), Bo: player("(ABPlay 5)") };
  const stuck = player("(if (< (length ABGame) 2) (ABPlay 9) (let spin () (spin)))");
  const tab = await visit(t, { address });
  await drop(tab, "class.zip", zipOf(moodleFiles({ ...programs, Cy: stuck })));
  await tab.shows("#class-status", "3 can play");
  await tab.field("Seconds a move").fill("2");
  await tab.press("Play the tournament");
  await tab.shows("#event-status", /Playing: [1-5] of 6/);
  await tab.press("Pause");
  await tab.shows("#event-status", /Paused after [1-5] game/);
  assert.match((await tab.download("Save the report")).text, /unfinished after [1-5] of 6 games/);
  await tab.press("Go on");
  await tab.shows("#event-status", "Played 6 games.");
  assert.match((await tab.download("Save the report")).text, /Cy<\/b> forfeited 4 games on time/);
});

test("a program that overflows the browser's stack costs nobody else a grade", async (t) => {
  const deep = player(`${"(let ((a 1)) ".repeat(950)}a${")".repeat(950)}`);
  const tab = await visit(t, { address });
  await drop(tab, "class.zip", zipOf(moodleFiles({ Al: deep, Bo: player("(ABPlay 0)") })));
  await tab.shows("#class-status", "2 students, of whom 1 can play.");
  await tab.press("Grade");
  await tab.shows("#grading-status", "Graded 2 students");
  await tab.shows("#students", /Al.*Not checked.*Bo.*\/ 100/s);
});

for (const [screen, options] of [
  ["projector", {}],
  ["phone", PHONE],
]) {
  test(`on a ${screen}, 25 students with long names play and are presented`, async (t) => {
    const tab = await visit(t, { address, ...options });
    await tab.page.locator("#class-game").fill("3x3");
    const buffer = zipOf(moodleFiles(LARGE_CLASS));
    await tab.page.locator("#class-picker").setInputFiles({ name: "class.zip", mimeType: "application/zip", buffer });
    await tab.shows("#class-status", "25 students, of whom 25 can play.");
    await tab.field("Title").fill("CS 101");
    await tab.press("Play the tournament");
    await tab.shows("#event-status", "Played 600 games.");
    for (const names of ["#students .name > span", "#live-rows .name"]) {
      assert.deepEqual((await tab.page.locator(names).allTextContents()).sort(), Object.keys(LARGE_CLASS));
    }
    await tab.fits("html, main, header, #class-view :is(.pane, .name)");
    await tab.sees("#views a");

    await tab.press("Present");
    const report = new Tab(tab.page.frameLocator(".report iframe"));
    await report.shows(".presenter h2", "Board 1 of 25");
    await tab.page.keyboard.press("Space");
    await report.shows(".presenter h2", "Board 2 of 25");
    await report.press("Close (Esc)");
    await report.shows("h1", "CS 101");
    for (let twice = 0; twice < 2; twice++) {
      await report.page.locator("#crosstable a").first().click();
      await report.has(1, ".replay[open]");
      await report.sees(".replay[open] .controls button");
      await report.press("Close (Esc)");
      await eventually(() => assert.doesNotMatch(tab.page.frames()[1].url(), /#game/));
    }
    await tab.press("Back to the class");
    await tab.has(25, "#live-rows tr:visible");
  });
}
