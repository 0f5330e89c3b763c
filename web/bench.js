// The page's figures in docs/figures.md. After web/build and `cargo build --release`: node web/bench.js

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { launch, PAGE, ROOT, source, Tab } from "./tests/harness.js";

const RUNS = 5;

/** @type {(values: number[]) => number} */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/**
 * Each run has a new browser, so that nothing is cached or already compiled.
 * @type {(measure: (tab: Tab) => Promise<number[]>, address?: string) => Promise<number[][]>}
 */
async function inNewBrowsers(measure, address = PAGE) {
  const runs = [];
  for (let run = 0; run < RUNS; run++) {
    const browser = await launch();
    const context = await browser.newContext({ viewport: { width: 1280, height: 720 } });
    context.setDefaultTimeout(0);
    await context.addInitScript(() => {
      // When an element first shows a text, by the page's own clock.
      /** @type {(selector: string, text: string) => Promise<number>} */
      const whenShown = (selector, text) =>
        new Promise((resolve) => {
          const look = () => document.querySelector(selector)?.textContent.includes(text) && resolve(performance.now());
          new MutationObserver(look).observe(document, { subtree: true, childList: true, characterData: true });
        });
      const ready = Promise.all([whenShown("#transcript", "Press Run"), whenShown("#version", ".")]);
      Object.assign(window, { whenShown, ready });
    });
    runs.push(await measure(await Tab.open(context, address)));
    await browser.close();
  }
  return runs;
}

/** @type {(tab: Tab, button: string, selector: string, text: string) => Promise<number>} */
const timeClick = (tab, button, selector, text) =>
  tab.page.evaluate(`(async () => {
    const [start, shown] = [performance.now(), whenShown(${JSON.stringify(selector)}, ${JSON.stringify(text)})];
    document.querySelector(${JSON.stringify(button)}).click();
    return (await shown) - start;
  })()`);

/** @type {(name: string, milliseconds: number[]) => void} */
const report = (name, milliseconds) => console.log(`${name}: ${Math.round(median(milliseconds))} ms`);

const openings = await inNewBrowsers((tab) => tab.page.evaluate("ready"));
report(
  "ready to type",
  openings.map(([typing]) => typing),
);
report(
  "the library's first answer",
  openings.map(([, answering]) => answering),
);

const timed = `${source("benches/minimax.scm")}\n(time (main))`;
/** @type {(output: string) => number} */
const realTime = (output) => Number(/real time: (\d+)/.exec(output)?.[1]);
const native = () => execFileSync(join(ROOT, "target/release/qubic"), ["run", "-e", timed], { encoding: "utf8" });
report(
  "minimax.scm, native",
  Array.from({ length: RUNS }, () => realTime(native())),
);
const searches = await inNewBrowsers(async (tab) => {
  await tab.openFiles({ "minimax.scm": timed });
  await timeClick(tab, "#run", "#transcript", "real time");
  return [realTime(await tab.text("#transcript"))];
});
report("minimax.scm, in the page", searches.flat());

const checks = await inNewBrowsers(async (tab) => {
  await tab.openFiles({ "reference.scm": source("scheme/players/reference.scm") });
  return [await timeClick(tab, "#check", "#check-status", "errors")];
});
report("checking the reference", checks.flat());

// The engine plays both sides of a game. At the prompt its moves are not slowed for the eye, as they are in Play.
const selfPlay = `(XXXStartGame)
  (let play () (unless (or (XXXWinP (time (XXXMakeMove))) (null? (free-moves XXXGame))) (play))) 'over`;
const games = await inNewBrowsers(async (tab) => {
  await tab.openFiles({ "engine.scm": selfPlay });
  await timeClick(tab, "#run", "#transcript", "over");
  return (await tab.text("#transcript")).split("\n").map(realTime).filter(Number.isFinite);
});
const replies = games.flatMap((moves) => moves.filter((_, index) => index % 2 === 1));
report("the engine's move as second player", replies);
console.log(`the slowest of its ${games.flat().length} moves: ${Math.max(...games.flat())} ms`);
