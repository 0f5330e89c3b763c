// The tournament's form, its live standings, and the ways to its report.

import { html } from "#shared/dom.js";
import { presentReport } from "../dialogs.ts";
import { byId, capitalized, counted, download, notify, onClick, onSubmit } from "../elements.ts";
import type { Leader, Leaderboard, Plan } from "../protocol.ts";
import { messageOf, quick, randomSeed, Stopped } from "../runner.ts";
import { Tournament } from "./tournament.ts";
import type { Enrolment } from "./view.ts";

const field = (name: string) => byId(`event-${name}`, HTMLInputElement);

function standingRow({ rank, name, points, results }: Leader): HTMLElement {
  const figures = [`${points}`, results.join("–")].map((figure) => html("td", {}, figure));
  return html("tr", {}, html("td", {}, `${rank}`), html("th", { scope: "row", class: "name" }, name), ...figures);
}

export class EventPanel {
  #status = byId("event-status");
  #pause = onClick("pause-event", () => this.#tournament?.pause());
  #resume = onClick("resume-event", () => this.#play());
  #enrolment?: Enrolment;
  #tournament?: Tournament;
  #played = 0;

  constructor() {
    field("seed").valueAsNumber = randomSeed();
    onSubmit("event-form", () => this.#start());
    onClick("present", () => this.#present());
    onClick("save-report", () => this.#save("report.html"));
    onClick("save-standings", () => this.#save("standings.csv"));
    onClick("save-aliases", () => this.#save("aliases.csv"));
  }

  get hasResults(): boolean {
    return this.#played > 0;
  }

  /** Takes the place of the class before. There is none while it is not known who can play. */
  enrol(enrolment?: Enrolment): void {
    this.#enrolment = enrolment;
    this.#clear();
  }

  #clear(): void {
    this.#tournament?.discard();
    [this.#tournament, this.#played] = [undefined, 0];
    byId("live-standings").hidden = true;
    this.#enter("idle", "");
  }

  #enter(state: "idle" | "playing" | "paused" | "over", status: string): void {
    this.#status.textContent = status;
    byId("start-event", HTMLButtonElement).disabled = state === "playing" || !this.#enrolment;
    this.#pause.disabled = state !== "playing";
    this.#resume.hidden = state !== "paused";
    byId("event-results").hidden = state === "playing" || this.#played === 0;
  }

  async #start(): Promise<void> {
    if (!this.#enrolment) return;
    const { rows, rules } = this.#enrolment;
    const plan: Plan = {
      game: rules.game,
      games: field("games").valueAsNumber,
      playoff: field("playoff").valueAsNumber || 0,
      seed: field("seed").valueAsNumber,
      title: field("title").value.trim(),
      isStrict: false,
      isAnonymous: field("anonymous").checked,
      isReported: true,
    };
    try {
      await quick.ask("check_plan", { plan, competitors: rows.filter(({ plays }) => plays).length });
    } catch (error) {
      this.#status.textContent = `${capitalized(messageOf(error))}.`;
      return;
    }
    this.#clear();
    const order = { plan, entries: rows.map(({ entry }) => entry), move_seconds: field("seconds").valueAsNumber };
    this.#tournament = new Tournament(order, (standings) => this.#show(standings));
    byId("save-aliases").hidden = !plan.isAnonymous;
    this.#play();
  }

  async #play(): Promise<void> {
    const tournament = this.#tournament;
    this.#enter("playing", "Loading the programs…");
    try {
      await tournament?.play();
      this.#enter("over", `Played ${counted(this.#played, "game")}.`);
    } catch (error) {
      if (tournament !== this.#tournament) return;
      this.#enter(
        "paused",
        error instanceof Stopped ? `Paused after ${counted(this.#played, "game")}.` : messageOf(error),
      );
    }
  }

  #show({ played, total, rows }: Leaderboard): void {
    this.#played = played;
    if (!this.#pause.disabled) this.#status.textContent = `Playing: ${played} of ${total} games done…`;
    byId("live-rows").replaceChildren(...rows.map(standingRow));
    if (!byId("live-standings").hidden) return;
    byId("live-standings").hidden = false;
    this.#pause.scrollIntoView();
  }

  async #save(name: string): Promise<void> {
    try {
      if (this.#tournament) download(name, await this.#tournament.file(name));
    } catch (error) {
      notify(`Cannot make ${name}. ${messageOf(error)}`);
    }
  }

  async #present(): Promise<void> {
    try {
      if (this.#tournament) presentReport(await this.#tournament.file("report.html"));
    } catch (error) {
      notify(`Cannot make the report. ${messageOf(error)}`);
    }
  }
}
