// The table of students: whether each can play, and their grades.

import { button, html } from "#shared/dom.js";
import { showText } from "../dialogs.ts";
import type { Diagnostic, Enrolled, GradeCard, RosterRow, Tryout } from "../protocol.ts";

const inOneLine = ({ message, location }: Diagnostic) =>
  message.split("\n")[0] + (location ? ` (line ${location.line})` : "");

export class StudentRow {
  readonly student: RosterRow;
  readonly element: HTMLElement;
  #plays: HTMLInputElement;
  #name: HTMLElement;
  #grade = html("td");
  #cannotPlay?: Diagnostic;
  #graded?: GradeCard;

  constructor(student: RosterRow) {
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

  get graded(): GradeCard | undefined {
    return this.#graded;
  }

  get entry(): Enrolled {
    if (this.#cannotPlay) return { row: this.student, bar: { cannotPlay: this.#cannotPlay } };
    return { row: this.student, bar: this.plays ? null : "disqualified" };
  }

  showTryout(tryout: Tryout): void {
    if ("cannotPlay" in tryout) {
      this.#cannotPlay = tryout.cannotPlay;
      this.#name.append(html("small", { class: "problem" }, `Cannot play: ${inOneLine(tryout.cannotPlay)}`));
      return;
    }
    [this.#plays.disabled, this.#plays.checked] = [false, true];
    this.#name.append(...tryout.slips.map((slip) => html("small", { class: "aside" }, `Slip: ${slip}`)));
    if (tryout.warning) {
      this.#name.append(html("small", { class: "problem" }, `Likely to forfeit: ${inOneLine(tryout.warning)}`));
    }
  }

  showGrade(graded: GradeCard): void {
    this.#graded = graded;
    const read = () => showText(this.student.name, graded.feedback);
    const score = graded.score === null ? "Not checked" : `${graded.score} / ${graded.possible}`;
    this.#grade.replaceChildren(button({ title: "Read the feedback" }, read, score));
  }
}
