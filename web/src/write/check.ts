// Check: the checker's findings as they come, and the ways from each to the text, the board and the prompt.

import { button, html, icon } from "#shared/dom.js";
import { byId, counted, onSubmit, showChildren, showText } from "../elements.ts";
import { course } from "../embedded.ts";
import type { FindingCard, Scorecard, Section, SuspectCard } from "../protocol.ts";
import type { Mark } from "./editor.ts";
import { Job, type Outcome } from "./job.ts";
import type { Place, Spot } from "./snapshot.ts";
import type { Desk } from "./view.ts";

const STATUS = {
  Passed: { sign: () => icon("tick"), words: "passed" },
  Failed: { sign: () => icon("close"), words: "failed" },
  Unchecked: { sign: () => "?", words: "not checked" },
  Pending: { sign: () => "", words: "waiting" },
};

interface Result {
  seed: number;
  card?: Scorecard;
  /** The key of the finding that is open. */
  chosen?: string;
}

type Where = Pick<FindingCard, "helper" | "line"> & Pick<Place, "column" | "length">;

type State = Outcome<Result>;

const findingsOf = (card?: Scorecard) => card?.sections.flatMap(({ findings }) => findings) ?? [];

const keyOf = ({ helper, line, summary }: FindingCard) => JSON.stringify([helper, line, summary]);

function spotOf(place: Where, { snapshot, main }: State): Spot | undefined {
  const { helper, line } = place;
  // A helper is named from its program's folder.
  const file = helper ? main.replace(/[^/]*$/, () => helper) : main;
  return line === null ? undefined : snapshot.find({ ...place, file, line });
}

const lineOf = ({ helper, line }: Where) =>
  html("span", { class: "line" }, `line ${line}${helper ? ` of ${helper}` : ""}`);

const isScored = (card?: Scorecard) => card?.sections.every(({ status }) => status) === true;

/** Lines wrap, except those of a drawing or an excerpt, which are laid out with spaces. */
function detailOf(text: string): HTMLElement {
  if (!text.includes("\n")) return html("pre", { class: "running" }, text);
  const lines = text
    .split(/(?<=\n)/)
    .map((line) => html("span", { class: /^(?!actual).* {2}|^\d+ \|/.test(line) && "rigid" }, line));
  return html("pre", { class: "laid-out" }, ...lines);
}

function statusOf({ main, stage, problem, result: { seed, card } }: State): string {
  if (stage === "running") return isScored(card) ? "Looking for the causes…" : `Checking ${main}…`;
  if (!card || !isScored(card)) return problem?.text ?? "Stopped before the end.";
  const tally = `${counted(card.errors, "error")}, ${counted(card.warnings, "warning")}`;
  return `${main}, seed ${seed}: ${tally}. ${card.remarks.join(" ")}`.trimEnd();
}

export class Check {
  readonly job: Job<Result>;
  #desk: Desk;
  /** A section that has not changed keeps its element, and so the focus. */
  #drawn = new Map<string, HTMLElement>();

  constructor(desk: Desk) {
    this.#desk = desk;
    this.job = new Job(desk, "check", () => this.job.outcome && this.#draw(this.job.outcome));
    onSubmit("check-form", () => this.start());
  }

  start(main = this.#desk.workspace.current?.name): void {
    const field = byId("check-seed", HTMLInputElement);
    if (main === undefined || !field.reportValidity()) return;
    const [snapshot, seed] = [this.#desk.editor.snapshot(), field.valueAsNumber];
    const show = (card: Scorecard) => this.#change({ card });
    const program = { files: snapshot.texts, main };
    this.#drawn.clear();
    this.#desk.showFinding(undefined);
    this.job.run({ snapshot, main, result: { seed } }, (runner) =>
      runner.ask("check", { rules: course, program, seed }, show).then(show),
    );
  }

  #change(change: Partial<Result>): void {
    if (this.job.outcome) this.job.update({ result: { ...this.job.outcome.result, ...change } });
  }

  #draw(state: State): void {
    const { card, chosen } = state.result;
    const list = byId("sections");
    const points = card && ` of ${card.possible} points${isScored(card) ? "" : " so far"}`;
    byId("score").replaceChildren(...(points ? [html("b", {}, `${card.score}`), points] : []));
    showText("check-status", statusOf(state));
    list.ariaBusy = `${this.job.isBusy}`;
    const elements = (card?.sections ?? []).map((section) => {
      const key = JSON.stringify(section);
      const element = this.#drawn.get(key) ?? this.#section(section, state);
      this.#drawn.set(key, element);
      return element;
    });
    showChildren(list, elements);
    for (const finding of list.querySelectorAll("details")) finding.open = finding.dataset.key === chosen;

    const [marks, isStale] = [[] as Mark[], this.job.changedFile !== undefined];
    for (const finding of findingsOf(card)) {
      const [spot, { severity, summary }] = [spotOf(finding, state), finding];
      if (spot && severity !== "unchecked") marks.push({ spot, severity, message: summary, isStale });
    }
    this.#desk.editor.mark("check", marks);
  }

