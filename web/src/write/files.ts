// The row of files over the editor, and the ways in and out for a file.

import { button, html, iconButton } from "#shared/dom.js";
import { ask } from "../dialogs.ts";
import { filePicker, type NamedFile } from "../drops.ts";
import { byId, download, notify, onClick } from "../elements.ts";
import { course } from "../embedded.ts";
import { about, messageOf, quick } from "../runner.ts";
import type { SourceFile, Workspace } from "../workspace.ts";

/** The most files that one drop may bring. */
const FILE_LIMIT = 200;

/** The text of a file in any encoding that the command line takes. Other formats are refused by name. */
export async function textOf(file: Blob): Promise<string> {
  const { sourceLimit } = await about;
  const bytes = new Uint8Array(await file.slice(0, sourceLimit + 1).arrayBuffer());
  return quick.ask("decode", { bytes });
}

export async function addSkeleton(workspace: Workspace, initials: string): Promise<void> {
  const text = await quick.ask("skeleton", { rules: course, initials });
  workspace.add(`${initials.toLowerCase()}.scm`, text);
}

export async function openFiles(workspace: Workspace, given: NamedFile[]): Promise<void> {
  // A folder's hidden files and backups are passed over.
  const files = given.filter(([path]) => !/\/\.|\/.*(~|\.bak)$/.test(path));
  if (files.length > FILE_LIMIT) return void notify(`Nothing was opened: the limit is ${FILE_LIMIT} files at a time.`);
  const refusals = [];
  for (const [name, file] of files) {
    try {
      workspace.add(name, await textOf(file));
      location.hash = "#write";
    } catch (error) {
      refusals.push(`Cannot open ${name}: ${messageOf(error)}.`);
    }
  }
  if (refusals.length > 0) notify(refusals.join("\n"));
}

function showTabs(workspace: Workspace): void {
  const tabs = byId("file-tabs");
  const close = (file: SourceFile) =>
    ask({
      title: `Remove ${file.name}?`,
      text: "This deletes the browser's copy. Cancel and use Save first if you have no other.",
      verb: "Remove",
      accept: () => workspace.remove(file),
    });
  const tab = (file: SourceFile) =>
    html(
      "li",
      { class: file === workspace.current && "current" },
      button({ "aria-current": file === workspace.current && "true" }, () => workspace.select(file), file.name),
      iconButton("close", `Remove ${file.name}`, () => close(file)),
    );
  workspace.watchNames(() => {
    const hadFocus = tabs.contains(document.activeElement);
    tabs.replaceChildren(...workspace.files.map(tab));
    tabs.querySelector(".current")?.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (hadFocus) tabs.querySelector<HTMLElement>("[aria-current]")?.focus();
  });
}

export function setUpFiles(workspace: Workspace): void {
  showTabs(workspace);

  const pick = filePicker("file-picker", (files) => openFiles(workspace, files));
  onClick("open", pick);
  onClick("welcome-open", pick);
  onClick("save", () => workspace.current && download(workspace.current.name, workspace.current.text));

  const unused = (name: string, except?: SourceFile) => {
    if (name === "") throw new Error("A file needs a name.");
    if ((workspace.named(name) ?? except) !== except) throw new Error(`There is already a file called ${name}.`);
    return name;
  };
  onClick("new-file", () => {
    const accept = (name: string) => workspace.add(unused(name), "");
    ask({ title: "New empty file", text: "Name", value: "helpers.scm", verb: "Create", accept });
  });
  onClick("new-skeleton", () => {
    const accept = (initials: string) => addSkeleton(workspace, initials);
    ask({ title: "New file from the skeleton", text: "Your initials", value: "", verb: "Create", accept });
  });
  onClick("rename", () => {
    const file = workspace.current;
    if (!file) return;
    const accept = (name: string) => workspace.change(file, { name: unused(name, file) });
    ask({ title: `Rename ${file.name}`, text: "Name", value: file.name, verb: "Rename", accept });
  });
}
