// Run, and the prompt under the editor.

import type { Extension } from "@codemirror/state";
import { button } from "#shared/dom.js";
import { byId, onClick } from "../elements.ts";
import { course } from "../embedded.ts";
import type { About, Problem, PromptState } from "../protocol.ts";
import { messageOf, randomSeed, Stopped } from "../runner.ts";
import { isUnfinished } from "../scheme/syntax.ts";
import type { Snapshot } from "./editor.ts";
import { Entry } from "./entry.ts";
import { Session } from "./session.ts";
import { Transcript } from "./transcript.ts";
import type { Desk } from "./view.ts";

type Activity = "idle" | "running" | "reading";

export class Prompt {
  #transcript = new Transcript();
  #session = new Session((output) => this.#transcript.print(output));
  #entry: Entry;
  #desk: Desk;
  #activity: Activity = "idle";
  /** What was entered while a program ran. It is sent when the prompt is ready, and dropped by Stop. */
  #typedAhead: string[] = [];
  /** The files that the session can load, and those of them that it has run. */
  #loaded?: { snapshot: Snapshot; names: string[] };

  constructor(desk: Desk, completion: Extension, about: Promise<About>) {
    this.#desk = desk;
    this.#entry = new Entry(completion, (text) => this.#submit(text));
    about.then(({ greeting }) => this.#transcript.greet(greeting), console.error);
    onClick("end-input", () => {
      this.#entry.focus();
      this.#drive(() => this.#session.ask({ action: "input", line: null }));
    });
    onClick("clear", () => this.#transcript.clear());
    byId("prompt").addEventListener("click", ({ target }) => {
      if (getSelection()?.isCollapsed && !(target instanceof HTMLButtonElement)) this.#entry.focus();
    });
    this.#follow(null);
    desk.workspace.watch(() => this.#showStatus());
  }

  get isBusy(): boolean {
    return this.#activity !== "idle";
  }

  /** Starts afresh with these files, in order. */
  async run(names: string[]): Promise<void> {
    this.#typedAhead = [];
    this.#entry.focus();
    this.#transcript.clear();
    this.#transcript.say("remark", `Run ${names.join(", ")}`);
    await this.#drive(() => this.#open(names));
  }

  /** Puts calls where Enter will make them, with the file that they need loaded. */
  async offer(name: string, calls: string): Promise<void> {
    const needsRun = this.isBusy || this.#isStale || !this.#loaded?.names.includes(name);
    if (needsRun && this.#desk.workspace.named(name)) await this.run([name]);
    // A file that starts a game when it is loaded would take the calls for a move.
    if (this.#activity === "reading") this.stop();
    this.#entry.set(calls);
    this.#entry.focus();
  }

  focus(): void {
    this.#entry.focus();
  }

  stop(): void {
    if (this.#activity === "running") {
      this.#rewind("remark", "Stopped.");
    } else if (this.#activity === "reading") {
      this.#transcript.say("remark", "Stopped.");
      this.#drive(() => this.#session.ask({ action: "cancel" }));
    }
  }

  get #isStale(): boolean {
    const { workspace } = this.#desk;
    const texts = Object.entries(this.#loaded?.snapshot.texts ?? {});
    const hasChanged = texts.some(([name, text]) => workspace.named(name)?.text !== text);
    return this.#loaded !== undefined && (hasChanged || texts.length !== workspace.files.length);
  }

  #open(names: string[]): Promise<PromptState> {
    const snapshot = this.#desk.editor.snapshot();
    if (names.length > 0) snapshot.mark([]);
    this.#loaded = { snapshot, names };
    return this.#session.ask({
      action: "open",
      rules: course,
      files: snapshot.texts,
      run: names,
      seed: randomSeed(),
    });
  }

  async #enter(text: string): Promise<PromptState> {
    if (!this.#session.isOpen) await this.#open([]);
    // Otherwise the old snapshot stays, since the errors of the functions that Run defined are placed in it.
    if (!this.#isStale || !/\((load|reload|require)/.test(text))
      return this.#session.ask({ action: "enter", text, files: null });
    this.#loaded = { snapshot: this.#desk.editor.snapshot(), names: [] };
    return this.#session.ask({ action: "enter", text, files: this.#loaded.snapshot.texts });
  }

  #submit(text: string): boolean {
    if (this.#activity !== "reading" && isUnfinished(text)) return false;
    this.#entry.set("");
    if (this.#activity !== "reading" && text.trim() !== "") this.#entry.remember(text);
    if (this.#activity === "running") this.#typedAhead.push(text);
    else this.#send(text);
    return true;
  }

  #send(text: string): void {
    if (this.#activity === "reading") {
      this.#transcript.print([{ classes: "typed", style: "", text: `${text}\n` }]);
      this.#drive(() => this.#session.ask({ action: "input", line: text }));
    } else {
      this.#transcript.say("entry", `> ${text.replaceAll("\n", "\n  ")}`);
      this.#drive(() => this.#enter(text));
    }
  }

  /** Makes a request, then runs form after form until there are no more or one waits for input. */
  async #drive(begin: () => Promise<PromptState>): Promise<void> {
    this.#setActivity("running");
    try {
      for (let state = await begin(); ; state = await this.#session.ask({ action: "step" })) {
        if (state.error) this.#report(state.error);
        if (state.followed || !state.needsStep) this.#follow(state.followed);
        if (!state.needsStep) {
          this.#setActivity(state.needsInput ? "reading" : "idle");
          break;
        }
      }
      const next = this.#typedAhead.shift();
      if (next !== undefined) this.#send(next);
    } catch (error) {
      if (!(error instanceof Stopped)) this.#rewind("problem", messageOf(error));
    }
  }

  #follow(followed: PromptState["followed"]): void {
    if (followed) this.#desk.showPosition(`${followed.prefix}'s game`, followed.position.cells, followed.position.line);
    else this.#desk.showPosition("The board follows StartGame and MarkMove at the prompt.", []);
  }

  #rewind(kind: "remark" | "problem", why: string): void {
    this.#typedAhead = [];
    const loss = this.#session.rewind() ? "" : " Some earlier work took too long to repeat, so its results are gone.";
    this.#transcript.say(kind, why + loss);
    this.#setActivity("idle");
  }

  #report({ text, place }: Problem): void {
    const snapshot = this.#loaded?.snapshot;
    if (!place || !snapshot || !Object.hasOwn(snapshot.texts, place.file)) {
      this.#transcript.say("problem", text);
      return;
    }
    snapshot.blame({ text, place });
    const go = () => {
      snapshot.reveal(place);
      this.#desk.editor.focus();
    };
    this.#transcript.say("problem", text, "\n", button({ class: "link" }, go, `Go to line ${place.line}`));
  }

  #setActivity(activity: Activity): void {
    this.#activity = activity;
    byId("prompt").dataset.activity = activity;
    byId("end-input").hidden = activity !== "reading";
    this.#showStatus();
    this.#desk.onActivity();
  }

  #showStatus(): void {
    const idle = this.#isStale && this.#loaded?.names.length ? "The files have changed since Run." : "";
    const status = { idle, running: "Running…", reading: "The program is waiting for a line of input." }[
      this.#activity
    ];
    if (byId("prompt-status").textContent !== status) byId("prompt-status").textContent = status;
  }
}
