// The part of Help that the library knows: the assignment, and the tables that `(help)` prints.

import { html } from "#shared/dom.js";
import { byId } from "./elements.ts";
import { course, licences } from "./embedded.ts";
import type { About, Block } from "./protocol.ts";
import { quick } from "./runner.ts";

/** Code stands between backticks. */
const worded = (text: string) => text.split("`").map((part, index) => (index % 2 ? html("code", {}, part) : part));

function drawn(block: Block): HTMLElement {
  if ("heading" in block) return html("h4", {}, block.heading);
  if ("text" in block) return html("p", {}, ...worded(block.text));
  if ("items" in block) return html("ul", {}, ...block.items.map((item) => html("li", {}, ...worded(item))));
  if ("code" in block) return html("pre", { tabindex: "0" }, block.code);
  const row = (cells: string[], index: number) =>
    html("tr", {}, ...cells.map((cell) => html(index === 0 ? "th" : "td", {}, cell)));
  return html("table", {}, ...block.table.map(row));
}

/** Its examples take a moment to run, so it is made only once Help is opened. */
async function showHandout(): Promise<void> {
  if (location.hash !== "#help") return;
  removeEventListener("hashchange", showHandout);
  const { title, blocks } = await quick.ask("handout", { rules: course });
  byId("handout").replaceChildren(html("h3", {}, title), ...blocks.map(drawn));
}

export function setUpHelp({ help, version }: About): void {
  const row = ([call, meaning, example, result]: string[]) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, html("code", {}, call)),
      html("td", {}, html("p", {}, meaning), example && html("code", { class: "aside" }, `${example} ⇒ ${result}`)),
    );
  const tables = help.map(([topic, entries]) =>
    html(
      "table",
      {},
      html("caption", {}, html("code", {}, `(help '${topic})`)),
      html("tbody", {}, ...entries.map(row)),
    ),
  );
  byId("help-tables").replaceChildren(...tables);
  addEventListener("hashchange", showHandout);
  showHandout();
  byId("version").textContent = version;
  licences().then((text) => byId("licences").append(text));
}
