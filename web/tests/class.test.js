// The Class view, against what the command line makes of the same download.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { unzipSync } from "fflate";
import { LARGE_CLASS, moodleFiles, nameOf, player, SMALL_CLASS, zipOf } from "./classroom.js";
import { closeBrowser, eventually, folderOf, PAGE, PHONE, qubic, source, Tab, visit, withoutFlags } from "./harness.js";

after(closeBrowser);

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

const textsOf = (zip) =>
  Object.fromEntries(
    Object.entries(unzipSync(zip)).map(([path, bytes]) => [path, Buffer.from(bytes).toString("latin1")]),
  );

/** The texts in a folder, by their paths in it. */
function textsIn(folder) {
  const paths = readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile());
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path), "latin1")]));
}

/** Without the times, and the files that hold times or are only for the command. */
function comparable(texts) {
  const isMade = ([path]) => !/^(submissions\/|class\.json|course\.toml|journal|verdicts|\.lock)/.test(path);
  const untimed = ([path, text]) =>
    path.endsWith(".zip")
      ? [path, comparable(textsOf(Buffer.from(text, "latin1")))]
      : [path, withoutFlags(text).replaceAll(/<td>[\d.]+ m?s<\/td>/g, "")];
  return Object.fromEntries(Object.entries(texts).filter(isMade).map(untimed));
}

const savedClass = async (tab) => (await tab.download("Save the class")).bytes;

async function enter(tab, label, text) {
  await tab.field(label).fill(text);
  await tab.page.keyboard.press("Tab");
}

test("every file that the page makes of a class is the command line's, and either goes on from the other's", async (t) => {
  const programs = {
    ...SMALL_CLASS,
    "Zoë Faulty": source("web/tests/data/faulty.scm"),
    "Bo Broken": "(define (ABStartGame)",
    "Cy Crash": player("(car 5)"),
  };
  const files = [...moodleFiles(programs), ["Pia Paper_9_assignsubmission_file_/essay.pdf", "%PDF-1.4"]];
  const gradebook = "Identifier,Full name,Grade\nParticipant 705,Zoë Faulty,\nParticipant 5,Al Absent,\n";
  // The search for suspects is slow, and counts its work a little differently in each front end.
  const config = "suspects = false";
  const unpacked = Object.fromEntries(files.map(([path, text]) => [`submissions/${path}`, text]));
  const folder = folderOf(t, { ...unpacked, "book.csv": gradebook, "course.toml": config });
  qubic(folder, "check", "submissions", "--out=out", "--config=course.toml", "--gradebook=book.csv", "--column=Grade");
  const tournament = ["tournament", "submissions", "--seed=7", "--out=out"];
  qubic(folder, ...tournament, "--playoff=3", `--exclude=${nameOf(1)}`);

  const tab = await visit(t);
  await drop(tab, "class.zip", zipOf(files));
  await tab.shows("#class-status", "9 students, of whom 7 can play, though 1 may forfeit.");
  await drop(tab, "course.toml", config);
  await tab.shows("#class-config", "course.toml");
  await drop(tab, "torn.zip", zipOf(files).subarray(0, 200));
  await tab.shows("#class-problem", "torn.zip");
  await tab.press("Grade");
  await tab.shows("#grading-status", "Graded 9 of 9 students.");
  await tab.page.locator("#students tr", { hasText: "Zoë" }).getByTitle("Read the feedback").click();
  assert.equal(
    await tab.text(".reading pre"),
    withoutFlags(readFileSync(join(folder, "out/feedback/Zoë Faulty_705.txt"), "utf8")),
  );
  await tab.page.keyboard.press("Escape");
  const upload = Object.keys(textsOf((await tab.download("Save the feedback")).bytes));
  assert.ok(upload.length === 9 && upload.every((path) => path.endsWith("_assignsubmission_file/feedback.txt")));

  await drop(tab, "canvas.csv", "Student,ID,Grade\nAl,1,\n");
  await tab.shows("#class-problem", "cannot use canvas.csv: the download is from Moodle");
  await drop(tab, "book.csv", gradebook);
  await tab.field("Column of book.csv").selectOption("Grade");
  await tab.shows("#gradebook-remarks", /Grades put in book-filled.csv: 1.*Bo Broken/s);

  await tab.press("Tournament");
  await tab.shows("#entrants", /Bo Broken.*Cannot play.*Cy Crash.*Likely to forfeit: a trial game fails/s);
  await tab.field(`${nameOf(1)} plays`).uncheck();
  await enter(tab, "Seed", "7");
  await enter(tab, "Playoff", "7");
  await tab.press("Play the tournament");
  await tab.shows("#event-status", "A playoff of 7 needs that many entrants, and 6 can play.");
  await enter(tab, "Playoff", "3");
  await tab.press("Play the tournament");
  await tab.shows("#event-status", "Played 34 games.");
  await tab.shows("#champion", "Champion: Zoë Faulty");
  assert.doesNotMatch(await tab.page.locator("#class-view").innerText(), /\/ 100|70\d/);
  assert.deepEqual(comparable(textsOf(await savedClass(tab))), comparable(textsIn(join(folder, "out"))));

  // What is saved follows the form at once, and no game is played again for it.
  await tab.field("Leave the names out").check();
  await tab.field("Title").fill("Cup");
  const saved = await savedClass(tab);
  await tab.shows("#live-standings", /Cup.*Entrant 1/s);
  qubic(folder, ...tournament, "--anonymous", "--title=Cup");
  assert.deepEqual(comparable(textsOf(saved)), comparable(textsIn(join(folder, "out"))));
  assert.doesNotMatch(textsOf(saved)["report.html"], /Wolfeschlegelstein|ab\.scm|ABMakeMove/);
  assert.deepEqual(await tab.page.evaluate(() => Object.keys(localStorage)), []);

  const later = folderOf(t, unzipSync(saved));
  qubic(later, "tournament", "submissions", "--out=.");
  qubic(later, "check", "submissions", "--out=.", "--config=course.toml");
  assert.equal(textsIn(later)["journal.jsonl"], textsOf(saved)["journal.jsonl"]);
  assert.deepEqual(comparable(textsIn(later)), comparable(textsOf(saved)));
});

