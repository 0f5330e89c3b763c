// The editor, and what keeps a student's text.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { closeBrowser, eventually, folderOf, source, Tab, visit, writing } from "./harness.js";

after(closeBrowser);

test("the editor indents as DrRacket does, completes, colours and matches brackets", async (t) => {
  const indented = source("web/tests/data/indented.scm");
  const tab = await writing(t, { "a.scm": indented.replace(/^ +/gm, "") });
  await tab.typeInEditor("");
  await tab.page.keyboard.press("Control+i");
  assert.equal(await tab.saved(), indented);

  await tab.openFiles({ "b.scm": "" });
  await tab.typeInEditor('(define (ABOwnHelper x)\n(if (null? x)\n"("\n(ABOw');
  await tab.shows(".cm-tooltip-autocomplete", "ABOwnHelper");
  await tab.page.keyboard.press("Tab");
  await tab.page.keyboard.type(" (string-app");
  await tab.shows(".cm-tooltip-autocomplete", "string-append");
  await tab.page.keyboard.press("Tab");
  await tab.page.keyboard.type("))))");
  await tab.has(2, "#editor .cm-matchingBracket");
  await tab.has(1, "#editor .cm-line:first-child .cm-matchingBracket");
  assert.deepEqual(await tab.page.locator("#editor .tok-keyword").allTextContents(), ["define", "if"]);
  assert.equal(
    await tab.saved(),
    '(define (ABOwnHelper x)\n  (if (null? x)\n      "("\n      (ABOwnHelper (string-append))))',
  );
});

test("the editor marks faults as one types, goes to a definition and shows a built-in's help", async (t) => {
  const tab = await writing(t, { "lib.scm": "\n(define (twice n) (* 2 n))", "a.scm": '(load "lib.scm")\n' });
  const marked = (text) =>
    eventually(async () => assert.equal((await tab.page.locator(".cm-lintRange").allTextContents()).join(""), text));
  await tab.typeInEditor("(define (f x) (twise x");
  await tab.has(1, ".cm-lint-marker-error");
  await tab.page.keyboard.type("))");
  await marked("twise");
  await tab.page.locator(".cm-lintRange").click();
  await tab.shows("#at-cursor", "twise is not defined");
  await tab.typeInEditor("\n(define (g x) twice");
  await tab.page.keyboard.press("F12");
  await tab.shows("#editor .cm-activeLine", "(define (twice n)");
  await tab.typeInEditor(" car");
  await tab.shows("#at-cursor", "(car list) the first item");
});

test("files open in every encoding, and other formats are refused by name", async (t) => {
  const tab = await visit(t);
  for (const [name, bytes] of [
    ["bom.scm", Buffer.from('\ufeff"é"\r\n1')],
    ["utf16.scm", Buffer.from('\ufeff"é"\r\n1', "utf16le")],
    ["windows.scm", Buffer.from('"é"\r1\x1a', "latin1")],
  ]) {
    await tab.openFiles({ [name]: bytes });
    assert.equal(await tab.saved(), '"é"\n1');
  }
  await tab.openFiles({ "essay.scm": "%PDF-1.7", "huge.scm": " ".repeat(9 << 20), "fine.scm": "1" });
  await tab.shows("#notices", /essay.scm: it is a PDF.*\n.*huge.scm: it is over the limit of 8 MB/);
  await tab.has(4, "#file-tabs li");
  const boxed = readFileSync(new URL("../../tests/host/data/wxme/comments.rkt", import.meta.url));
  await tab.openFiles({ "comments.rkt": boxed });
  assert.equal((await tab.saved()).split("\n")[7], "(car 'line-8)");
});

test("a dropped file opens, and the one that it replaces can be brought back", async (t) => {
  const tab = await writing(t, { "a.scm": "old" });
  const data = { items: [], files: [`${folderOf(t, { "a.scm": "new" })}/a.scm`], dragOperationsMask: 1 };
  const devtools = await tab.page.context().newCDPSession(tab.page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await devtools.send("Input.dispatchDragEvent", { type, x: 300, y: 200, data });
  }
  await tab.shows("#notices", "has replaced a different one");
  assert.equal(await tab.saved(), "new");
  await tab.press("Bring it back");
  await tab.shows("#file-tabs .current", "a (brought back).scm");
  assert.equal(await tab.saved(), "old");
  await tab.press("Remove a.scm");
  await tab.shows("#notices", "Removed a.scm");
  await tab.go("Play");
  await tab.has(0, "#notices > *");
});

