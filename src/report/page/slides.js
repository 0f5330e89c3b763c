// The slides of the presentation, made from the report's own sections: the class vote, the ranks from last to first,
// and the playoff game by game.

import { html } from "./dom.js";

/**
 * @typedef {object} Slide
 * @property {string} chapter
 * @property {string} id It stays the same in a window of another size.
 * @property {string} heading
 * @property {() => Node} content
 * @property {number} [game] The number of a game to play on the way here.
 *
 * @typedef {{width: number, height: number}} Size In pixels.
 * @typedef {Size & {index: number, type: number}} Card A board with the room and the size of type that it gets.
 */

/** A card's padding, its two lines of heading, and the gap between cards. presenter.css has the same. */
const [CARD_PADDING, CARD_HEADING, CARD_GAP] = [16, 44, 8];
const NARROWEST_CARD = 150;

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
export const allOf = (selector, within = document) => Array.from(within.querySelectorAll(selector));

/** @type {(element: HTMLElement) => HTMLElement} */
const copyOf = (element) => /** @type {HTMLElement} */ (element.cloneNode(true));

/** @type {(stage: Size) => Slide[]} */
export const slidesFor = (stage) => [...voteSlides(stage), ...rankSlides(), ...playoffSlides(stage)];

/** Its type can be read from the back of a room, unless the board would not fit the stage.
 * @type {(exhibit: HTMLElement, index: number, stage: Size) => Card} */
function cardOf(exhibit, index, stage) {
  const { style } = allOf(".drawing", exhibit)[0];
  const [ems, lines] = [
    0.61 * Number(style.getPropertyValue("--columns")),
    1.2 * Number(style.getPropertyValue("--lines")),
  ];
  const fitting = Math.min(
    (stage.width - CARD_PADDING - 1) / ems,
    (stage.height - CARD_PADDING - CARD_HEADING - 1) / lines,
  );
  const type = Math.min(Math.max(11, stage.height / 48), fitting);
  const width = Math.max(NARROWEST_CARD, Math.ceil(type * ems) + CARD_PADDING);
  return { index, type, width, height: Math.ceil(type * lines) + CARD_PADDING + CARD_HEADING };
}

/** Fills rows, and as many slides of rows as it takes.
 * @type {(cards: Card[], stage: Size) => Card[][]} */
function paged(cards, stage) {
  /** @type {Card[][]} */
  const pages = [];
  let [left, top, bottom] = [0, 0, 0];
  for (const card of cards) {
    if (left + card.width > stage.width) [left, top] = [0, bottom + CARD_GAP];
    if (pages.length === 0 || top + card.height > stage.height) {
      pages.push([]);
      [left, top, bottom] = [0, 0, 0];
    }
    pages.at(-1)?.push(card);
    left += card.width + CARD_GAP;
    bottom = Math.max(bottom, top + card.height);
  }
  return pages;
}

/** @type {(stage: Size) => Slide[]} */
function voteSlides(stage) {
  const [exhibits, authors] = [allOf("#vote article"), allOf("#authors li")];
  const pages = paged(
    exhibits.map((exhibit, index) => cardOf(exhibit, index, stage)),
    stage,
  );
  /** @type {(card: Card, isSigned: boolean) => HTMLElement} */
  const shown = ({ index, type, width, height }, isSigned) => {
    const copy = copyOf(exhibits[index]);
    copy.style.cssText = `width: ${width}px; height: ${height}px; --type: ${type}px`;
    if (isSigned) {
      copy.querySelector(".greeting")?.remove();
      allOf("h3", copy)[0].textContent = `${index + 1}. ${authors[index].textContent}`;
    }
    return copy;
  };
  /** @type {(heading: string, isSigned: boolean) => Slide[]} */
  const overview = (heading, isSigned) =>
    pages.map((cards, page) => ({
      chapter: "Vote",
      id: `${heading} ${page}`,
      heading: pages.length > 1 ? `${heading} (${page + 1} of ${pages.length})` : heading,
      content: () => html("div", { class: "cards" }, ...cards.map((card) => shown(card, isSigned))),
    }));
  const singles = exhibits.map((exhibit, index) => ({
    chapter: "Vote",
    id: `board ${index}`,
    heading: `Board ${index + 1} of ${exhibits.length}`,
    content: () => html("div", { class: "single" }, copyOf(exhibit)),
  }));
  return [...singles, ...overview("Vote for the best board and greeting", false), ...overview("The authors", true)];
}

/** @type {() => Slide[]} */
function rankSlides() {
  const rows = allOf("#standings tbody tr").map((row) =>
    allOf(".rank, .name, .points", row).map((cell) => cell.textContent),
  );
  const ranks = [...new Set(rows.map(([rank]) => Number(rank)))].reverse();
  /** @type {(newest: number) => HTMLElement} */
  const revealed = (newest) => {
    const items = rows
      .filter(([rank]) => Number(rank) >= newest)
      .map(([rank, name, points]) =>
        html(
          "li",
          { class: Number(rank) === newest && "newest" },
          html("b", {}, rank),
          html("span", {}, name),
          html("span", {}, `${points} ${points === "1" ? "point" : "points"}`),
        ),
      );
    return html("ol", { class: "ranks" }, ...items);
  };
  const isUnfinished = allOf("#standings.unfinished").length > 0;
  const heading = isUnfinished ? "The ranks so far: the tournament is unfinished" : "The ranks, from last to first";
  return [Infinity, ...ranks].map((rank) => ({
    chapter: "Ranks",
    id: `rank ${rank}`,
    heading,
    content: () => revealed(rank),
  }));
}

/** Each part of the bracket names, in `data-after`, the game that would give it away.
 * @type {(stage: Size) => Slide[]} */
function playoffSlides(stage) {
  const [bracket] = allOf("#playoff .bracket");
  if (!bracket) return [];
  const games = new Set(allOf("a", bracket).map((link) => Number(link.dataset.after)));
  const tiesOnStage = stage.width > stage.height ? 8 : 4;
  /** @type {(played: number) => HTMLElement} */
  const after = (played) => {
    const copy = copyOf(bracket);
    for (const part of allOf("[data-after]", copy))
      part.classList.toggle("secret", Number(part.dataset.after) > played);
    // A large bracket shows only the round under way, and of that as many ties as fit.
    if (allOf(".tie", copy).length >= tiesOnStage) {
      const current = copy.querySelector(`a[data-after="${played}"]`)?.closest(".tie") ?? allOf(".tie", copy)[0];
      const ties = allOf(".tie", current.parentElement ?? copy);
      const first = tiesOnStage * Math.floor(ties.indexOf(/** @type {HTMLElement} */ (current)) / tiesOnStage);
      const round = html("div", { class: "round alone" }, ...allOf("h3", current.parentElement ?? copy));
      round.append(...ties.slice(first, first + tiesOnStage));
      copy.replaceChildren(round, ...allOf(".champion:not(.secret)", copy));
    }
    copy.inert = true;
    return copy;
  };
  return [0, ...games].map((game) => ({
    chapter: "Playoff",
    id: `game ${game}`,
    heading: "The playoff",
    game,
    content: () => after(game),
  }));
}
