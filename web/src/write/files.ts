// The row of files over the editor, and the ways in and out for a file.

import { button, html, iconButton } from "#shared/dom.js";
import { ask } from "../dialogs.ts";
import { byId, download, notify, onClick } from "../elements.ts";
import { course } from "../embedded.ts";
import { messageOf, quick } from "../runner.ts";
import type { SourceFile, Workspace } from "../workspace.ts";

/** The most files that one drop may bring. */
const FILE_LIMIT = 200;

/** The text of a file in any encoding that the command line takes. Other formats are refused by name. */
export async function textOf(file: Blob): Promise<string> {
  const { sourceLimit } = await quick.ask("about", {});
  const bytes = new Uint8Array(await file.slice(0, sourceLimit + 1).arrayBuffer());
  return quick.ask("decode", { bytes: Array.from(bytes) });
}

export async function addSkeleton(workspace: Workspace, initials: string): Promise<void> {
  const text = await quick.ask("skeleton", { game: course.game, initials });
  workspace.add(`${initials.toLowerCase()}.scm`, text);
}

async function open(workspace: Workspace, files: [name: string, file: Blob][]): Promise<void> {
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

/** A dropped folder's files keep their paths, so that their `load`s still find each other. */
async function gather(entry: FileSystemEntry, found: [string, Blob][]): Promise<void> {
  if (found.length > FILE_LIMIT || /^(\.|compiled$|__MACOSX$)|(~|\.bak)$/.test(entry.name)) return;
  if (entry.isFile) {
    found.push([
      entry.fullPath.slice(1),
      await new Promise<File>((...to) => (entry as FileSystemFileEntry).file(...to)),
    ]);
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const readSome = () => new Promise<FileSystemEntry[]>((...to) => reader.readEntries(...to));
  for (let some = await readSome(); some.length > 0; some = await readSome()) {
    for (const child of some) await gather(child, found);
  }
}

async function droppedFiles({ items }: DataTransfer): Promise<[string, Blob][]> {
  // The browser empties the list as soon as the event's handler awaits anything.
  const dropped = [...items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const found: [string, Blob][] = [];
  for (const { entry, file } of dropped) {
    if (entry?.isDirectory) await gather(entry, found);
    else if (file) found.push([file.name, file]);
  }
  return found;
}

function acceptDrops(workspace: Workspace): void {
  const listen = (type: "dragover" | "dragleave" | "drop", action?: (transfer: DataTransfer) => void) => {
    const handle = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      // Otherwise the editor would paste the file's text where it was dropped.
      event.stopPropagation();
      document.body.classList.toggle("dropping", type === "dragover");
      action?.(event.dataTransfer);
    };
    addEventListener(type, handle, { capture: true });
  };
  listen("dragover");
  listen("dragleave");
  listen("drop", (transfer) =>
    droppedFiles(transfer).then(
      (files) => open(workspace, files),
      () => notify("This browser cannot read a folder that is dropped here. Drop the files that are in it."),
    ),
  );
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
  acceptDrops(workspace);

  const picker = byId("file-picker", HTMLInputElement);
  picker.addEventListener("change", () => {
    const picked = Array.from(picker.files ?? [], (file): [string, Blob] => [file.name, file]);
    picker.value = "";
    open(workspace, picked);
  });
  onClick("open", () => picker.click());
  onClick("welcome-open", () => picker.click());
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
