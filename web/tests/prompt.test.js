// Run, and the prompt.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { closeBrowser, source, writing } from "./harness.js";

after(closeBrowser);

const [reference, blocker] = ["reference", "blocker"].map((name) => source(`scheme/players/${name}.scm`));

test("the board follows the prelude's game and a student's own", async (t) => {
  const tab = await writing(t, { "blk.scm": blocker });
  await tab.run();
  await tab.answer("(XXXStartGame) (XXXMarkMove '(1 2 3)) (XXXMakeMove)");
  await tab.has(2, "#followed .marker");
  await tab.has(1, '#followed .tile[data-cell="34"]');
  await tab.answer("(undo)");
  await tab.has(1, '#followed .last[data-cell="34"]');
  await tab.answer(
    "(BLKStartGame) (for ([n '(1 2 3 4)]) (BLKMarkMove (list n n n)) (when (< n 4) (BLKMarkMove (list 1 2 n))))",
  );
  await tab.shows("#followed-title", "BLK");
  await tab.has(7, "#followed .marker");
  await tab.has(4, "#followed .lit");
  await tab.shows("#followed-caveat", /^$/);

  await tab.answer("(define (BLKMakeMove) (set! BLKGame 'moved) '(4 4 4)) (BLKStartGame) (BLKMakeMove)");
  await tab.has(1, '#followed .last[data-cell="64"]');
  await tab.answer("(define (BLKMarkMove move) move) (BLKMarkMove '(1 1 1))");
  await tab.has(1, "#followed .marker.side1");
  await tab.shows("#followed-caveat", "Is the move stored?");
  await tab.answer("(BLKMarkMove '(1 1 1))");
  await tab.shows("#followed-caveat", "leaves out 1 illegal move");
});