test("files are made, renamed and removed, and a removed one comes back after a reload", async (t) => {
  const tab = await writing(t, { "a.scm": "; my only copy" });
  await tab.press("New empty file");
  await tab.press("Create");
  await tab.has(1, "#editor .cm-focused");
  await tab.press("Rename");
  await tab.page.keyboard.type("a\n");
  await tab.shows("dialog", "already a file called a.scm");
  await tab.page.locator("dialog input").fill("<b>.scm");
  await tab.page.keyboard.press("Enter");
  await tab.press("Remove a.scm");
  assert.equal(await tab.text("#file-tabs"), "<b>.scm");
  await tab.press("Remove <b>.scm");
  await tab.page.reload();
  await tab.press("Removed files");
  await tab.page.locator(".removed li", { hasText: "<b>" }).getByText("Delete").click();
  await tab.press("Delete it");
  await tab.has(1, ".removed li");
  await tab.press("Bring back");
  assert.equal(await tab.saved(), "; my only copy");
  await tab.press("New");
  await tab.page.keyboard.type("A\n");
  await tab.shows("#file-tabs", /^a.scma \(new\).scm$/);
  await tab.has(0, "#removed:visible");
});

test("work is kept across a reload and a crash", async (t) => {
  const tab = await writing(t);
  await tab.typeInEditor("; one");
  await tab.page.reload();
  await tab.typeInEditor(" two");
  const context = tab.page.context();
  const other = await Tab.open(context);
  await other.shows("#editor", "two");
  await other.page.close();
  const devtools = await context.newCDPSession(tab.page);
  await Promise.all([tab.page.waitForEvent("crash"), Promise.race([devtools.send("Page.crash").catch(() => {}), 0])]);
  assert.equal(await (await Tab.open(context)).saved(), "; one two");
});

test("two tabs follow each other", async (t) => {
  const first = await writing(t);
  const second = await Tab.open(first.page.context());
  await first.typeInEditor("; first");
  await second.shows("#editor", "; first");
  await second.typeInEditor(" second");
  await first.shows("#editor", "; first second");
  await first.page.locator("#editor .cm-content").press("Control+z");
  await second.shows("#editor .cm-content", /^ second$/);
  await second.openFiles({ "b.scm": "" });
  await first.press("Remove b.scm");
  await second.shows("#notices", "Another tab removed b.scm.");
  await second.has(1, "#file-tabs li");
  await second.page.evaluate(() => localStorage.clear());
  await eventually(async () => assert.match(await second.page.evaluate(() => JSON.stringify(localStorage)), /second/));
});

test("a tab that missed the other's change keeps both texts", async (t) => {
  const deaf = () => addEventListener("storage", (event) => event.stopImmediatePropagation());
  const first = await visit(t, { before: deaf });
  await first.openFiles({ "a.scm": ";" });
  const second = await Tab.open(first.page.context());
  await first.typeInEditor("first");
  await eventually(async () => assert.match(await second.page.evaluate(() => JSON.stringify(localStorage)), /;first/));
  await second.typeInEditor("second");
  await second.shows("#notices", "Its text is in a (other tab).scm");
  assert.equal(await second.saved(), ";second");
  await second.press("a (other tab).scm");
  assert.equal(await second.saved(), ";first");
});

test("the page says when storage is refused or full, and still works", async (t) => {
  const refuse = () =>
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("denied", "SecurityError");
      },
    });
  const refused = await visit(t, { before: refuse });
  await refused.openFiles({ "a.scm": "(+ 1 2)" });
  await refused.shows("#notices", "not keeping your work");
  await refused.run();
  await refused.shows("#transcript", "3");

  const full = await writing(t, { "big.scm": `${"; filler".repeat(10)}\n`.repeat(90_000) });
  await full.shows("#notices", "not keeping your work");
  await full.press("Remove big.scm");
  await full.shows("#notices", /^Removed big.scm/);
});

test("what version 1 stored opens whole, and a record that cannot be read is left alone", async (t) => {
  const unreadable = { "qubic:file:later": '{"version":99}', "qubic:file:damaged": '{"ver' };
  const records = { ...JSON.parse(source("web/tests/data/storage-1.json")), ...unreadable };
  const tab = await visit(t, {
    before: [(stored) => location.protocol === "file:" && Object.assign(localStorage, stored), records],
  });
  assert.equal(await tab.text("#file-tabs"), "helpers.scmjej.scm");
  assert.equal(await tab.page.evaluate(() => getComputedStyle(document.documentElement).colorScheme), "dark");
  await tab.shows("#notices", "left untouched");
  await tab.run();
  await tab.page.locator("#entry .cm-content").press("ArrowUp");
  await tab.page.keyboard.press("Enter");
  await tab.shows("#transcript", '> (JEJMarker)\n"●"');
  assert.deepEqual(await tab.page.evaluate(() => ({ ...localStorage })), records);
});
