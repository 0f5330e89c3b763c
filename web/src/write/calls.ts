// The calls under an `explain`, as a tree that folds. The prompt's worker is asked for a call's own when it is opened.

import { button, html } from "#shared/dom.js";
import type { CallRow, Place } from "../protocol.ts";

export interface CallSource {
  /** Gives nothing once the prompt no longer has this tree. */
  under(number: number, skipped: number): Promise<CallRow[] | undefined>;
  show(place: Place, text: string): void;
}

function rowOf({ number, call, result, place, inner, isCut }: CallRow, source: CallSource): HTMLElement {
  const value = result === null ? html("span", { class: "problem" }, "did not return") : html("b", {}, result);
  const line = place && html("span", { class: "line" }, `line ${place.line}`);
  const title = html("summary", { class: inner === 0 && !isCut && "leaf" }, call, " → ", value, " ", line);
  const list = html("div");
  const row = html(
    "details",
    {},
    title,
    list,
    isCut && html("p", { class: "aside" }, "Its later calls were not kept."),
  );
  title.addEventListener("click", () => place && source.show(place, `${call} → ${result ?? "did not return"}`));
  if (inner > 0) row.addEventListener("toggle", () => fetchRows(list, number, source), { once: true });
  return row;
}

function addRows(list: HTMLElement, rows: CallRow[], number: number, source: CallSource): void {
  list.append(...rows.map((row) => rowOf(row, source)));
  if (rows.length === 0 || rows.some(({ isLast }) => isLast)) return;
  const showMore = () => {
    more.remove();
    fetchRows(list, number, source);
  };
  const more = button({ class: "link" }, showMore, "More calls");
  list.append(more);
}

async function fetchRows(list: HTMLElement, number: number, source: CallSource): Promise<void> {
  const rows = await source.under(number, list.children.length);
  if (rows) addRows(list, rows, number, source);
  else list.append(html("p", { class: "aside" }, "These calls are no longer kept. Explain it again."));
  list.lastElementChild?.scrollIntoView({ block: "nearest" });
}

/** A single outermost call starts open. */
export function callTree(rows: CallRow[], source: CallSource): HTMLElement {
  const tree = html("div", { class: "calls-made" });
  addRows(tree, rows, 0, source);
  if (rows.length === 0) tree.append("It called none of your functions.");
  if (rows.length === 1) tree.querySelector("details")?.setAttribute("open", "");
  return tree;
}