test("several students' files and a tournament script load together", async (t) => {
  const script = source("scheme/tournament.scm");
  const tab = await writing(t, {
    "ref.scm": reference,
    "blk.scm": blocker,
    "game.scm": script.replace(/\(load .*/g, ""),
  });
  await tab.run("Run all");
  await tab.shows("#transcript", /(REF|BLK) wins\./);
  await tab.openFiles({ "loads.scm": '(load "ref.scm") (require "blk.scm") (REFStartGame)' });
  await tab.run();
  await tab.shows("#transcript", "Do your worst!");
});

test("the prompt says when it lacks a file's code or has old code, and load reads a file as it is now", async (t) => {
  const tab = await writing(t, { "b.scm": "", "a.scm": "(define x 1)" });
  assert.match(await tab.answer("x"), /a.scm defines x. Press Run/);
  await tab.run();
  for (const [load, sum] of [
    ['(load "a.scm")', "2"],
    ["(reload)", "3"],
  ]) {
    await tab.typeInEditor("(set! x (+ x 1))");
    await tab.shows("#prompt-status", "old code: a.scm");
    assert.equal(await tab.answer(`${load} x`), sum);
    await tab.shows("#prompt-status", /^$/);
  }
  await tab.typeInEditor(" ");
  await tab.answer('(load "b.scm")');
  await tab.shows("#prompt-status", "old code: a.scm");
  assert.match(await tab.answer('(load "c.scm")'), /no such file/);
});

test("an error marks its place, in whichever file and after any edit", async (t) => {
  const tab = await writing(t, { "helper.scm": '\n(define (f x) "😀" (car x))', "a.scm": '(load "helper.scm")' });
  await tab.run();
  await tab.press("helper.scm");
  await tab.page.locator("#editor .cm-content").press("Control+Home");
  await tab.page.keyboard.type("; more\n");
  await tab.press("a.scm");
  assert.match(await tab.answer("(f 5)"), /car: .*helper.scm:2/s);
  await tab.shows("#file-tabs .current", "helper.scm");
  assert.equal((await tab.page.locator(".cm-lintRange-hint").allTextContents()).join(""), "(car x)");
  await tab.openFiles({ "other.scm": "" });
  await tab.answer('(load "other.scm") (f 5)');
  await tab.press("Go to line 2");
  await tab.shows("#editor .cm-focused .cm-activeLine", "(car x)");
  await tab.openFiles({ "quote.scm": '\n(display "a)\n(newline)\n(display "b")' });
  await tab.run();
  await tab.shows("#transcript .problem", "Go to line 2");
});

test("explain gives a tree whose calls open one by one, also after an error", async (t) => {
  const program =
    "(define (leaf n) (/ 1 n))\n(define (many n) (for-each leaf (range n -1 -1)))\n(define (top) (+ 1 (many 60)))";
  const tab = await writing(t, { "a.scm": program });
  await tab.run();
  await tab.submit("(explain (top))");
  await tab.page.getByText("(many 60) → did not return").click();
  await tab.has(50, ".calls-made .leaf");
  await tab.press("More calls");
  await tab.has(61, ".calls-made .leaf");
  await tab.has(0, ".calls-made button");
  await tab.submit("(explain (list (top) (leaf 2)))");
  await tab.submit("(explain (leaf 2))");
  await tab.has(3, ".calls-made");
  await tab.page.getByText("(many 60) → did not return").last().click();
  await tab.shows("#transcript", "no longer kept");
});

test("an entry may span lines, and comes back from the history", async (t) => {
  const tab = await writing(t);
  await tab.submit("(+ 1");
  await tab.shows("#prompt-status", "still open");
  await tab.page.keyboard.type("2)\n");
  await tab.shows("#transcript", "> (+ 1\n     2)\n3\n");
  await tab.page.reload();
  await tab.page.locator("#entry .cm-content").press("ArrowUp");
  await tab.page.keyboard.press("Enter");
  await tab.shows("#transcript", "2)\n3\n");
});

test("what is entered during a run waits for its turn", async (t) => {
  const tab = await writing(t, { "a.scm": "(sleep 1) (define x (read))" });
  await tab.typeInEditor("");
  await tab.page.keyboard.press("Control+Enter");
  await tab.page.keyboard.type("20\n(+ x 1)\n");
  await tab.shows("#transcript", "20\n> (+ x 1)\n21\n");
});

test("read and read-line ask at the prompt", async (t) => {
  const program = `(define (ask n) (if (= n 0) '() (cons (read) (ask (- n 1)))))
    (display "Name? ") (define name (read-line)) (list name (with-handlers ([void void]) (ask 2))) (read-line) (read)`;
  const tab = await writing(t, { "a.scm": program });
  await tab.run();
  for (const line of ["Ann (", "(1 2", "3)", "x"]) {
    await tab.shows("#prompt-status", "waiting");
    await tab.submit(line);
  }
  await tab.press("End the input");
  await tab.shows("#transcript", 'Name? Ann (\n(1 2\n3)\nx\n("Ann (" ((1 2 3) x))\n""\n#<eof>\n');
  await tab.answer("(main 3)");
  await tab.press("Stop");
  await tab.settled();
  assert.equal(await tab.answer("name"), '"Ann ("');
});

test("Stop ends an endless loop, and what came before it is still there", async (t) => {
  const tab = await writing(t, {
    "a.scm": "(define (spin) (spin)) (define n (+ 10 (random 1000000))) (display n) (spin) (define late 1)",
  });
  await tab.press("Run");
  await tab.shows("#transcript", /\d{2}/);
  const [number] = /\d+/.exec(await tab.text("#transcript"));
  await tab.press("Stop");
  await tab.shows("#transcript", "Stopped.");
  assert.equal(await tab.answer("n"), number);
  assert.match(await tab.answer("late"), /late/);

  await tab.answer("(XXXStartGame) (define slow (begin (sleep 2) 7)) (define later 8) (XXXMarkMove '(1 1 1))");
  await tab.submit("(spin)");
  await tab.submit("(list slow later XXXGame)");
  await tab.shows("#typed-ahead", "(list slow");
  await tab.press("Stop");
  await tab.page.keyboard.press("Enter");
  await tab.shows("#transcript", "(7 8 ((1 1 1)))");

  await tab.submit("(spin)");
  await tab.page.keyboard.press("Control+b");
  await tab.page.keyboard.press("Control+b");
  await tab.shows("#transcript", "Not restored: (define slow (begin (sleep 2) 7))");
  assert.equal(await tab.answer("(list later XXXGame)"), "(8 ((1 1 1)))");
  await tab.has(1, "#followed .marker");

  await tab.submit("(spin)");
  await tab.press("Remove a.scm");
  await tab.settled();
});

test("endless recursion, allocation and printing each give a short message, and the prompt outlives a full stack", async (t) => {
  const program = `(define (deep n) (+ 1 (deep n)))
    (define (grow items) (grow (cons (make-vector 100 0) items)))
    (define (shout) (display "again ") (newline) (shout))`;
  const tab = await writing(t, { "a.scm": program });
  await tab.run();
  for (const [call, message] of [
    ["(deep 1)", /recursion too deep/],
    ["(grow '())", /out of memory/],
    ["(shout)", /stopped after printing 1 MB/],
  ]) {
    await tab.answer(call);
    await tab.shows("#transcript .problem", message);
    assert.ok((await tab.text("#transcript .problem")).length < 600);
    assert.equal(await tab.answer("(length (range 1000000))"), "1000000");
  }
  assert.equal(await tab.saved(), program);

  await tab.openFiles({ "b.scm": "(define kept 5)" });
  await tab.run();
  // How deep a browser can go depends on its version, so the sum is right too.
  assert.match(await tab.answer(`${"(+ 1 ".repeat(990)}0${")".repeat(990)}`), /^990$|could not go on/);
  assert.equal(await tab.answer("kept"), "5");
});

test("what a program prints or is called stays text, and keeps its colours", async (t) => {
  const markup = "</pre><img src=x onerror=alert(1)>";
  const tab = await writing(t, { "<img src=x>.scm": `(display "\\e[31m") (display "${markup}") (error "${markup}")` });
  await tab.run();
  await tab.shows("#transcript .ink1", markup);
  await tab.shows("#transcript .problem", markup);
  await tab.has(0, "img[src]");
});

test("Help has what (help) prints, and the licences", async (t) => {
  const tab = await writing(t);
  const printed = (await tab.answer("(help) (help 'scheme) (help 'primitives) (help 'console)")).replace(/\s/g, "");
  await tab.go("Help");
  const rows = await tab.page.locator("#help-tables :is(th, p)").allTextContents();
  assert.doesNotMatch(printed, /Ctrl-[CD]/);
  assert.equal(rows.join("").replace(/\s/g, ""), printed);
  await tab.shows("#licences", /steel-core.*Permission is hereby granted.*@codemirror\/view/s);
});
