// The table of students, with their grades and the instructor's adjustments and comments.

import { button, html, iconButton } from "#shared/dom.js";
import { showDialog } from "../dialogs.ts";
import { byId, showChildren } from "../elements.ts";
import type { GradeView, StudentView } from "../protocol.ts";
import type { Classroom } from "./classroom.ts";

interface Actions {
  annotate(note: { name: string; adjustment: string; comment: string }): Promise<void>;
  remove(student: StudentView): void;
}

/** A row outlives a drawing, so that typing in it goes on while other students are graded. */
class StudentRow {
  #name = html("th", { scope: "row", class: "name" });
  #score = html("td");
  #total = html("td");
  #adjustment = html("input", { class: "adjustment", placeholder: "±", autocomplete: "off" });
  #comment = html("textarea", { rows: 1, placeholder: "Comment" });
  #student: StudentView;
  /** The one whose texts were last put in the fields. */
  #drawn?: GradeView;
  readonly element: HTMLElement;

  constructor(student: StudentView, actions: Actions) {
    this.#student = student;
    const remove = iconButton("close", `Remove ${student.name}`, () => actions.remove(this.#student));
    const cell = (content: Node) => html("td", {}, content);
    const cells = [
      this.#score,
      cell(this.#adjustment),
      this.#total,
      html("td", { class: "comment" }, this.#comment),
      cell(remove),
    ];
    this.element = html("tr", {}, this.#name, ...cells);
    this.#adjustment.ariaLabel = `Adjustment for ${student.name}`;
    this.#comment.ariaLabel = `Comment for ${student.name}`;
    this.element.addEventListener("change", async () => {
      const name = this.#student.grade?.name ?? "";
      await actions.annotate({ name, adjustment: this.#adjustment.value, comment: this.#comment.value });
      this.#adjustment.value = `${this.#student.grade?.adjustment ?? ""}`;
    });
  }

  draw(student: StudentView, room: Classroom): void {
    const [{ name, id, is_late, grade }, before] = [student, this.#drawn];
    [this.#student, this.#drawn] = [student, grade ?? undefined];
    const facts = html("small", { class: "aside" }, [id, is_late && "late"].filter(Boolean).join(" · "));
    const outdated = html("small", { class: "problem" }, grade?.outdated);
    this.#name.replaceChildren(html("span", {}, name), facts, outdated);
    this.#adjustment.hidden = this.#comment.hidden = !grade;
    if (!grade) return;
    const read = () =>
      showDialog(name, html("pre", { tabindex: 0 }, new TextDecoder().decode(room.files.get(grade.feedback_path))));
    const score = grade.score === null ? "Not checked" : `${grade.score} / ${grade.possible}`;
    if (this.#score.textContent !== score)
      this.#score.replaceChildren(button({ title: "Read the feedback" }, read, score));
    this.#total.textContent = `${grade.total ?? ""}`;
    if (before?.adjustment !== grade.adjustment) this.#adjustment.value = `${grade.adjustment ?? ""}`;
    if (before?.comment !== grade.comment) this.#comment.value = grade.comment;
  }
}

export class StudentTable {
  #rows = new Map<string, StudentRow>();
  #actions: Actions;

  constructor(actions: Actions) {
    this.#actions = actions;
  }

  draw(room: Classroom): void {
    const rows = new Map<string, StudentRow>();
    for (const student of room.view?.students ?? []) {
      const key = JSON.stringify([room.number, student.name, student.grade?.feedback_path]);
      const row = this.#rows.get(key) ?? new StudentRow(student, this.#actions);
      row.draw(student, room);
      rows.set(key, row);
    }
    this.#rows = rows;
    showChildren(
      byId("students"),
      Array.from(rows.values(), ({ element }) => element),
    );
  }
}
