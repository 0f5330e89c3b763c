// Dialogs that exist only while they are open.

import { button, html, icon, iconButton } from "#shared/dom.js";
import { ReplayDialog, type Series } from "#shared/replay.js";
import { messageOf } from "./runner.ts";

interface Question {
  title: string;
  /** The label of the field, or without a field, what is about to happen. */
  text: string;
  /** If given, there is a field that starts with it. */
  value?: string;
  verb: string;
  /** If this throws, the dialog shows why and stays open. */
  accept(value: string): unknown;
  /** It is called once the accepted dialog has gone, and so can move the focus. */
  afterwards?(): void;
}

function attach(dialog: HTMLDialogElement): void {
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
}

/** The browser's Back, which would change the view behind it, leaves it as its own button does. */
function closeOnBack(dialog: HTMLDialogElement): void {
  const [view, leaving] = [location.hash, new AbortController()];
  addEventListener("hashchange", () => dialog.close(), { signal: leaving.signal });
  dialog.addEventListener("close", () => {
    leaving.abort();
    if (location.hash !== view) location.hash = view;
  });
}

export function ask({ title, text, value, verb, accept, afterwards }: Question): HTMLDialogElement {
  const field = html("input", { value, required: true, autocomplete: "off", spellcheck: "false" });
  const error = html("p", { class: "problem", role: "alert" });
  const cancel = button({}, () => dialog.close(), "Cancel");
  const form = html(
    "form",
    {},
    html("h2", {}, title),
    value === undefined ? html("p", {}, text) : html("label", {}, text, field),
    error,
    html("div", { class: "row end" }, cancel, html("button", { class: "primary" }, verb)),
  );
  const dialog = html("dialog", { class: "question", "aria-label": title }, form);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    try {
      await accept(field.value.trim());
      dialog.close();
      afterwards?.();
    } catch (refusal) {
      error.textContent = messageOf(refusal);
    }
  });
  attach(dialog);
  dialog.showModal();
  // Of a file's name, the ending is seldom what changes.
  field.setSelectionRange(0, field.value.replace(/\.\w+$/, "").length);
  return dialog;
}

export function confirm(question: Omit<Question, "accept">): Promise<boolean> {
  return new Promise((resolve) => {
    ask({ ...question, accept: () => resolve(true) }).addEventListener("close", () => resolve(false));
  });
}

export function showDialog(title: string, content: HTMLElement): HTMLDialogElement {
  const close = iconButton("close", "Close (Esc)", () => dialog.close());
  const heading = html("div", { class: "row" }, html("h2", { class: "spacer" }, title), close);
  const dialog = html("dialog", { class: "question reading", "aria-label": title }, heading, content);
  attach(dialog);
  dialog.showModal();
  return dialog;
}

/** Fills the window with a report. In a tab of its own, made by a page on disk, it could not follow its own links. */
export function presentReport(report: string): void {
  // Without a base of its own, its links would lead to this page. The script gives it the address that presents.
  const start = '<base href="about:srcdoc"><script>history.replaceState(null, "", "about:srcdoc#present")</script>';
  const frame = html("iframe", { title: "Report", srcdoc: report.replace("<head>", `<head>${start}`) });
  frame.addEventListener("load", () => frame.contentWindow?.focus());
  const leave = button({ class: "quiet" }, () => dialog.close(), icon("back"), "Back to the class");
  const dialog = html("dialog", { class: "report", "aria-label": "Report" }, leave, frame);
  closeOnBack(dialog);
  attach(dialog);
  dialog.showModal();
}

export function openReplay(series: Series, index: number): ReplayDialog {
  const replay = new ReplayDialog(series);
  closeOnBack(replay.element);
  attach(replay.element);
  replay.open(index);
  return replay;
}