test("a class goes on another day with late work, and nothing of it is lost without a question", async (t) => {
  const programs = { Al: player("(ABPlay 0)"), Bo: player("(ABPlay 5)"), Cy: player("(ABPlay 9)") };
  const first = await visit(t, { address });
  await drop(first, "class.zip", zipOf(moodleFiles(programs)));
  await first.press("Grade");
  await first.shows("#grading-status", "Graded 3 of 3 students.");
  await enter(first, "Adjustment for Al", "five");
  await first.shows("#class-problem", "`five` is no number");
  await enter(first, "Adjustment for Al", "+5");
  await enter(first, "Comment for Al", "Nice board");
  await first.press("Tournament");
  await first.field("Cy plays").uncheck();
  await first.press("Play the tournament");
  await first.shows("#event-status", "Played 2 games.");
  await first.field("Title").press("Enter");
  await first.press("Close the class");
  await first.press("Cancel");
  await first.shows("#event-status", "Played 2 games.");

  const tab = await visit(t);
  await drop(tab, "qubic-class.zip", await savedClass(first));
  await tab.shows("#grading-status", "Graded 3 of 3 students.");
  assert.equal(await tab.field("Comment for Al").inputValue(), "Nice board");
  const sheet = (await tab.download("Save grades.csv")).text;
  assert.match(sheet, /\nCy,702,.*,disqualified,/);
  await drop(tab, "grades.csv", sheet.replace("Nice board", "Fine board"));
  await tab.press("Change it");
  await eventually(async () => assert.equal(await tab.field("Comment for Al").inputValue(), "Fine board"));

  const [, resubmitted, , late] = moodleFiles({ ...programs, Bo: player("(ABPlay 6)"), Di: player("(ABPlay 20)") });
  await drop(tab, "late.zip", zipOf([late, [resubmitted[0].replace("ab.scm", "new.scm"), resubmitted[1]]]));
  await tab.shows("dialog", "Adds Di. Replaces the files of Bo.");
  await tab.press("Change it");
  await tab.shows("#students", /Bo.*graded on an earlier program/s);
  await tab.shows("#grading-status", "Graded 2 of 4 students.");
  await tab.press("Remove Bo");
  await tab.press("Remove");
  await tab.shows("#grading-status", "Graded 2 of 3 students.");
  await drop(tab, "course.toml", "[points]\nWinP = 1");
  await tab.shows("#students", /Al.*graded under other settings/s);
  await tab.press("Grade");
  await tab.shows("#grading-status", "Graded 3 of 3 students.");
  assert.match((await tab.download("Save grades.csv")).text, /\nAl,700,48.55,5,53.55,86,Fine board,/);
  await tab.press("Tournament");
  await tab.shows("#event-status", "Unfinished: 0 of 2 games");
  assert.equal(await tab.field("Cy plays").isChecked(), false);
});

