// Check, Match, and a copy of the page for a class.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  closeBrowser,
  eventually,
  folderOf,
  PAGE,
  PHONE,
  qubic,
  source,
  Tab,
  visit,
  withoutFlags,
  writing,
} from "./harness.js";

after(closeBrowser);

const [reference, random] = ["reference", "random"].map((name) => source(`scheme/players/${name}.scm`));
const faulty = source("web/tests/data/faulty.scm");

const commandLine = (t, files, ...words) => JSON.parse(qubic(folderOf(t, files), ...words));

async function check(tab) {
  await tab.press("Check");
  await tab.shows("#check-status", /errors?, \d+ warning|Looking for the causes/);
}

const inOrder = (findings) => findings.map((finding) => JSON.stringify(finding)).sort();

const spaced = (text) => text.replace(/\s+/g, " ").trim();

test("the findings and the score are the command line's for the same seed", async (t) => {
  const tab = await writing(t);
  for (const [files, seed] of [
    [{ "faulty.scm": faulty }, 0],
    [{ "base.scm": faulty, "loader.scm": '(load "base.scm")' }, 7],
    [{ "random.scm": random }, 7],
    [{ "broken.scm": "(define (ABStartGame)" }, 0],
  ]) {
    const [verdict] = commandLine(
      t,
      { ...files, "c.toml": "suspects = false" },
      "check",
      Object.keys(files).at(-1),
      "--config=c.toml",
      "--format=json",
      `--seed=${seed}`,
    );
    await tab.openFiles(files);
    await tab.press("Findings");
    await tab.field("Seed").fill(`${seed}`);
    await check(tab);
    const shown = await tab.page
      .locator(".finding")
      .evaluateAll((findings) =>
        findings.map((finding) => [
          finding.classList[1],
          finding.querySelector("summary .line")?.textContent ?? null,
          finding.querySelector("summary span").textContent,
        ]),
      );
    assert.ok(shown.length > 0);
    assert.deepEqual(
      inOrder(shown),
      inOrder(
        verdict.findings.map(({ severity, line, helper, message }) => [
          severity,
          line && `line ${line}${helper ? ` of ${helper}` : ""}`,
          message.split("\n")[0],
        ]),
      ),
    );
    const told = spaced((await tab.page.locator(".finding pre").allTextContents()).join(" "));
    for (const line of verdict.findings.flatMap(({ message }) => withoutFlags(message).split("\n").slice(1))) {
      // The page draws a finding's position on its board.
      if (!/^(row \d|col| +plane 1)/.test(line)) assert.ok(told.includes(spaced(line)), line);
    }
    assert.equal(await tab.text("#score"), `${verdict.score} of 100 points`);
  }
});

