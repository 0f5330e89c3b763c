// The part of Help that the library knows: the tables that `(help)` prints.

import { html } from "#shared/dom.js";
import { byId } from "./elements.ts";
import { licences } from "./embedded.ts";
import type { About } from "./protocol.ts";

/** The page has no terminal to leave, and its own key to stop a call. */
const IN_THE_PAGE: Record<string, string> = {
  "(exit)": "end what is running; Stop or Ctrl-B ends a call from outside",
};

export function setUpHelp({ help, version }: About): void {
  const row = ([call, meaning, example, result]: string[]) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, html("code", {}, call)),
      html(
        "td",
        {},
        html("p", {}, IN_THE_PAGE[call] ?? meaning),
        example && html("code", { class: "aside" }, `${example} ⇒ ${result}`),
      ),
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
  byId("version").textContent = version;
  licences().then((text) => byId("licences").append(text));
}
