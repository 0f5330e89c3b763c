// Drives the built page from file://, in the Chromium and the Firefox that are on the PATH, or that CHROMIUM and FIREFOX name.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const PAGE = pathToFileURL(join(ROOT, "target/qubic.html")).href;
export const PHONE = { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true };

/** No test measures time. This only ends one that would never finish. */
const PATIENCE_MS = 240_000;

export const source = (path) => readFileSync(join(ROOT, path), "utf8");

export function launch(name = "chromium", downloadsPath = undefined) {
  const command = process.env[name.toUpperCase()] ?? { chromium: "chromium", firefox: "firefox-esr" }[name];
  const executablePath = execFileSync("sh", ["-c", 'command -v "$0"', command]).toString().trim();
  const options = { executablePath, downloadsPath, timeout: PATIENCE_MS };
  // That channel drives an ordinary Firefox, over WebDriver BiDi. Playwright 1.65 sends a command that Debian's lacks.
  return name === "firefox" ? firefox.launch({ ...options, channel: "moz-firefox" }) : chromium.launch(options);
}

/** A folder with these files, which is removed after the test. */
export function folderOf(t, files) {
  const folder = mkdtempSync(join(tmpdir(), "qubic-page-"));
  t.after(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** What the command line prints, when run in a folder. */
export function qubic(cwd, ...words) {
  const binary = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/qubic");
  const { stdout, stderr } = spawnSync(binary, words, { cwd, encoding: "utf8", maxBuffer: 1 << 28 });
  assert.ok(stdout, stderr);
  return stdout;
}

/** The command's text without its advice on a flag, which the page does not give. */
export const withoutFlags = (text) => text.replaceAll(/;\s+if\s+not,\s+give\s+them\s+with\s+--markers/g, "");

/** Repeats `check` until it stops throwing. */
export async function eventually(check) {
  for (const start = Date.now(); ; await sleep(40)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() - start > Number(process.env.PATIENCE_MS ?? PATIENCE_MS)) throw error;
    }
  }
}

/** One tab, with the things that a user does in it. */
export class Tab {
  constructor(page) {
    this.page = page;
  }

  static async open(context, address = PAGE) {
    const tab = new Tab(await context.newPage());
    await tab.page.goto(address);
    return tab;
  }

  press(name) {
    return this.touchOrClick(this.page.getByRole("button", { name, exact: true }));
  }

  go(view) {
    return this.touchOrClick(this.page.getByRole("link", { name: view, exact: true }));
  }

  touchOrClick(element) {
    return this.hasTouch ? element.tap() : element.click();
  }

  field(name) {
    return this.page.getByLabel(name).locator("visible=true");
  }

  text(selector) {
    return this.page.locator(selector).first().textContent();
  }

  shows(selector, wanted) {
    const holds = (text) => (typeof wanted === "string" ? text.includes(wanted) : wanted.test(text));
    return eventually(async () => {
      const text = await this.text(selector);
      assert.ok(holds(text), `${selector} should show ${wanted}, and ends: ${text.slice(-1500)}`);
    });
  }

  has(count, selector) {
    return eventually(async () => assert.equal(await this.page.locator(selector).count(), count, selector));
  }

  /** Asserts that some elements match, and that `wrongOnes`, which runs in the page, picks none of them. */
  async #noneOf(selector, wrongOnes, complaint) {
    const elements = this.page.locator(selector);
    assert.ok((await elements.count()) > 0, `there is no ${selector}`);
    assert.deepEqual(await elements.evaluateAll(wrongOnes), [], `${selector} ${complaint}`);
  }

  /** The elements are wholly on the screen, and nothing covers their middles. */
  sees(selector) {
    const unseen = (elements) =>
      elements
        .filter((element) => {
          const { left, right, top, bottom } = element.getBoundingClientRect();
          const hit = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
          const isCovered = !element.contains(hit) && !element.closest("[inert]");
          return isCovered || left < -1 || top < -1 || right > innerWidth + 1 || bottom > innerHeight + 1;
        })
        .map((element) => element.outerHTML.slice(0, 200));
    return this.#noneOf(selector, unseen, "should be in view");
  }

  /** Nothing in the elements is cut off or has to be scrolled to, though the page itself may scroll down. */
  fits(selector) {
    const cut = (elements) =>
      elements
        .filter((element) => {
          const { scrollWidth, clientWidth, scrollHeight, clientHeight } = element;
          const scrolls = !element.matches("html, main") && getComputedStyle(element).overflowY !== "visible";
          return scrollWidth > clientWidth + 1 || (scrolls && scrollHeight > clientHeight + 1);
        })
        .map((element) => element.outerHTML.slice(0, 200));
    return this.#noneOf(selector, cut, "should fit");
  }

  /** The last of the files ends up in the editor. */
  async openFiles(files) {
    const chosen = Object.entries(files).map(([name, text]) => ({
      name,
      mimeType: "text/plain",
      buffer: Buffer.from(text),
    }));
    await this.page.locator("#file-picker").setInputFiles(chosen);
    await this.shows("#file-tabs .current", chosen.at(-1).name);
  }

  async typeInEditor(text) {
    await this.page.locator("#editor .cm-content").focus();
    await this.page.keyboard.press("Control+End");
    await this.page.keyboard.type(text);
  }

  async download(button) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.press(button)]);
    const bytes = readFileSync(await file.path());
    return { name: file.suggestedFilename(), text: bytes.toString(), bytes };
  }

  /** The text in the editor, as Save gives it. */
  async saved() {
    return (await this.download("Save")).text;
  }

  settled() {
    return this.has(0, '#prompt:is([data-activity="running"], [data-activity="restoring"])');
  }

  async run(button = "Run") {
    await this.press(button);
    await this.settled();
  }

  async submit(text) {
    await this.page.locator("#entry .cm-content").fill(text);
    await this.page.keyboard.press("Enter");
  }

  /** What the prompt prints for an entry. */
  async answer(text) {
    await this.press("Clear");
    await this.submit(text);
    await this.settled();
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
    const printed = this.page.locator("#transcript > :not(.entry)");
    return (await printed.allTextContents()).join("").trim();
  }
}

/** The Chromium that the tests of a suite share. */
let shared;

/** A suite calls this after its last test. */
export const closeBrowser = () => shared?.close();

/** A new profile with the page open. The test fails on any uncaught error, and on any request for more than the page. */
export async function visit(t, { address = PAGE, before, mayComplain, browser: own, ...options } = {}) {
  if (!own) shared ??= await launch();
  const context = await (own ?? shared).newContext({ viewport: { width: 1280, height: 720 }, ...options });
  context.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? PATIENCE_MS));
  const complaints = [];
  context.on("weberror", (error) => complaints.push(error.error().stack || error.error().message));
  context.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  context.on("request", (request) => {
    if (!request.isNavigationRequest() && !request.url().startsWith("blob:")) complaints.push(request.url());
  });
  t.after(async () => {
    await context.close();
    if (!mayComplain) assert.deepEqual(complaints, []);
  });
  if (before) await context.addInitScript(...[before].flat());
  return Object.assign(await Tab.open(context, address), { hasTouch: options.hasTouch });
}

export async function writing(t, files = { "a.scm": "" }) {
  const tab = await visit(t);
  await tab.openFiles(files);
  return tab;
}
