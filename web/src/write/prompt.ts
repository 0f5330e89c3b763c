// Run, and the prompt under the editor.

import type { Extension } from "@codemirror/state";
import { button } from "#shared/dom.js";
import { byId, counted, onClick, showText } from "../elements.ts";
import { course } from "../embedded.ts";
import type { About, CallRow, FollowedGame, Problem, PromptState } from "../protocol.ts";
import { messageOf, randomSeed, Stopped } from "../runner.ts";
import { definedIn } from "../scheme/editing.ts";
import { isUnfinished } from "../scheme/syntax.ts";
import type { SourceFile } from "../workspace.ts";
import { callTree } from "./calls.ts";
import { errorMark, undefinedName } from "./editor.ts";
import { Entry } from "./entry.ts";
import { Session } from "./session.ts";
import { namedIn, type Snapshot, withHelpers } from "./snapshot.ts";
import { Transcript } from "./transcript.ts";
import type { Desk } from "./view.ts";

interface State {
  activity: "idle" | "running" | "reading" | "restoring";
  /** What was entered while a program ran. It is sent when the prompt is ready. */
  typedAhead: string[];
  /** Whether Enter was pressed within an open bracket. */
  isEntryOpen: boolean;
  /** The files that have been read, each with the snapshot that it was last read from. */
  loaded: ReadonlyMap<string, Snapshot>;
  /** The file that `(reload)` reads. */
  latest?: string;
  error?: { problem: Problem; snapshot: Snapshot };
  /** The outermost calls of the one tree that the worker keeps. */
  explanation?: CallRow[];
  /** `isUnstored` is for a last move that left the program's variable as it was. */
  game?: FollowedGame & { isUnstored: boolean };
}

const FRESH: State = { activity: "idle", typedAhead: [], isEntryOpen: false, loaded: new Map() };

/** The most characters that name a form. */
const FORM_WIDTH = 70;

function sceneOf({ prefix, position, skipped, isUnstored }: NonNullable<State["game"]>) {
  let caveat = isUnstored ? `${prefix}'s variable looks as it did before the last move. Is the move stored?` : "";
  if (skipped > 0) caveat = `This leaves out ${counted(skipped, "illegal move")}, so ${prefix}'s own board may differ.`;
  return { ...position, title: `The moves that ${prefix} was given or made`, caveat };
}

export class Prompt {
  #state: Readonly<State> = FRESH;
  #transcript = new Transcript();
  #session = new Session((output) => this.#transcript.print(output));
  #entry: Entry;
  #desk: Desk;