test("an earlier download replaces no later work, whether it comes with it or after it", async (t) => {
  const first = zipOf([
    ["ashann_1101_5001_game.scm", player("(ABPlay 0)")],
    ["birchbo_1102_5002_game.scm", source("web/tests/data/faulty.scm")],
  ]);
  const late = zipOf([["birchbo_LATE_1102_5010_game.scm", player("(ABPlay 5)")]]);
  const tab = await visit(t, { address });
  await tab.page.locator("#class-picker").setInputFiles(join(folderOf(t, { "late.zip": late }), "late.zip"));
  await tab.shows("#class-status", "1 student");
  await drop(tab, "first.zip", first);
  await tab.shows("dialog", "Adds ashann. Keeps the later work of birchbo.");
  await tab.press("Change it");
  const together = await visit(t, { address });
  const folder = folderOf(t, { "first.zip": first, "late.zip": late });
  await together.page.locator("#class-picker").setInputFiles([join(folder, "first.zip"), join(folder, "late.zip")]);
  for (const one of [tab, together]) {
    await one.shows("#class-status", "2 students");
    assert.deepEqual(
      Object.keys(textsOf(await savedClass(one))).filter((path) => path.includes("birchbo")),
      ["submissions/birchbo_LATE_1102_5010_game.scm"],
    );
  }
});

test("the grades come first, and the search for their causes can be stopped and taken up again", async (t) => {
  const faulty = source("web/tests/data/faulty.scm");
  const programs = {
    Al: faulty.replace("(cons move ABGame)", "(cons ABGame move)"),
    Bo: faulty.replace("'X)", "'X))"),
  };
  const tab = await visit(t, { address });
  await drop(tab, "class.zip", zipOf(moodleFiles(programs)));
  await tab.page.locator("#grading-status").evaluate((status) => {
    const observer = new MutationObserver(() => {
      if (!status.textContent.includes("Looking")) return;
      observer.disconnect();
      document.getElementById("stop-grading").click();
    });
    observer.observe(status, { childList: true });
  });
  await tab.press("Grade");
  await tab.shows("#grading-status", "Graded 2 of 2 students. Grade looks for the lines at fault in 2 programs.");
  const scores = () => tab.page.getByTitle("Read the feedback").allTextContents();
  const before = await scores();
  await tab.press("Grade");
  await tab.shows("#grading-status", "Choose a score");
  assert.deepEqual(await scores(), before);
  await tab.shows("#class-concerns", /Bo.*one bracket from/);
  await tab.page.getByTitle("Read the feedback").first().click();
  await tab.shows(".reading pre", "line 14, in ABMarkMove");
});

test("a program that never moves can be paused, and loses on time", async (t) => {
  const programs = { Al: player("(ABPlay 0)"), Bo: player("(ABPlay 5)") };
  const stuck = player("(if (< (length ABGame) 2) (ABPlay 9) (let spin () (spin)))");
  const tab = await visit(t, { address });
  await drop(tab, "class.zip", zipOf(moodleFiles({ ...programs, Cy: stuck })));
  await tab.shows("#class-status", "3 can play");
  await tab.press("Tournament");
  await tab.field("Seconds a move").fill("1");
  await tab.press("Play the tournament");
  await tab.shows("#event-status", /Playing: [1-5] of 6/);
  await tab.press("Pause");
  await tab.shows("#event-status", /Unfinished: [1-5] of 6/);
  assert.match((await tab.download("Save the report")).text, /unfinished after [1-5] of 6 games/);
  await tab.press("Present");
  const report = new Tab(tab.page.frameLocator(".report iframe"));
  await report.press("Ranks");
  await report.shows(".presenter h2", "unfinished");
  await tab.press("Back to the class");
  await tab.press("Play the rest");
  await tab.shows("#event-status", "Played 6 games.");
  assert.match((await tab.download("Save the report")).text, /Cy<\/b> forfeited 4 games on time/);
});

