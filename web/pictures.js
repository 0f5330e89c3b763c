// Makes the manual's pictures. After web/build and `cargo build`: node web/pictures.js

import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { closeBrowser, folderOf, qubic, ROOT, source, visit, writing } from "./tests/harness.js";

after(closeBrowser);

test("docs/page.png", async (t) => {
  const program = source("tests/check/programs/nested.scm").replaceAll("SAM", "JEJ").replace("Sam is", "JEJ is");
  const tab = await writing(t, { "jej.scm": program.replace("(- (caddr d))", "(caddr d)") });
  await tab.press("Check");
  await tab.shows("#check-status", "errors");
  await tab.page.locator(".finding:has(.laid-out) summary").first().click();
  await tab.press("Explain");
  await tab.has(1, ".calls-made > details[open]:has(details)");
  await tab.page.locator(".finding[open] .suspect").first().click();
  await tab.page.screenshot({ path: join(ROOT, t.name) });
});

test("docs/report.png", async (t) => {
  const players = ["blocker", "reference"].map((name) => [`${name}.scm`, source(`scheme/players/${name}.scm`)]);
  const folder = folderOf(t, Object.fromEntries(players));
  qubic(folder, "tournament", ".", "--out=out", "--seed=1");
  const tab = await visit(t, { address: `${pathToFileURL(join(folder, "out/report.html"))}#game-1` });
  await tab.press("End (End)");
  await tab.has(4, ".replay .lit");
  await tab.page.screenshot({ path: join(ROOT, t.name) });
});
