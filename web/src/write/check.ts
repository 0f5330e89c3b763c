// Check: the checker's findings as they come, and the ways from each to the text, the board and the prompt.

import { button, html, icon } from "#shared/dom.js";
import { byId, counted, onSubmit, showChildren } from "../elements.ts";
import { course } from "../embedded.ts";
import type { FindingCard, Scorecard, Section } from "../protocol.ts";
import type { Snapshot } from "./editor.ts";
import { Job } from "./job.ts";
import type { Desk } from "./view.ts";

const STATUS = {
  Passed: { sign: () => icon("tick"), words: "passed" },
  Failed: { sign: () => icon("close"), words: "failed" },
  Unchecked: { sign: () => "?", words: "not checked" },
  Pending: { sign: () => "", words: "waiting" },
};

/** A helper is named from its program's folder. */
const fileOf = (helper: string | null, main: string) => (helper ? main.replace(/[^/]*$/, () => helper) : main);

export class Check {
  readonly job: Job;
  #desk: Desk;
  #list = byId("sections");

  constructor(desk: Desk) {
    this.#desk = desk;
    this.job = new Job("check-status", desk.onActivity);
    onSubmit("check-form", () => this.start());
  }

  async start(): Promise<void> {
    const main = this.#desk.workspace.current?.name;
    const seed = byId("check-seed", HTMLInputElement);
    if (main === undefined || !seed.reportValidity()) return;
    const [snapshot, drawn] = [this.#desk.editor.snapshot(), new Map<string, HTMLElement>()];
    const show = (grades: Scorecard) => this.#show(grades, drawn, main, snapshot);
    const program = { files: snapshot.texts, main };
    for (const id of ["sections", "score"]) byId(id).replaceChildren();
    await this.job.run(`Checking ${main}…`, async (runner) => {
      const grades = await runner.ask("check", { rules: course, program, seed: seed.valueAsNumber }, show);
      show(grades);
      const severities = grades.sections.flatMap(({ findings }) => findings.map(({ severity }) => severity));
      const tally = (noun: string) => counted(severities.filter((severity) => severity === noun).length, noun);
      return `${main}: ${tally("error")}, ${tally("warning")}. ${grades.remarks.join(" ")}`.trimEnd();
    });
    this.#list.ariaBusy = `${this.job.isBusy}`;
  }

  /** A section that has not changed keeps its element, and so the focus and whatever the user has opened. */
  #show(
    { score, possible, sections }: Scorecard,
    drawn: Map<string, HTMLElement>,
    file: string,
    snapshot: Snapshot,
  ): void {
    byId("score").replaceChildren(html("b", {}, `${score}`), ` of ${possible} points`);
    this.#list.ariaBusy = "true";
    const elements = sections.map((section) => {
      const key = JSON.stringify(section);
      const element = drawn.get(key) ?? this.#section(section, file, snapshot);
      drawn.set(key, element);
      return element;
    });
    showChildren(this.#list, elements);
    snapshot.mark(
      sections
        .flatMap(({ findings }) => findings)
        .flatMap(({ helper, line, severity, summary }) =>
          line === null || severity === "unchecked"
            ? []
            : [{ place: { file: fileOf(helper, file), line }, severity, message: summary }],
        ),
    );
  }

  #section({ name, status, points, findings }: Section, file: string, snapshot: Snapshot): HTMLElement {
    const { sign, words } = STATUS[status ?? "Pending"];
    const heading = html(
      "h3",
      {},
      html("span", { class: "sign", role: "img", "aria-label": words, title: words }, sign()),
      html("span", { class: "name" }, name),
      points && html("span", { class: "points" }, `${status ? points[0] : "–"} / ${points[1]}`),
    );
    const cards = findings.map((finding) => this.#finding(finding, file, snapshot));
    return html("li", { class: (status ?? "Pending").toLowerCase() }, heading, ...cards);
  }

  #finding(
    { severity, helper, line, summary, details, calls, cells }: FindingCard,
    file: string,
    snapshot: Snapshot,
  ): HTMLElement {
    const where = line !== null && html("span", { class: "line" }, `line ${line}${helper ? ` of ${helper}` : ""}`);
    const title = html("summary", {}, html("b", {}, severity), " ", html("span", {}, summary), " ", where);
    title.addEventListener("click", () => {
      if (line !== null) snapshot.reveal({ file: fileOf(helper, file), line });
      if (cells) this.#desk.showPosition("The finding's position", cells);
    });
    const finding = html(
      "details",
      { class: `finding ${severity}`, name: "finding" },
      title,
      calls !== "" && button({}, () => this.#desk.offerCalls(file, calls), "Put the calls at the prompt"),
      ...details.map((text) => html("pre", { class: text.includes("\n") ? "laid-out" : "running" }, text)),
    );
    finding.addEventListener("toggle", () => finding.open && finding.scrollIntoView({ block: "nearest" }));
    return finding;
  }
}
