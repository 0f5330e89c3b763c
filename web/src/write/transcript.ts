// What has been typed and printed at the prompt. It keeps only the end, so that no program can make it slow.

import { html } from "#shared/dom.js";
import { byId } from "../elements.ts";
import type { Run } from "../protocol.ts";

const KEPT_CHARACTERS = 60_000;
const KEPT_PIECES = 3000;

export class Transcript {
  #element = byId("transcript");
  #scroller = byId("prompt");
  /** Output that waits for the next frame. */
  #waiting: Run[] = [];
  #characters = 0;
  /** Each piece's characters when it was added. A tree of calls grows later. */
  #lengths = new WeakMap<Element, number>();
  #isAtLineStart = true;

  clear(): void {
    this.#element.replaceChildren();
    [this.#waiting, this.#characters, this.#isAtLineStart] = [[], 0, true];
  }

  print(output: Run[]): void {
    if (this.#waiting.length === 0) requestAnimationFrame(() => this.#flush());
    for (const { classes, style, text } of output) {
      const last = this.#waiting.at(-1);
      if (last?.classes === classes && last.style === style) last.text += text;
      else this.#waiting.push({ classes, style, text });
      this.#isAtLineStart = text.endsWith("\n");
    }
  }

  /** It is too late for that once the prompt has been used. */
  greet(text: string): void {
    if (this.#characters === 0) this.say("remark", text);
  }

  /** Adds lines that are not the program's: an entry, an error or a remark. */
  say(kind: "entry" | "problem" | "remark", ...content: (Node | string)[]): void {
    this.show(html("span", { class: kind }, ...content, "\n"));
  }

  /** Adds an element at the start of a line. */
  show(element: HTMLElement): void {
    if (!this.#isAtLineStart) this.print([{ classes: "", style: "", text: "\n" }]);
    this.#flush(element);
  }

  #flush(...more: HTMLElement[]): void {
    const printed = this.#waiting.splice(0).slice(-KEPT_PIECES);
    const spans = printed.map(({ classes, style, text }) =>
      html("span", { class: classes, style }, text.slice(-KEPT_CHARACTERS)),
    );
    const { scrollTop, scrollHeight, clientHeight } = this.#scroller;
    const follows = more.length > 0 || scrollTop + clientHeight > scrollHeight - 40;
    for (const piece of [...spans, ...more]) {
      this.#element.append(piece);
      this.#lengths.set(piece, piece.textContent.length);
      this.#characters += piece.textContent.length;
    }
    const pieces = this.#element.children;
    while (pieces.length > KEPT_PIECES || (pieces.length > 2 && this.#characters > KEPT_CHARACTERS)) {
      this.#characters -= this.#lengths.get(pieces[0]) ?? 0;
      pieces[0].remove();
    }
    if (follows) this.#scroller.scrollTop = this.#scroller.scrollHeight;
  }
}
