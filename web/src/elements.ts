// Small services of the page's own markup.

import { html, iconButton } from "#shared/dom.js";

export function byId(id: string): HTMLElement;
export function byId<T extends Element>(id: string, type: new () => T): T;
export function byId(id: string, type: new () => Element = HTMLElement): Element {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`index.html has no ${type.name} called ${id}`);
  return element;
}

export function onClick(id: string, action: () => unknown): HTMLButtonElement {
  const button = byId(id, HTMLButtonElement);
  button.addEventListener("click", () => action());
  return button;
}

export function onSubmit(id: string, action: () => unknown): void {
  byId(id, HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/** Gives a list its choices, each a value and its label. If the chosen one is not among them, none is shown. */
export function showChoices(select: HTMLSelectElement, groups: Record<string, string[][]>, chosen: string): void {
  // To replace them would close the list under the user's hand.
  if (select.dataset.choices !== JSON.stringify(groups)) {
    const filled = Object.entries(groups).filter(([, choices]) => choices.length > 0);
    const options = (choices: string[][]) => choices.map(([value, label]) => new Option(label, value));
    select.replaceChildren(...filled.map(([label, choices]) => html("optgroup", { label }, ...options(choices))));
    select.dataset.choices = JSON.stringify(groups);
  }
  select.value = chosen;
}

/** Text that is put in again would be read out again. */
export function showText(id: string, text: string): void {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** Fills the list in an element, which is hidden while there is nothing to list. */
export function showList(id: string, lines: string[]): void {
  byId(id).hidden = lines.length === 0;
  byId(id)
    .querySelector("ul")
    ?.replaceChildren(...lines.map((line) => html("li", {}, line)));
}

/** Like `replaceChildren`, but a child that stays is not moved, and so keeps the focus. */
export function showChildren(parent: Element, children: Element[]): void {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  for (const [index, child] of children.entries()) {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  }
}

/** Shows a message above the views until it is dismissed, or the returned function is called. */
export function notify(text: string, action?: HTMLElement): () => void {
  const notices = byId("notices");
  for (const earlier of [...notices.children]) if (earlier.firstChild?.textContent === text) earlier.remove();
  const dismiss = () => notice.remove();
  const notice = html("div", { class: "notice" }, html("p", {}, text), action, iconButton("close", "Dismiss", dismiss));
  notices.append(notice);
  return dismiss;
}

export function download(name: string, content: string | Uint8Array<ArrayBuffer>): void {
  // With a type of text, browsers add .txt to a name whose ending they don't know.
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;
