// The page's figures in docs/figures.md. After web/build and `cargo build --release`: node web/bench.js
//
// On a busy machine, go by the CPU time. In the page it is that of all the threads, the browser's compilers included.

import { execFileSync } from "node:child_process";
import { launch, ROOT, source, Tab } from "./tests/harness.js";

/**
 * @typedef {{wall: number, cpu: number}} Timing In milliseconds.
 * @typedef {(work: () => Promise<unknown>) => Promise<Timing>} Timer
 * @typedef {(open: () => Promise<Tab>, time: Timer) => Promise<Timing[]>} Measure
 */

const RUNS = 3;

/** @type {(name: string, timings: Timing[]) => void} */
function report(name, timings) {
  /** @type {(values: number[]) => number} */
  const median = (values) => Math.round(values.sort((a, b) => a - b)[values.length >> 1]);
  const [walls, cpus] = [timings.map(({ wall }) => wall), timings.map(({ cpu }) => cpu)];
  console.log(`${name}: ${median(walls)} ms, ${median(cpus)} ms of CPU (at most ${Math.round(Math.max(...cpus))})`);
}

/**
 * Each run has a new browser, so that nothing is cached or already compiled.
 * @type {(name: string, measure: Measure) => Promise<void>}
 */
async function inNewBrowsers(name, measure) {
  const timings = [];
  for (let run = 0; run < RUNS; run++) {
    const browser = await launch();
    const [context, devtools] = [await browser.newContext(), await browser.newBrowserCDPSession()];
    context.setDefaultTimeout(0);
    const cpu = async () => {
      const { processInfo } = await devtools.send("SystemInfo.getProcessInfo");
      return new Map(processInfo.filter(({ type }) => type === "renderer").map(({ id, cpuTime }) => [id, cpuTime]));
    };
    /** @type {Timer} */
    const time = async (work) => {
      const [before, start] = [await cpu(), performance.now()];
      await work();
      const wall = performance.now() - start;
      // The page's process is the busiest. The others draw the browser's own interface.
      return { wall, cpu: 1000 * Math.max(...Array.from(await cpu(), ([id, used]) => used - (before.get(id) ?? 0))) };
    };
    timings.push(...(await measure(() => Tab.open(context), time)));
    await browser.close();
  }
  report(name, timings);
}

/**
 * Runs a script in the page, and waits there for a text, so that no polling is counted.
 * @type {(tab: Tab, script: string, selector: string, text: string) => Promise<unknown>}
 */
const until = (tab, script, selector, text) =>
  tab.page.evaluate(`new Promise((resolve) => {
    const look = () => document.querySelector("${selector}").textContent.includes("${text}") && resolve();
    new MutationObserver(look).observe(document, { subtree: true, childList: true });
    ${script};
    look();
  })`);

/** @type {(tab: Tab, text: string) => Promise<() => Promise<unknown>>} */
async function typed(tab, text) {
  await tab.press("Clear");
  await tab.page.locator("#entry .cm-content").fill(`${text} (string-append "fini" "shed")`);
  const enter = 'document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }))';
  return () => until(tab, enter, "#transcript", "finished");
}

/** @type {(open: () => Promise<Tab>, text: string) => Promise<Tab>} */
async function running(open, text) {
  const tab = await open();
  await tab.openFiles({ "program.scm": text });
  await tab.run();
  return tab;
}

// The editor is set up before the page's load event, which `open` waits for.
await inNewBrowsers("from a new tab to ready to type", async (open, time) => [await time(open)]);

/** @type {(path: string) => Timing} */
function native(path) {
  const script = 'TIMEFORMAT="%R %U %S"; { time target/release/qubic run "$0" >/dev/null; } 2>&1';
  const printed = execFileSync("bash", ["-c", script, path], { cwd: ROOT, encoding: "utf8" });
  const [wall, user, system] = printed.split(" ").map((seconds) => 1000 * Number(seconds));
  return { wall, cpu: user + system };
}

for (const name of ["minimax.scm", "nested_alphabeta.scm", "assoc_strings.scm", "vector_for.rkt"]) {
  const path = `benches/searches/${name}`;
  for (const occasion of ["first", "second"]) {
    await inNewBrowsers(`${name}, the ${occasion} time`, async (open, time) => {
      const tab = await open();
      await tab.openFiles({ [name]: source(path) });
      await tab.answer(occasion === "first" ? "0" : `(load "${name}")`);
      return [await time(await typed(tab, `(load "${name}")`))];
    });
  }
  report(
    `${name}, native`,
    Array.from({ length: RUNS }, () => native(path)),
  );
}

await inNewBrowsers("checking the reference", async (open, time) => {
  const tab = await running(open, source("scheme/players/reference.scm"));
  return [await time(() => until(tab, 'document.querySelector("#check").click()', "#check-status", "errors"))];
});

// At the prompt the engine's moves are not slowed for the eye, as they are in Play.
await inNewBrowsers("the engine's reply to the reference", async (open, time) => {
  const tab = await running(open, `${source("scheme/players/reference.scm")} (random-seed 1) (REFStartGame)`);
  const timings = [];
  for (let move = 0; move < 4; move++) {
    await tab.answer("(XXXMarkMove (REFMakeMove))");
    timings.push(await time(await typed(tab, "(REFMarkMove (XXXMakeMove))")));
  }
  return timings;
});