  constructor(desk: Desk, completion: Extension, about: Promise<About>) {
    this.#desk = desk;
    const onEdit = () => this.#state.isEntryOpen && this.#update({ isEntryOpen: isUnfinished(this.#entry.text) });
    this.#entry = new Entry(completion, (text) => this.#submit(text), onEdit);
    about.then(({ greeting }) => this.#transcript.greet(greeting), console.error);
    onClick("end-input", () => {
      this.#entry.focus();
      this.#drive(() => this.#session.ask({ action: "input", line: null }));
    });
    onClick("clear", () => this.#transcript.clear());
    byId("prompt").addEventListener("click", ({ target }) => {
      if (getSelection()?.isCollapsed && !(target as Element).closest("button, summary")) this.#entry.focus();
    });
    desk.workspace.watch(() => this.#draw());
  }

  get isBusy(): boolean {
    return this.#state.activity !== "idle";
  }

  /** Starts afresh with these files, in order. */
  async run(names: string[]): Promise<void> {
    this.#returnTypedAhead();
    this.#entry.focus();
    this.#transcript.clear();
    this.#transcript.say("remark", `Run ${names.join(", ")}`);
    await this.#drive(() => this.#open(names));
  }

  /** Puts calls where Enter will make them, with the file that they need loaded. */
  async offer(file: SourceFile | undefined, calls: string, manner?: "at once"): Promise<void> {
    if (!file || file.removed) return this.#transcript.say("remark", "These calls are for a file that was removed.");
    if (this.isBusy || this.#edited.length > 0 || !this.#hasLoaded(file)) await this.run([file.name]);
    // A file that starts a game when it is loaded would take the calls for a move.
    if (this.#state.activity === "reading") this.stop();
    if (this.#entry.text.trim() !== "") this.#entry.remember(this.#entry.text);
    if (manner) this.#take(calls);
    else this.#entry.set(calls);
    this.#entry.focus();
    byId("prompt").scrollIntoView({ block: "nearest" });
  }

  focus(): void {
    this.#entry.focus();
  }

  stop(): void {
    const { activity } = this.#state;
    if (activity === "idle") return;
    this.#returnTypedAhead();
    if (activity === "restoring") this.#session.leaveOutSlowWork();
    else this.#transcript.say("remark", "Stopped.");
    if (activity === "reading") this.#drive(() => this.#session.ask({ action: "cancel" }));
    else this.#restore();
  }

  #hasLoaded(file: SourceFile): boolean {
    return [...this.#state.loaded].some(([name, snapshot]) => snapshot.file(name) === file);
  }

  /** The files whose code at the prompt is not what the editor has. */
  get #edited(): string[] {
    return [...this.#state.loaded].filter(([name, snapshot]) => snapshot.isEdited(name)).map(([name]) => name);
  }

  #noteLoading(names: string[], snapshot: Snapshot): void {
    const loaded = new Map(this.#state.loaded);
    for (const name of withHelpers(names, snapshot.texts)) loaded.set(name, snapshot);
    this.#update({ loaded, latest: names.at(-1) ?? this.#state.latest, error: undefined });
  }

  #open(names: string[]): Promise<PromptState> {
    const snapshot = this.#desk.editor.snapshot();
    this.#session.close();
    this.#update({ loaded: FRESH.loaded, latest: undefined, explanation: undefined });
    this.#noteLoading(names, snapshot);
    return this.#session.ask({ action: "open", rules: course, files: snapshot.texts, run: names, seed: randomSeed() });
  }

  async #enter(text: string): Promise<PromptState> {
    if (!this.#session.isOpen) await this.#open([]);
    const loads = /\((load|load-entrant|reload|require)[\s")]/.exec(text)?.[1];
    if (!loads) return this.#session.ask({ action: "enter", text, files: null });
    const [snapshot, { latest, loaded }] = [this.#desk.editor.snapshot(), this.#state];
    const names = loads === "reload" && latest ? [latest] : namedIn(text, snapshot.texts);
    // A module is read only once.
    this.#noteLoading(loads === "require" ? names.filter((name) => !loaded.has(name)) : names, snapshot);
    return this.#session.ask({ action: "enter", text, files: snapshot.texts });
  }

  #submit(text: string): boolean {
    this.#update({ isEntryOpen: this.#state.activity !== "reading" && isUnfinished(text) });
    if (this.#state.isEntryOpen) return false;
    this.#entry.set("");
    this.#take(text);
    return true;
  }

  #take(text: string): void {
    const { activity, typedAhead } = this.#state;
    if (activity !== "reading" && text.trim() !== "") this.#entry.remember(text);
    if (activity === "idle" || activity === "reading") this.#send(text);
    else this.#update({ typedAhead: [...typedAhead, text] });
  }

  /** What was waiting for its turn goes back to where it was typed. */
  #returnTypedAhead(): void {
    const texts = [...this.#state.typedAhead, this.#entry.text];
    if (texts.length > 1) this.#entry.set(texts.join("\n").trimEnd());
    this.#update({ typedAhead: [] });
  }

  #send(text: string): void {
    if (this.#state.activity === "reading") {
      this.#transcript.print([{ classes: "typed", style: "", text: `${text}\n` }]);
      this.#drive(() => this.#session.ask({ action: "input", line: text }));
    } else {
      this.#transcript.say("entry", `> ${text.replaceAll("\n", "\n  ")}`);
      this.#drive(() => this.#enter(text));
    }
  }

  /** Makes a request, then runs form after form until there are no more or one waits for input. */
  async #drive(begin: () => Promise<PromptState>, activity: State["activity"] = "running"): Promise<void> {
    this.#update({ activity });
    try {
      let answer = await begin();
      this.#follow(answer);
      while (answer.needsStep) {
        answer = await this.#session.ask({ action: "step" });
        this.#follow(answer);
      }
      const [next, ...typedAhead] = this.#state.typedAhead;
      this.#update({ activity: answer.needsInput ? "reading" : "idle", typedAhead });
      if (next !== undefined) this.#send(next);
    } catch (error) {
      if (error instanceof Stopped) return;
      this.#transcript.say("problem", messageOf(error));
      this.#returnTypedAhead();
      if (activity === "restoring") this.#close();
      else this.#restore();
    }
  }

  #close(): void {
    if (this.#session.isOpen) this.#transcript.say("remark", "The prompt has lost all its definitions. Press Run.");
    this.#session.close();
    this.#update({ ...FRESH, game: undefined, error: undefined });
    this.#desk.showFollowed(undefined);
  }

  #restore(): void {
    this.#update({ explanation: undefined });
    const restore = async () => {
      const [answer, leftOut] = await this.#session.restore();
      const names = leftOut.map((form) => (form.length > FORM_WIDTH ? `${form.slice(0, FORM_WIDTH)}…` : form));
      if (names.length > 0) this.#transcript.say("remark", `Not restored: ${names.join(", ")}`);
      return answer;
    };
    if (this.#session.isOpen) this.#drive(restore, "restoring");
    else this.#close();
  }

  #follow({ error, followed, explanation, fileToCheck }: PromptState): void {
    if (error) this.#report(error);
    if (explanation) this.#explain(explanation);
    if (fileToCheck) this.#desk.check(this.#state.loaded.get(fileToCheck)?.file(fileToCheck));
    const before = this.#state.game;
    let game: State["game"];
    // The prelude has a game from the start.
    if (followed && (followed.prefix !== "XXX" || followed.position.cells.length > 0)) {
      const gain = followed.position.cells.length - (before?.position.cells.length ?? 0);
      const looksSame =
        followed.stored !== null && followed.stored === before?.stored && followed.prefix === before.prefix;
      game = { ...followed, isUnstored: looksSame && (gain > 0 || (gain === 0 && before.isUnstored)) };
    }
    this.#state = { ...this.#state, game };
    this.#desk.showFollowed(game && sceneOf(game));
  }

  #explain(explanation: CallRow[]): void {
    this.#update({ explanation });
    const { loaded } = this.#state;
    const tree = callTree(explanation, {
      under: async (number, skipped) => {
        const rows =
          this.#state.explanation === explanation && (await this.#session.callsUnder(number, skipped).catch(() => {}));
        // Another explanation may have come while this request waited.
        return rows && this.#state.explanation === explanation ? rows : undefined;
      },
      show: (place, text) => {
        const spot = loaded.get(place.file)?.find(place);
        if (spot) this.#desk.editor.highlight(spot, text);
      },
    });
    this.#transcript.show(tree);
  }

  #report(problem: Problem): void {
    const { text, place } = problem;
    const { editor, workspace } = this.#desk;
    const snapshot = this.#state.loaded.get(place?.file ?? "");
    const spot = snapshot?.find(place);
    if (snapshot && spot) {
      this.#update({ error: { problem, snapshot } });
      editor.reveal(spot);
      this.#transcript.say(
        "problem",
        text,
        "\n",
        button({ class: "link" }, () => editor.goTo(spot), `Go to line ${place?.line}`),
      );
    } else {
      this.#transcript.say("problem", text);
    }
    const name = undefinedName(problem);
    const file = workspace.files.find((file) => definedIn(file.text).includes(name));
    if (file && (!this.#hasLoaded(file) || this.#edited.includes(file.name))) {
      this.#transcript.say("remark", `${file.name} defines ${name}. Press Run to load it.`);
    }
  }

  #update(change: Partial<State>): void {
    this.#state = { ...this.#state, ...change };
    this.#draw();
    this.#desk.onActivity();
  }

  #status(): string {
    const { activity, isEntryOpen } = this.#state;
    const [edited, { slowSeconds }] = [this.#edited, this.#session];
    if (activity === "running") return "Running…";
    if (activity === "reading") return "The program is waiting for a line of input.";
    if (activity === "restoring") {
      return slowSeconds > 0
        ? `Restoring takes about ${slowSeconds} s. Stop again to skip the slow entries.`
        : "Restoring…";
    }
    if (isEntryOpen) return "A bracket or a quote is still open.";
    return edited.length > 0 ? `This is old code: ${edited.join(", ")} changed after loading. Press Run.` : "";
  }

  #draw(): void {
    const { activity, typedAhead, error } = this.#state;
    byId("prompt").dataset.activity = activity;
    byId("end-input").hidden = activity !== "reading";
    showText("prompt-status", this.#status());
    showText("typed-ahead", typedAhead.map((text) => `waiting: ${text}`).join("\n"));
    const spot = error?.snapshot.find(error.problem.place);
    const isStale = this.#edited.length > 0;
    this.#desk.editor.mark("prompt", error && spot ? [errorMark(spot, error.problem, isStale)] : []);
  }
}
