// The table of students: whether each can play, and their grades.

import { button, html } from "#shared/dom.js";
import { showText } from "../dialogs.ts";
import type { EventPlan, Graded, Student } from "../protocol.ts";

export class RosterRow {
  readonly student: Student;
  readonly element: HTMLElement;
  #plays: HTMLInputElement;
  #name: HTMLElement;
  #grade = html("td");
  #whyNot?: string;
  #graded?: Graded;

  constructor(student: Student) {
    this.student = student;
    this.#plays = html("input", { type: "checkbox", disabled: true, "aria-label": `${student.name} plays` });
    const facts = [student.id, student.isLate && "late", student.file].filter(Boolean).join(" · ");
    this.#name = html(
      "th",
      { scope: "row", class: "name" },
      html("span", {}, student.name),
      html("small", { class: "aside" }, facts),
    );
    this.element = html("tr", {}, html("td", {}, this.#plays), this.#name, this.#grade);
  }

  get plays(): boolean {
    return this.#plays.checked;
  }

  get graded(): Graded | undefined {
    return this.#graded;
  }

  get entry(): EventPlan["entries"][number] {
    return { ...this.student, plays: this.plays, whyNot: this.#whyNot };
  }

  admit(slips: string[]): void {
    [this.#plays.disabled, this.#plays.checked] = [false, true];
    this.#name.append(...slips.map((slip) => html("small", { class: "aside" }, `Slip: ${slip}`)));
  }

  exclude(why: string): void {
    this.#whyNot = why;
    this.#name.append(html("small", { class: "problem" }, `Cannot play: ${why}`));
  }

  showGrade(graded: Graded): void {
    this.#graded = graded;
    const read = () => showText(this.student.name, graded.feedback);
    const score = graded.score === null ? "Not checked" : `${graded.score} / ${graded.possible}`;
    this.#grade.replaceChildren(button({ title: "Read the feedback" }, read, score));
  }
}
