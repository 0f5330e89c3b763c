// Replays the game that the report's address names, as in #game-12.

import { ReplayDialog } from "./replay.js";

/** @type {import("./replay.js").Series} */
const series = JSON.parse(document.getElementById("replays")?.textContent ?? "");
const replays = new ReplayDialog(series, (index) => history.replaceState(null, "", `#game-${index + 1}`));

function followAddress() {
  const index = Number(/^#game-(\d+)$/.exec(location.hash)?.[1]) - 1;
  if (series.games[index]) replays.open(index);
  else replays.element.close();
}

replays.element.addEventListener("close", () => {
  if (!replays.element.open && location.hash.startsWith("#game-")) history.replaceState(null, "", "#");
});
document.body.append(replays.element);
addEventListener("hashchange", followAddress);
followAddress();
