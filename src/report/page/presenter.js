// The report as slides for a lecture.

import { button, followKeys, html, iconButton } from "./dom.js";
import { allOf, slidesFor } from "./slides.js";

export class Presenter {
  #heading = html("h2", { tabindex: -1, autofocus: true });
  #stage = html("div", { class: "stage", "aria-live": "polite" });
  #slides = slidesFor({ width: innerWidth, height: innerHeight });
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
    addEventListener("resize", () => this.element.open && this.open());
  }

  /** Goes on from where it was closed, or from before a reload. */
  open() {
    if (!this.element.open) this.element.showModal();
    const { chapter, id } = history.state?.slide ?? this.#slides[this.#index];
    this.#stage.replaceChildren();
    this.#heading.textContent = chapter;
    this.#slides = slidesFor({ width: this.#stage.clientWidth, height: this.#stage.clientHeight });
    const index = this.#slides.findIndex((slide) => slide.id === id);
    this.#show(
      index < 0
        ? Math.max(
            0,
            this.#slides.findIndex((slide) => slide.chapter === chapter),
          )
        : index,
    );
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
    const { chapter, id, heading, content, game } = this.#slides[index];
    history.replaceState({ ...history.state, slide: { chapter, id } }, "");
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
