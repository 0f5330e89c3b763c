// The main jobs wherever a class opens the page, and what it says where it cannot work.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { moodleFiles, player, zipOf } from "./classroom.js";
import { closeBrowser, eventually, folderOf, launch, PAGE, PHONE, source, Tab, visit } from "./harness.js";

after(closeBrowser);

/** A course site that has the page, under a policy if one is given, and shows it in a frame at /framed. */
async function site(t, { policy, sandbox } = {}) {
  const server = createServer(({ url }, response) => {
    response.setHeader("Content-Type", "text/html");
    if (policy) response.setHeader("Content-Security-Policy", policy);
    response.end(url === "/framed" ? `<iframe src="/" sandbox="${sandbox}"></iframe>` : readFileSync(new URL(PAGE)));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}/`;
}

/** `save` presses a button, and checks that it gives a file of that name. */
async function doMainJobs(t, tab, save) {
  await tab.field("Your initials").fill("1 2");
  await tab.press("Start from the skeleton");
  await tab.shows("#initials-problem", "start with a letter");
  await tab.field("Your initials").fill("JEJ");
  await tab.press("Start from the skeleton");
  await tab.shows("#editor", "(define JEJGame '())");
  await tab.run();
  assert.equal(await tab.answer("(JEJStartGame) (define kept 5)"), "Let the game begin!\n#t");
  await tab.submit("(let spin () (spin))");
  await tab.press("Stop");
  assert.equal(await tab.answer("kept"), "5");
  await save("Save", "jej.scm");

  const folder = folderOf(t, {
    "ab.scm": source("web/tests/data/faulty.scm"),
    "class.zip": zipOf(moodleFiles({ Al: player("(ABPlay 0)"), Bo: player("(ABPlay 5)") })),
  });
  await tab.page.locator("#file-picker").setInputFiles(`${folder}/ab.scm`);
  await tab.shows("#file-tabs .current", "ab.scm");
  await tab.press("Check");
  await tab.shows("#check-status", /errors|Looking/);
  await tab.touchOrClick(tab.page.getByText("ABWinP misses").first());
  await tab.shows("#editor .cm-activeLine", "(define (ABWinP");
  await tab.sees(".finding[open] summary");
  await tab.press("Match");
  await tab.field("Games").fill("2");
  await tab.press("Start");
  await tab.shows("#match-status", "Choose a game");
  await tab.touchOrClick(tab.page.locator("#games button").first());
  await tab.press("End (End)");
  await tab.has(4, ".replay .lit");
  await tab.press("Close (Esc)");

  await tab.go("Play");
  const tile = tab.page.locator('#play-area .tile[data-cell="43"]');
  await tab.touchOrClick(tile);
  await tab.shows("#play-moves", /1. \(3 3 3\)2\./);
  await tab.page.reload();
  await tab.shows("#play-moves", /1. \(3 3 3\)2\./);
  assert.equal(await tab.text("#file-tabs"), "jej.scmab.scm");
  const fill = () => tile.evaluate((element) => getComputedStyle(element).fill);
  const light = await fill();
  await tab.press("Switch between light and dark");
  assert.notEqual(await fill(), light);

  await tab.go("Class");
  await tab.page.locator("#class-picker").setInputFiles(`${folder}/class.zip`);
  await tab.press("Grade");
  await tab.shows("#grading-status", "Graded 2 of 2 students.");
  await tab.press("Tournament");
  await tab.press("Play the tournament");
  await tab.shows("#event-status", "Played 2 games.");
  await tab.press("Present");
  await new Tab(tab.page.frameLocator(".report iframe")).shows(".presenter h2", "Board 1 of 2");
  await tab.press("Back to the class");
  await save("Save the class", "qubic-class.zip");
}

test("the main jobs are done in Firefox, from disk", async (t) => {
  const downloads = folderOf(t, {});
  const browser = await launch("firefox", downloads);
  const tab = await visit(t, { browser }).finally(() => t.after(() => browser.close()));
  // Firefox sends no event for a download that a script makes.
  await doMainJobs(t, tab, async (button, name) => {
    await tab.press(button);
    await eventually(() => assert.ok(readFileSync(`${downloads}/${name}`).length > 0));
  });
});

test("the main jobs are done by touch on a phone, from a static host", async (t) => {
  const tab = await visit(t, { address: await site(t), ...PHONE });
  await doMainJobs(t, tab, async (button, name) => assert.equal((await tab.download(button)).name, name));
});

test("where scripts or workers are forbidden, or in a frame, the page says to download it", async (t) => {
  for (const [limits, notice] of [
    [{ sandbox: "" }, "This page cannot run here"],
    [{ sandbox: "allow-scripts" }, "In a frame"],
    [{ policy: "script-src 'none'" }, "This page cannot run here"],
    [{ policy: "worker-src 'none'" }, "Programs cannot run here"],
  ]) {
    const tab = await visit(t, {
      address: `${await site(t, limits)}${limits.policy ? "" : "framed"}`,
      mayComplain: true,
    });
    const shown = limits.policy ? tab : new Tab(tab.page.frameLocator("iframe"));
    await shown.shows(".notice:visible", new RegExp(`^${notice}.*download this file`));
  }
});

test("the styles need nothing that browsers of three years ago lack", () => {
  const [, style] = /<style>(.*?)<\/style>/s.exec(readFileSync(new URL(PAGE), "utf8"));
  assert.doesNotMatch(style, /light-dark\(|&|\dlh\b/);
});