test("a program that overflows the browser's stack costs nobody else a grade", async (t) => {
  const deep = player(`${"(let ((a 1)) ".repeat(950)}a${")".repeat(950)}`);
  const tab = await visit(t, { address });
  await drop(tab, "class.zip", zipOf(moodleFiles({ Al: deep, Bo: player("(ABPlay 0)") })));
  await tab.shows("#class-status", "2 students, of whom 1 can play.");
  await tab.press("Grade");
  await tab.shows("#grading-status", "Graded 1 of 2 students");
  await tab.shows("#students", /Al.*Not checked.*Bo.*\/ 100/s);
});

test("a program that crashes its worker in a game forfeits that game", async (t) => {
  const nested = "(let nest ((n 950) (code 1)) (if (= n 0) code (nest (- n 1) (list 'let '((a 1)) code))))";
  const crashing = player(`(if (< (length ABGame) 4) (ABPlay 9) (eval ${nested}))`);
  const tab = await visit(t, { address });
  await drop(tab, "class.zip", zipOf(moodleFiles({ Al: crashing, Bo: player("(ABPlay 0)") })));
  await tab.press("Tournament");
  await tab.press("Play the tournament");
  await tab.shows("#event-status", "Played 2 games.");
  assert.match((await tab.download("Save the report")).text, /Al<\/b> forfeited 2 games.*The browser could not go on/s);
});

test("25 students with long names play and are presented, on a projector and on a phone", async (t) => {
  const tab = await visit(t, { address });
  await enter(tab, "Game", "3x3");
  const buffer = zipOf(moodleFiles(LARGE_CLASS));
  await tab.page.locator("#class-picker").setInputFiles({ name: "class.zip", mimeType: "application/zip", buffer });
  await tab.shows("#class-status", "25 students, of whom 25 can play.");
  const atBothSizes = async (check) => {
    for (const size of [PHONE.viewport, tab.page.viewportSize()]) {
      await tab.page.setViewportSize(size);
      await check();
    }
  };
  await atBothSizes(() => tab.fits("html, main, header, #class-grades :is(.pane, .name)"));
  await tab.press("Tournament");
  await tab.field("Title").fill("CS 101");
  await tab.press("Play the tournament");
  await tab.shows("#event-status", "Played 600 games.");
  for (const names of ["#students .name > span", "#live-rows .name"]) {
    assert.deepEqual((await tab.page.locator(names).allTextContents()).sort(), Object.keys(LARGE_CLASS));
  }
  await atBothSizes(() => tab.fits("html, main, header, #class-tournament :is(.pane, .name)"));
  await atBothSizes(() => tab.sees("#views a"));

  await tab.press("Present");
  const report = new Tab(tab.page.frameLocator(".report iframe"));
  await report.shows(".presenter h2", "Board 1 of 25");
  await tab.page.keyboard.press("Space");
  await report.shows(".presenter h2", "Board 2 of 25");
  await report.press("Close (Esc)");
  await report.shows("h1", "CS 101");
  await atBothSizes(async () => {
    await report.page.locator("#crosstable a").first().click();
    await report.has(1, ".replay[open]");
    await report.sees(".replay[open] .controls button");
    await report.press("Close (Esc)");
    await eventually(() => assert.doesNotMatch(tab.page.frames()[1].url(), /#game/));
  });
  await tab.press("Back to the class");
  await tab.has(25, "#live-rows tr:visible");
  await tab.press("Present");
  await tab.page.evaluate(() => location.assign("#write"));
  await tab.has(0, "dialog.report");
  await tab.has(25, "#live-rows tr:visible");
});
