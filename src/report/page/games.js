// The games that the report stores. A large one keeps little of each, and lists one entrant's at a time.

import { html } from "./dom.js";

/**
 * @import {Layout} from "./board.js"
 * @import {Replay} from "#binding"
 *
 * @typedef {[number: number, players: number[], halfPoints: number, verdict: number, cells: number[], line: number[]]} Brief
 *
 * @typedef {object} Stored
 * @property {Layout} layout
 * @property {[number: number, replay: Replay][]} told
 * @property {Brief[]} brief
 * @property {string[]} names
 * @property {string[]} verdicts
 */

/** By half points. */
const SCORES = [
  ["0", "lost"],
  ["½", "drawn"],
  ["1", "won"],
];

/** By their numbers, in order. An unfinished tournament has gaps.
 * @type {(stored: Stored) => Map<number, Replay>} */
export function gamesIn({ told, brief, names, verdicts }) {
  const untold = { mentions: ["X", "O"], fault: null, story: null, forced_line: null };
  const games = new Map();
  for (const [number, players, , verdict, cells, line] of brief) {
    const sides = players.map((player) => names[player]);
    games.set(number, { ...untold, title: `Game ${number}`, names: sides, cells, line, verdict: verdicts[verdict] });
  }
  for (const [number, replay] of told) games.set(number, replay);
  return games;
}

/** @type {(stored: Stored, chooser: HTMLSelectElement, list: Element) => void} */
export function listOpponents({ brief, names }, chooser, list) {
  const show = () => {
    const entrant = chooser.selectedIndex;
    const rows = names.map((name) => html("li", {}, html("span", { class: "name" }, name)));
    for (const [number, [first, second], halfPoints] of brief) {
      if (first !== entrant && second !== entrant) continue;
      const [score, result] = SCORES[first === entrant ? halfPoints : 2 - halfPoints];
      rows[first === entrant ? second : first].append(html("a", { href: `#game-${number}`, class: result }, score));
    }
    list.replaceChildren(...rows.filter((_, opponent) => opponent !== entrant));
  };
  chooser.append(...names.map((name) => new Option(name)));
  chooser.addEventListener("change", show);
  show();
}