test("a finding leads to its line, its position and its calls, and says when its text has changed", async (t) => {
  const tab = await writing(t, { "faulty.scm": faulty });
  await check(tab);
  await tab.page.locator("#sections li", { hasText: /^WinP/ }).locator("summary").first().click();
  await tab.shows("#editor .cm-activeLine", "(define (ABWinP");
  await tab.has(7, "#followed .marker");
  await tab.fits(".finding[open] pre");
  await tab.press("Rename");
  await tab.page.keyboard.type("renamed\n");
  await tab.shows("#file-tabs", "renamed.scm");
  await tab.has(0, ".stale");
  await tab.press("Put the calls at the prompt");
  await tab.shows("#entry", "(ABWinP");
  await tab.page.keyboard.press("Enter");
  await tab.shows("#transcript", /#f\n$/);

  await tab.typeInEditor(";");
  await tab.shows("#check-caveat", "Out of date: renamed.scm has changed");
  await tab.has(0, ".cm-lintRange-error");
  await tab.page.keyboard.press("Backspace");
  await tab.has(0, ".stale");
  await tab.openFiles({ "other.scm": "" });
  await tab.shows(".stale #check-caveat", "This is about renamed.scm");
});

test("a finding's suspects are marked in the editor, and one click explains its call", async (t) => {
  const tab = await writing(t, { "slip.scm": faulty.replace("(cons move ABGame)", "(cons ABGame move)") });
  await tab.run();
  await tab.submit("(check-program)");
  await tab.page.getByText("ABLegalMoveP allows a filled cell").first().click();
  await tab.page.locator(".finding[open] .suspect", { hasText: "ABMarkMove, line 14" }).click();
  const marks = tab.page.locator(".cm-lintRange.chosen");
  const highlights = (text) => eventually(async () => assert.equal((await marks.allTextContents()).join(""), text));
  await highlights("(cons ABGame move)");
  await tab.shows(".finding[open]", "The same change mends this: ABMakeMove");
  await tab.shows("#sections li:has(> .aside)", /^MakeMove.*named under LegalMoveP/s);
  await tab.press("Explain");
  await tab.page.locator(".calls-made summary", { hasText: /^\(ABLegalMoveP .* → #t line 33/ }).click();
  await highlights("(not (member move ABGame))");
});

test("findings come before the check ends, and Stop ends it", async (t) => {
  const tab = await writing(t, { "slow.scm": faulty.replace("(define (ABMakeMove)", "$& (let spin () (spin))") });
  await tab.press("Check");
  await tab.shows("#sections .passed", "StartGame");
  await tab.shows("#check-status", "Checking");
  await tab.press("Stop");
  await tab.shows("#check-status", "Stopped");
});

async function match(tab, opponent) {
  await tab.press("Match");
  await tab.field("Opponent").selectOption({ label: opponent });
  await tab.field("Games").fill("2");
  await tab.press("Start");
  await tab.shows("#match-status", /Choose a game|could not/);
}

test("a match has the command line's games, and a replay shows the losing move", async (t) => {
  const files = { "random.scm": random };
  const { games } = commandLine(
    t,
    files,
    "match",
    "random.scm",
    "builtin:reference",
    "--json",
    "--seed=1",
    "--openings=2",
  );
  const tab = await writing(t, files);
  await tab.press("Match");
  await tab.field("Openings").fill("2");
  await match(tab, "Reference");
  await tab.shows("#match-summary", /2 different games out of 2.*too few different games.*missed/s);
  await tab.shows("#games", "Reference beats random");
  await tab.shows("#match-score", "0 won, 0 drawn, 2 lost");
  await tab.page.locator("#games button").first().click();
  for (const { moves } of games) {
    const wanted = moves.map((move, index) => `${index + 1}. (${move.join(" ")})`);
    assert.deepEqual(await tab.page.locator(".replay .moves li").allTextContents(), wanted);
    await tab.page.keyboard.press("n");
  }
  await tab.page.locator(".replay .moment").last().click();
  await tab.has(1, ".replay .tile.mistake");
  assert.ok(!(await tab.text("body > main")).includes(/\(define \(REF\w+/.exec(reference)[0]));
  await tab.page.keyboard.press("Escape");
  await tab.press("Replay the most instructive loss");
  await tab.press("Put the calls at the prompt");
  await tab.shows("#entry", /load "random.scm".*\(for-each (?!XXX)\w+MarkMove/);
});

test("a forfeit's replay gives its cause, and calls that repeat it", async (t) => {
  const crashing = faulty.replace("(define (ABMakeMove)", "$& (when (> (length ABGame) 3) (car 5))");
  const tab = await writing(t, { "random.scm": random, "crash.scm": crashing });
  await match(tab, "random.scm");
  await tab.page.locator("#games button").first().click();
  await tab.shows(".replay .fault", /car: .*crash.scm/s);
  await tab.press("Put the calls at the prompt");
  await tab.shows("#entry", "(ABMakeMove)");
  await tab.page.keyboard.press("Enter");
  await tab.shows("#transcript .problem", "car: ");
  await tab.openFiles({ "empty.scm": "" });
  await tab.shows("#match-caveat", "This is about crash.scm");
  await tab.press("Start");
  await tab.shows("#match-problem", "empty cannot play");

  await tab.press("random.scm");
  await tab.press("Rename");
  await tab.page.keyboard.type("rival\n");
  await tab.shows("#match-opponent :checked", "rival.scm");
  await tab.press("Remove rival.scm");
  await tab.shows("#match-level", "was removed");
  await tab.shows("#match-caveat", "Out of date: rival.scm has been removed");
});

test("a copy for a class has its title, game and points, and none of the instructor's files", async (t) => {
  const tab = await writing(t, { "solution.scm": "; the secret answer" });
  const title = "CS 1 </script><b>& $&";
  await tab.go("Instructors");
  await tab.field("Title").fill(title);
  await tab.page.locator("#copy-game").fill("99x99");
  await tab.press("Save the copy");
  await tab.shows("#copy-problem", /each size is from 2 to 30[^\d]*$/);
  await tab.page.locator("#copy-game").fill("5x8,line=4");
  const choose = (text) =>
    tab.page.locator("#config-picker").setInputFiles(join(folderOf(t, { "course.toml": text }), "course.toml"));
  await choose("[points]\nwinp = 1");
  await tab.shows("#copy-problem", /course.toml:2.*did you mean `WinP`/s);
  await choose("\ufeff# </script>\r\n[points]\r\nWinP = 115\r\n[names]\r\nShowGame = 'Draw'\r\n");
  await tab.shows("#copy-status", "Read course.toml");
  const config = tab.page.locator("#copy-config");
  await config.fill(`${await config.inputValue()} # Ottoline\n[students.Ottoline]\nfile = "a.scm"\n`);
  const edited = await config.inputValue();
  await choose("title = 'Another course'");
  await tab.shows("#copy-status", "Read course.toml");
  const other = await Tab.open(tab.page.context(), `${PAGE}#copy`);
  await choose("title = 'A third course'");
  await eventually(async () => assert.equal(await other.field("Title").inputValue(), "A third course"));
  await tab.page.reload();
  for (const _ of [1, 2]) await tab.press("Bring back the earlier rules");
  assert.equal(await config.inputValue(), edited);
  const { name, text } = await tab.download("Save the copy");
  assert.ok(!text.includes("Ottoline"));
  assert.ok(!text.includes("secret answer"));

  const address = pathToFileURL(join(folderOf(t, { [name]: text }), name)).href;
  assert.notEqual(address, PAGE);
  const student = await visit(t, { address });
  assert.deepEqual([await student.page.title(), await student.text("h1")], [title, title]);
  assert.match(text, /<p id="no-scripts" class="notice">/);
  await student.field("Your initials").fill("AB");
  await student.press("Start from the skeleton");
  await student.shows("#editor", "(row column)");
  await check(student);
  await student.shows("#score", "of 200 points");
  await student.run();
  await student.answer("(XXXStartGame)");
  await student.shows("#transcript", "40 cells, 61 lines");
  await student.answer("(ABStartGame) (ABMarkMove '(5 8))");
  await student.has(1, '#followed .last[data-cell="40"]');
  await student.go("Play");
  await student.has(40, "#play-area .tile");
  await student.go("Help");
  await student.shows("#handout", /the row from 1 to 5.*> \(XXXDraw\).*XXXWinP115/s);
  assert.doesNotMatch(await student.text("#handout"), /cube|ShowGame/);
  await student.shows("#help-tables", /\(XXXDraw\)draw the board/);
  await student.page.setViewportSize(PHONE.viewport);
  await student.fits("h1");
});