  #section({ name, status, points, findings, told_under }: Section, state: State): HTMLElement {
    const { sign, words } = STATUS[status ?? "Pending"];
    const heading = html(
      "h3",
      {},
      html("span", { class: "sign", role: "img", "aria-label": words, title: words }, sign()),
      html("span", { class: "name" }, name),
      points && html("span", { class: "points" }, `${status ? points[0] : "–"} / ${points[1]}`),
    );
    const cards = findings.map((finding) => this.#finding(finding, state));
    const pointer = told_under && html("p", { class: "aside" }, `The change named under ${told_under} helps here too.`);
    return html("li", { class: (status ?? "Pending").toLowerCase() }, heading, ...cards, pointer);
  }

  #finding(finding: FindingCard, state: State): HTMLElement {
    const { severity, line, summary, details, cells, lead, suspects, others } = finding;
    // The summary of an unchecked one says so itself.
    const label = severity !== "unchecked" && html("b", {}, severity);
    const title = html("summary", {}, label, " ", html("span", {}, summary), " ", line !== null && lineOf(finding));
    title.addEventListener("click", (event) => {
      event.preventDefault();
      const [spot, opens] = [spotOf(finding, state), !element.open];
      this.#change({ chosen: opens ? keyOf(finding) : undefined });
      this.#desk.showFinding((opens && cells) || undefined);
      if (opens && spot) this.#desk.editor.reveal(spot);
      element.scrollIntoView({ block: "nearest" });
    });
    const element = html(
      "details",
      { class: `finding ${severity}`, "data-key": keyOf(finding) },
      title,
      lead && html("p", {}, lead),
      ...suspects.map((suspect) => this.#suspect(suspect, state)),
      this.#waysToPrompt(finding, state),
      ...details.map(detailOf),
      ...others.map((other) => html("p", { class: "aside" }, `The same change mends this: ${other}`)),
    );
    return element;
  }

  #suspect(suspect: SuspectCard, state: State): HTMLElement {
    const [before, marked, after] = suspect.source;
    const spot = spotOf({ ...suspect, length: [...marked].length }, state);
    const show = () => {
      if (!spot) return;
      this.#desk.editor.highlight(spot, "A place to look.");
      byId("editor").scrollIntoView({ block: "nearest" });
    };
    const code = html("code", { class: "excerpt" }, before.trimStart(), html("mark", {}, marked), after);
    return button({ class: "suspect" }, show, html("span", {}, `${suspect.function}, `, lineOf(suspect)), code);
  }

  #waysToPrompt({ calls, last_call }: FindingCard, { snapshot, main }: State): HTMLElement {
    const file = snapshot.file(main);
    // The last may be a variable, which makes no calls.
    const at = last_call?.startsWith("(") ? calls.lastIndexOf(last_call) : -1;
    const explain = () => this.#desk.offerCalls(file, `${calls.slice(0, at)}(explain ${last_call})`, "at once");
    return html(
      "div",
      { class: "row" },
      at >= 0 && button({ title: "Make the calls, and show how the last one got its value" }, explain, "Explain"),
      calls !== "" && button({}, () => this.#desk.offerCalls(file, calls), "Put the calls at the prompt"),
    );
  }
}
