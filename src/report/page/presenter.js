// The report as slides for a lecture: the class vote, the ranks from last to first, and the playoff game by game.
// The slides are made from the report's own sections.

import { button, followKeys, html, iconButton } from "./dom.js";

/**
 * @typedef {object} Slide
 * @property {string} chapter
 * @property {string} heading
 * @property {() => Node} content
 * @property {number} [game] The number of a game to play on the way here.
 */

const WORDS = /\p{L}{2,}/gu;

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const allOf = (selector, within = document) => Array.from(within.querySelectorAll(selector));

/** @type {(element: HTMLElement) => HTMLElement} */
const copyOf = (element) => /** @type {HTMLElement} */ (element.cloneNode(true));

/** A copy with a number for its heading, in which the author's name and initials are blotted out wherever they are printed.
 * @type {(exhibit: HTMLElement, index: number) => HTMLElement} */
function unsigned(exhibit, index) {
  const copy = copyOf(exhibit);
  const [heading] = allOf("h3", copy);
  const words = `${heading.textContent} ${exhibit.dataset.prefix}`.toLowerCase().match(WORDS) ?? [];
  // Initials such as XO would blot out markers.
  const signature = new Set(words.filter((word) => /[^xo]/.test(word)));
  for (const run of allOf("pre span", copy)) {
    run.textContent = run.textContent.replace(WORDS, (word) =>
      signature.has(word.toLowerCase()) ? "░".repeat(word.length) : word,
    );
  }
  heading.textContent = `Board ${index + 1}`;
  return copy;
}

/** @type {(exhibit: HTMLElement, index: number) => HTMLElement} */
function signed(exhibit, index) {
  const copy = copyOf(exhibit);
  copy.querySelector("h3")?.prepend(html("span", { class: "aside" }, `${index + 1}. `));
  return copy;
}

/** @type {() => Slide[]} */
function voteSlides() {
  /** @type {(exhibit: HTMLElement) => string} */
  const drawing = (exhibit) => exhibit.lastElementChild?.innerHTML ?? "";
  // The report has them in the order of their authors' names, which would be a clue.
  const exhibits = allOf("#vote article").sort((a, b) => (drawing(a) < drawing(b) ? -1 : 1));
  if (exhibits.length === 0) return [];
  /** @type {(heading: string, shown: typeof signed) => Slide} */
  const gallery = (heading, shown) => ({
    chapter: "Vote",
    heading,
    content: () => html("div", { class: "gallery" }, ...exhibits.map(shown)),
  });
  const singles = exhibits.map((exhibit, index) => ({
    chapter: "Vote",
    heading: `Board ${index + 1} of ${exhibits.length}`,
    content: () => html("div", { class: "single" }, unsigned(exhibit, index)),
  }));
  return [...singles, gallery("Vote for the best board and greeting", unsigned), gallery("The authors", signed)];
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
  const heading = "The ranks, from last to first";
  return [Infinity, ...ranks].map((rank) => ({ chapter: "Ranks", heading, content: () => revealed(rank) }));
}

/** Each part of the bracket names, in `data-after`, the game that would give it away.
 * @type {() => Slide[]} */
function playoffSlides() {
  const [bracket] = allOf("#playoff .bracket");
  if (!bracket) return [];
  const games = new Set(allOf("a", bracket).map((link) => Number(link.dataset.after)));
  /** @type {(played: number) => HTMLElement} */
  const after = (played) => {
    const copy = copyOf(bracket);
    for (const part of allOf("[data-after]", copy))
      part.classList.toggle("secret", Number(part.dataset.after) > played);
    copy.inert = true;
    return copy;
  };
  return [0, ...games].map((game) => ({
    chapter: "Playoff",
    heading: "The playoff",
    game,
    content: () => after(game),
  }));
}

export class Presenter {
  #heading = html("h2", { tabindex: -1, autofocus: true });
  #stage = html("div", { class: "stage", "aria-live": "polite" });
  #slides = [...voteSlides(), ...rankSlides(), ...playoffSlides()];
  #chapters = [...new Set(this.#slides.map(({ chapter }) => chapter))].map((name) =>
    button({}, () => this.#show(this.#slides.findIndex(({ chapter }) => chapter === name)), name),
  );
  element = html("dialog", { class: "presenter", "aria-label": "Presentation" });

  #index = 0;
  #play;

  /** @param {(game: number) => void} play Shows a game over the slides. */
  constructor(play) {
    this.#play = play;
    const [back, next] = [() => this.#show(this.#index - 1), () => this.#advance()];
    const controls = html(
      "div",
      { class: "controls" },
      html("div", { class: "segments" }, ...this.#chapters),
      iconButton("back", "Back (←)", back),
      button({ class: "primary", title: "Space or →" }, next, "Next"),
    );
    const close = iconButton("close", "Close (Esc)", () => this.element.close());
    this.element.append(html("div", { class: "heading" }, this.#heading, close), this.#stage, controls);
    followKeys(this.element, { arrowleft: back, pageup: back, arrowright: next, pagedown: next, " ": next });
  }

  /** Goes on from where it was closed. */
  open() {
    if (!this.element.open) this.element.showModal();
    this.#show(this.#index);
  }

  #advance() {
    const game = this.#slides[this.#index + 1]?.game;
    this.#show(this.#index + 1);
    if (game) this.#play(game);
  }

  /** @param {number} index */
  #show(index) {
    if (!this.#slides[index]) return;
    this.#index = index;
    const { chapter, heading, content, game } = this.#slides[index];
    this.#heading.textContent = heading;
    this.#stage.replaceChildren(content());
    this.#stage.scrollTop = 0;
    const news = allOf(`[data-after="${game}"]`, this.#stage).filter((part) => part.matches("a, .champion"));
    news.at(-1)?.scrollIntoView({ block: "center" });
    for (const tab of this.#chapters) tab.ariaPressed = `${tab.textContent === chapter}`;
    // Space should go on to the next slide, not start the chapter again.
    if (this.#chapters.some((tab) => tab === document.activeElement)) this.#heading.focus();
  }
}
