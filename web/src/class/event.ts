// The tournament's form, its live standings, and the ways to its report. The results follow each change of the form.

import { html } from "#shared/dom.js";
import { presentReport } from "../dialogs.ts";
import { byId, capitalized, counted, onClick, onSubmit } from "../elements.ts";
import type { Leader, Leaderboard } from "../protocol.ts";
import { messageOf, randomSeed, Stopped } from "../runner.ts";
import { Entrants } from "./entrants.ts";
import { Tournament } from "./tournament.ts";
import type { Desk } from "./view.ts";

const field = (name: string) => byId(`event-${name}`, HTMLInputElement);

function standingRow({ rank, name, points, results, forfeits }: Leader): HTMLElement {
  const figures = [`${points}`, results.join("–"), `${forfeits}`].map((figure) => html("td", {}, figure));
  return html("tr", {}, html("td", {}, `${rank}`), html("th", { scope: "row", class: "name" }, name), ...figures);
}

export class EventPanel {
  #form = byId("event-form", HTMLFormElement);
  #desk: Desk;
  #entrants: Entrants;
  #tournament?: Tournament;
  /** All that the tournament was opened with. */
  #basis = "";
  #standings?: Leaderboard;
  #problem = "";
  #following = Promise.resolve();
  #playing?: Promise<void>;
  #wantsPause = false;

  constructor(desk: Desk) {
    this.#desk = desk;
    this.#entrants = new Entrants(desk);
    onSubmit("event-form", () => {});
    this.#form.addEventListener("change", () => desk.reporting(() => this.#arrange()));
    onClick("start-event", () => {
      if (!this.#form.reportValidity()) return;
      this.#playing = this.#play();
      this.#drawResults();
    });
    onClick("pause-event", () => this.pause());
    onClick("present", () => desk.reporting(() => this.#present()));
    onClick("save-report", () => desk.save("report.html"));
    onClick("save-standings", () => desk.save("standings.csv"));
    onClick("save-aliases", () => desk.save("aliases.csv"));
  }

  async pause(): Promise<void> {
    this.#wantsPause = true;
    this.#tournament?.pause();
    await this.#playing;
  }

  /** Waits until the class's files have the results that the screen shows. */
  async settle(): Promise<void> {
    await this.#follow();
    const tournament = this.#tournament;
    if (this.#playing && tournament) await this.#desk.room.amend((folder) => tournament.file(folder));
  }

  draw(): void {
    const { view, number, submissions } = this.#desk.room;
    if (!view) return;
    const shown = JSON.stringify([number, view.headline]);
    if (this.#form.dataset.class !== shown) {
      const usual = { games: 2, seed: randomSeed(), move_seconds: view.headline.move_seconds ?? 60 };
      const { games, seed, move_seconds } = view.terms ?? usual;
      const { title, playoff, is_anonymous } = view.arrangements;
      const values = { title, games, playoff: playoff || "", seed, seconds: move_seconds };
      for (const [name, value] of Object.entries(values)) field(name).value = `${value}`;
      field("anonymous").checked = is_anonymous;
      this.#form.dataset.class = shown;
    }
    this.#entrants.draw();
    this.#drawResults();
    if (submissions.programs.length > 0 || this.#tournament) this.#desk.reporting(() => this.#follow(), "quietly");
  }

  async #arrange(): Promise<void> {
    if (!this.#form.reportValidity()) return;
    const [title, playoff] = [field("title").value.trim(), field("playoff").valueAsNumber || 0];
    await this.#desk.room.act({ arrange: { title, playoff, is_anonymous: field("anonymous").checked } });
  }

  /** Opens the tournament again if anything has changed. No game is lost by that, since the journal has them all. */
  #follow(isToPlay = false): Promise<void> {
    const { room } = this.#desk;
    const follow = async () => {
      await room.inTurn(() => {});
      const { view, number } = room;
      const entries = await this.#entrants.enrol();
      const [games, seed, move_seconds] = ["games", "seed", "seconds"].map((name) => field(name).valueAsNumber);
      const terms = { games, seed, move_seconds };
      const basis = JSON.stringify([number, view?.rules.game, view?.arrangements, terms, entries]);
      const isCurrent = this.#basis === basis && (this.#standings || !isToPlay);
      if (isCurrent || number !== room.number || !this.#form.checkValidity()) return;
      this.#tournament?.discard();
      [this.#basis, this.#tournament, this.#standings, this.#problem] = [basis, undefined, undefined, ""];
      this.#drawResults();
      const hasJournal = room.files.has("journal.jsonl");
      if (entries.length > 0 && (isToPlay || hasJournal)) {
        const tournament = new Tournament({ terms, entries, files: room.folder }, (news) => this.#show(news));
        this.#tournament = tournament;
        await tournament.open().catch((error) => this.#fail(error));
        // A class that has just been opened keeps the results that it came with.
        if (hasJournal && !room.isSaved) {
          await room.amend(async (folder) => number === room.number && tournament.file(folder));
        }
      }
    };
    this.#following = this.#following.then(follow, follow);
    return this.#following;
  }

  async #play(): Promise<void> {
    [this.#wantsPause, this.#problem] = [false, ""];
    byId("who-plays", HTMLDetailsElement).open = false;
    try {
      await this.#follow(true);
      const tournament = this.#tournament;
      if (tournament && this.#standings && !this.#wantsPause) {
        await tournament.play().finally(() => this.#desk.room.amend((folder) => tournament.file(folder)));
      }
    } catch (error) {
      this.#fail(error);
    }
    this.#playing = undefined;
    this.#drawResults();
  }

  async #present(): Promise<void> {
    await this.settle();
    presentReport(new TextDecoder().decode(this.#desk.room.files.get("report.html")));
  }

  #show(standings: Leaderboard): void {
    this.#standings = standings;
    this.#drawResults();
  }

  #fail(error: unknown): void {
    if (!(error instanceof Stopped)) this.#problem = `${capitalized(messageOf(error)).replace(/\.$/, "")}.`;
    this.#drawResults();
  }

  #drawResults(): void {
    const { title, played, total, rows, champion } = this.#standings ?? { title: "", played: 0, total: 0, rows: [] };
    const [isPlaying, hasPrograms] = [this.#playing !== undefined, this.#desk.room.submissions.programs.length > 0];
    const isOver = played > 0 && played === total;
    let status = isOver ? `Played ${counted(played, "game")}.` : `Unfinished: ${played} of ${total} games played.`;
    if (isPlaying) status = total > 0 ? `Playing: ${played} of ${total} games done…` : "Loading the programs…";
    byId("event-status").textContent = this.#problem || (isPlaying || total > 0 ? status : "");
    byId("event-settings", HTMLFieldSetElement).disabled = isPlaying || !hasPrograms;
    byId("who-plays").inert = isPlaying;
    byId("start-event", HTMLButtonElement).disabled = isPlaying || isOver || !hasPrograms;
    byId("start-event").textContent = played > 0 && !isOver ? "Play the rest" : "Play the tournament";
    byId("pause-event", HTMLButtonElement).disabled = !isPlaying;
    byId("event-results").hidden = isPlaying || played === 0;
    byId("save-aliases").hidden = !this.#desk.room.view?.arrangements.is_anonymous;
    byId("live-standings").hidden = played === 0;
    byId("live-title").textContent = title;
    byId("champion").textContent = champion ? `Champion: ${champion}` : "";
    byId("live-rows").replaceChildren(...rows.map(standingRow));
  }
}
