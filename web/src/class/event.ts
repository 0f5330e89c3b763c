// The tournament's form, its live standings, and the ways to its report.

import { html } from "#shared/dom.js";
import { presentReport } from "../dialogs.ts";
import { byId, counted, download, notify, onClick, onSubmit } from "../elements.ts";
import type { EventFile, Standings } from "../protocol.ts";
import { messageOf, randomSeed, Stopped } from "../runner.ts";
import { Tournament } from "./tournament.ts";
import type { Enrolment } from "./view.ts";

const field = (name: string) => byId(`event-${name}`, HTMLInputElement);

function standingRow([rank, name, points, ...results]: Standings["rows"][number]): HTMLElement {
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

  #start(): void {
    if (!this.#enrolment) return;
    const { rows, rules } = this.#enrolment;
    const players = rows.filter(({ plays }) => plays).length;
    const playoff = field("playoff").valueAsNumber || 0;
    if (players < Math.max(2, playoff)) {
      this.#status.textContent = `That needs ${Math.max(2, playoff)} students who play, and there are ${players}.`;
      return;
    }
    this.#clear();
    const [games, seed, moveSeconds] = ["games", "seed", "seconds"].map((name) => field(name).valueAsNumber);
    const [title, isAnonymous] = [field("title").value.trim(), field("anonymous").checked];
    const entries = rows.map(({ entry }) => entry);
    const plan = { game: rules.game, entries, title, games, playoff, seed, moveSeconds, isAnonymous };
    this.#tournament = new Tournament(plan, (standings) => this.#show(standings));
    byId("save-aliases").hidden = !isAnonymous;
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

  #show({ played, total, rows }: Standings): void {
    this.#played = played;
    if (!this.#pause.disabled) this.#status.textContent = `Playing: ${played} of ${total} games done…`;
    byId("live-rows").replaceChildren(...rows.map(standingRow));
    if (!byId("live-standings").hidden) return;
    byId("live-standings").hidden = false;
    this.#pause.scrollIntoView();
  }

  async #save(name: EventFile): Promise<void> {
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
