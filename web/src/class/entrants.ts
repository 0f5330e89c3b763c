// Who can play in the tournament, and whom the instructor keeps out. It may be on a projector, so it has no ids.

import { html } from "#shared/dom.js";
import { byId, counted } from "../elements.ts";
import type { Diagnostic, Enrolled, NamedProgram, Rules, StudentView, Tryout } from "../protocol.ts";
import { messageOf, type Runner, Stopped } from "../runner.ts";
import { WorkerPool } from "./pool.ts";
import type { Desk } from "./view.ts";

const inOneLine = ({ message, location }: Diagnostic) =>
  message.split("\n")[0] + (location ? ` (line ${location.line})` : "");

function remarksOn(tryout?: Tryout): HTMLElement[] {
  const problem = (text: string) => html("small", { class: "problem" }, text);
  if (!tryout) return [];
  if ("cannot_play" in tryout) return [problem(`Cannot play: ${inOneLine(tryout.cannot_play)}`)];
  const slips = tryout.slips.map((slip) => html("small", { class: "aside" }, `Slip: ${slip}`));
  return tryout.warning ? [...slips, problem(`Likely to forfeit: ${inOneLine(tryout.warning)}`)] : slips;
}

export class Entrants {
  #desk: Desk;
  /** By the rules and the program that was tried. */
  #tryouts = new Map<string, Tryout>();

  constructor(desk: Desk) {
    this.#desk = desk;
  }

  /** Tries each program that has not been tried yet. */
  async enrol(): Promise<Enrolled[]> {
    const { view, submissions } = this.#desk.room;
    if (!view) return [];
    const [rules, pool] = [view.rules, new WorkerPool()];
    const tryOut = async (program: NamedProgram, runner: Runner) => {
      const tryout = await runner.ask("try_out", { rules, program }).catch((error) => {
        if (error instanceof Stopped) throw error;
        return { cannot_play: { message: messageOf(error) } };
      });
      this.#tryouts.set(JSON.stringify([rules, program]), tryout);
    };
    const untried = submissions.programs.filter((program) => !this.#tryoutOf(program, rules));
    await pool.share(untried, tryOut).finally(() => pool.stop());
    if (untried.length > 0) this.draw();
    return submissions.programs.map((program) => {
      const tryout = this.#tryoutOf(program, rules);
      return { program, cannot_play: tryout && "cannot_play" in tryout ? tryout.cannot_play : null };
    });
  }

  draw(): void {
    const { view, submissions } = this.#desk.room;
    if (!view) return;
    const tryouts = submissions.programs.map((program) => this.#tryoutOf(program, view.rules));
    const focused = document.activeElement?.id;
    byId("entrants").replaceChildren(
      ...tryouts.map((tryout, index) => this.#item(view.students[index], index, tryout)),
    );
    if (focused?.startsWith("plays-")) document.getElementById(focused)?.focus();
    const able = tryouts.filter((tryout) => tryout && "slips" in tryout);
    const doubtful = able.filter((tryout) => tryout && "warning" in tryout && tryout.warning).length;
    const students = counted(view.students.length, "student");
    const outlook = `of whom ${able.length} can play${doubtful > 0 ? `, though ${doubtful} may forfeit` : ""}`;
    const status = tryouts.includes(undefined) ? `${students}. Finding out who can play…` : `${students}, ${outlook}.`;
    byId("class-status").textContent = view.students.length > 0 ? status : "";
  }

  #item({ name, public_name, is_disqualified }: StudentView, index: number, tryout?: Tryout): HTMLElement {
    const canPlay = tryout !== undefined && "slips" in tryout;
    const checked = canPlay && !is_disqualified;
    const box = html("input", { type: "checkbox", id: `plays-${index}`, checked, disabled: !canPlay });
    box.ariaLabel = `${public_name} plays`;
    box.addEventListener("change", () => {
      this.#desk.reporting(() => this.#desk.room.act({ disqualify: { name, is_out: !box.checked } }));
    });
    return html("li", {}, html("label", { class: "inline" }, box, public_name), ...remarksOn(tryout));
  }

  #tryoutOf(program: NamedProgram, rules: Rules): Tryout | undefined {
    return this.#tryouts.get(JSON.stringify([rules, program]));
  }
}
