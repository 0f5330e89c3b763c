// The row of files over the editor, and the ways in and out for a file.

import { button, html, iconButton } from "#shared/dom.js";
import { ask, confirm, showDialog } from "../dialogs.ts";
import { filePicker, type NamedFile } from "../drops.ts";
import { byId, counted, download, notify, onClick } from "../elements.ts";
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
  workspace.add(workspace.freeName(`${initials.toLowerCase()}.scm`, "new"), text);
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
  const tab = (file: SourceFile) =>
    html(
      "li",
      { class: file === workspace.current && "current" },
      button({ "aria-current": file === workspace.current && "true" }, () => workspace.select(file), file.name),
      iconButton("close", `Remove ${file.name}`, () => workspace.remove(file)),
    );
  workspace.watchNames(() => {
    const hadFocus = tabs.contains(document.activeElement);
    tabs.replaceChildren(...workspace.files.map(tab));
    tabs.querySelector(".current")?.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (hadFocus) tabs.querySelector<HTMLElement>("[aria-current]")?.focus();
  });
}

function showRemoved(workspace: Workspace): void {
  const row = (file: SourceFile) => {
    const facts = `${counted(file.text.split("\n").length, "line")}, removed ${new Date(file.removed ?? 0).toLocaleString()}`;
    const bringBack = () => {
      dialog.close();
      workspace.bringBack(file);
    };
    const discard = async () => {
      if (!(await confirm({ title: `Delete ${file.name}?`, text: "It cannot be brought back.", verb: "Delete it" })))
        return;
      workspace.delete(file);
      element.remove();
    };
    const name = html("p", { class: "spacer" }, file.name, html("small", { class: "aside" }, facts));
    const element = html(
      "li",
      { class: "row" },
      name,
      button({}, bringBack, "Bring back"),
      button({}, discard, "Delete"),
    );
    return element;
  };
  const dialog = showDialog("Removed files", html("ul", { class: "removed" }, ...workspace.removed.map(row)));
}

export function setUpFiles(workspace: Workspace, focusEditor: () => void): void {
  showTabs(workspace);
  for (const id of ["removed", "welcome-removed"]) {
    const opener = onClick(id, () => showRemoved(workspace));
    workspace.watchNames(() => opener.toggleAttribute("hidden", workspace.removed.length === 0));
  }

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
    ask({
      title: "New empty file",
      text: "Name",
      value: "helpers.scm",
      verb: "Create",
      accept,
      afterwards: focusEditor,
    });
  });
  onClick("new-skeleton", () => {
    const accept = (initials: string) => addSkeleton(workspace, initials);
    ask({
      title: "New file from the skeleton",
      text: "Your initials",
      value: "",
      verb: "Create",
      accept,
      afterwards: focusEditor,
    });
  });
  onClick("rename", () => {
    const file = workspace.current;
    if (!file) return;
    const accept = (name: string) => workspace.change(file, { name: unused(name, file) });
    ask({ title: `Rename ${file.name}`, text: "Name", value: file.name, verb: "Rename", accept });
  });
}
