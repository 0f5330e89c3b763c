// Opens what the report's address names: a game, as in #game-12, or the presentation, as #present.

import { button, html } from "./dom.js";
import { gamesIn, listOpponents } from "./games.js";
import { Presenter } from "./presenter.js";
import { ReplayDialog } from "./replay.js";

/** @type {import("./games.js").Stored} */
const stored = JSON.parse(document.getElementById("replays")?.textContent ?? "");
const byNumber = gamesIn(stored);
const series = { layout: stored.layout, games: [...byNumber.values()], numbers: [...byNumber.keys()] };
const indexOfGame = new Map(series.numbers.map((number, index) => [`#game-${number}`, index]));

const [chooser, opponents] = [document.querySelector("select"), document.getElementById("opponents")];
if (chooser && opponents) listOpponents(stored, chooser, opponents);

const replays = new ReplayDialog(series, (index) => {
  history.replaceState(history.state, "", `#game-${series.numbers[index]}`);
});
const presenter = new Presenter((number) => {
  const games = [series.games[series.numbers.indexOf(number)]];
  const live = new ReplayDialog({ layout: series.layout, games, isLive: true });
  live.element.addEventListener("close", () => live.element.remove());
  document.body.append(live.element);
  live.open(0);
  live.playFrom(0);
});
const apology = html("p");
const dismiss = button({}, () => unknownGame.close(), "Close");
const unknownGame = html("dialog", { class: "unknown-game", "aria-label": "No such game" }, apology, dismiss);

/** @type {(hash: string) => HTMLDialogElement | undefined} */
function dialogAt(hash) {
  if (hash === "#present") return presenter.element;
  if (hash.startsWith("#game-")) return indexOfGame.has(hash) ? replays.element : unknownGame;
}

function followAddress() {
  const [wanted, index] = [dialogAt(location.hash), indexOfGame.get(location.hash)];
  for (const dialog of document.querySelectorAll("dialog")) if (dialog !== wanted) dialog.close();
  if (index !== undefined) replays.open(index);
  if (wanted === presenter.element) presenter.open();
  if (wanted === unknownGame) {
    apology.textContent = `This report has no game ${location.hash.slice("#game-".length)}.`;
    unknownGame.showModal();
  }
}

for (const dialog of [replays.element, presenter.element, unknownGame]) {
  document.body.append(dialog);
  // If opening it added an entry to the history, closing it goes back, so that the browser's Back has no idle step.
  dialog.addEventListener("close", () => {
    if (dialog.open || dialogAt(location.hash) !== dialog) return;
    if (history.state?.isOverReport) history.back();
    else history.replaceState(null, "", location.href.split("#")[0]);
  });
}

for (const link of document.querySelectorAll("main a")) {
  const game = series.games[indexOfGame.get(link.getAttribute("href") ?? "") ?? -1];
  if (!game) continue;
  const label = `${game.title}: ${game.names.join(" against ")}. ${game.verdict}`;
  for (const attribute of ["title", "aria-label"]) link.setAttribute(attribute, label);
}

addEventListener("hashchange", ({ oldURL }) => {
  const isOverReport = dialogAt(location.hash) && !dialogAt(new URL(oldURL).hash);
  if (isOverReport) history.replaceState({ isOverReport }, "");
  followAddress();
});
followAddress();
