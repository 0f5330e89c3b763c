// The Class view, against what the command line makes of the same download.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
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

/** Every game, with its story, as a report's script is given them. */
const replaysIn = (report) => JSON.parse(/id="replays">(.*?)<\/script>/s.exec(report)[1]);

test("the grades, the feedback and the gradebook are the command line's", async (t) => {
  const programs = { "Zoë Faulty": source("web/tests/data/faulty.scm"), "Bo Broken": "(define (ABStartGame)" };
  const zip = zipOf([...moodleFiles(programs), ["Pia Paper_9_assignsubmission_file_/essay.pdf", "%PDF-1.4"]]);
  const gradebook = "Identifier,Full name,Grade\nParticipant 700,Zoë Faulty,\nParticipant 5,Al Absent,\n";
  const folder = folderOf(t, { "class.zip": zip, "book.csv": gradebook });
  qubic(folder, "check", "class.zip", "--out=out", "--gradebook=book.csv", "--column=Grade");
  const written = (path) => readFileSync(join(folder, "out", path), "utf8");

  const tab = await visit(t, { address });
  await drop(tab, "class.zip", zip);
  await tab.shows("#class-status", "3 students, of whom 1 can play.");
  await tab.has(2, "#students .problem");
  await drop(tab, "torn.zip", zip.subarray(0, 200));
  await tab.shows("#class-problem", "torn.zip");
  await tab.press("Play the tournament");
  await tab.shows("#event-status", "That needs 2 students who play");

  await tab.press("Grade");
  await tab.shows("#grading-status", "Graded 3 students");
  assert.equal((await tab.download("Save grades.csv")).text, written("grades.csv"));
  assert.match((await tab.download("Save the feedback")).text, /^PK.*grades\.csv.*feedback\/Zoë Faulty_700\.txt/s);
  await tab.page.locator("#students tr", { hasText: "Zoë" }).getByRole("button").click();
  assert.equal(await tab.text(".reading pre"), written("feedback/Zoë Faulty_700.txt"));
  await tab.page.keyboard.press("Escape");

  await tab.field("Column").fill("Grade");
  tab.page.on("filechooser", (chooser) => chooser.setFiles(join(folder, "book.csv")));
  assert.deepEqual(await tab.download("Fill a gradebook"), {
    name: "book-filled.csv",
    text: written("book-filled.csv"),
  });
  await tab.shows("#grading-remarks", "Bo Broken");
  assert.deepEqual(await tab.page.evaluate(() => Object.keys(localStorage)), []);
});

test("the games are the command line's for the same seed, and can be shown without names", async (t) => {
  const zip = zipOf(moodleFiles(SMALL_CLASS));
  const folder = folderOf(t, { "class.zip": zip });
  qubic(folder, "tournament", "class.zip", "--out=out", "--seed=7", "--playoff=3", `--exclude=${nameOf(1)}`);

  const tab = await visit(t, { address });
  await drop(tab, "class.zip", zip);
  await tab.shows("#class-status", "5 can play");
  await tab.field(`${nameOf(1)} plays`).uncheck();
  await tab.field("Seed").fill("7");
  await tab.field("Playoff").fill("3");
  await tab.press("Play the tournament");
  await tab.shows("#event-status", "Played 16 games.");
  const { text } = await tab.download("Save the report");
  assert.deepEqual(replaysIn(text), replaysIn(readFileSync(join(folder, "out/report.html"), "utf8")));
  assert.ok(text.includes(`${nameOf(1)}</b>: disqualified`));

  await tab.field("Leave the names out").check();
  await tab.press("Play the tournament");
  await tab.shows("#live-rows", "Entrant 1");
  await tab.shows("#event-status", "Played 16 games.");
  assert.doesNotMatch((await tab.download("Save the report")).text, /Wolfeschlegelstein|ab\.scm|ABMakeMove/);
  assert.match((await tab.download("Save aliases.csv")).text, /Entrant 1,Maria/);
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
