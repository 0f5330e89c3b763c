// Files that are dropped on the page or chosen in a picker.

import { byId, notify } from "./elements.ts";

/** A file with its path from the folder that it came in, if any. */
export type NamedFile = [path: string, file: Blob];

/** A dropped folder is searched until it has given more files than this. */
export const GATHER_LIMIT = 10_000;

/** A dropped folder's files keep their paths, so that their `load`s still find each other. */
async function gather(entry: FileSystemEntry, found: NamedFile[]): Promise<void> {
  if (found.length > GATHER_LIMIT || /^(\.git|compiled|__MACOSX)$/.test(entry.name)) return;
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

async function droppedFiles({ items }: DataTransfer): Promise<NamedFile[]> {
  // The browser empties the list as soon as the event's handler awaits anything.
  const dropped = [...items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const found: NamedFile[] = [];
  for (const { entry, file } of dropped) {
    if (entry?.isDirectory) await gather(entry, found);
    else if (file) found.push([file.name, file]);
  }
  return found;
}

export function acceptDrops(take: (files: NamedFile[]) => void): void {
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
    droppedFiles(transfer).then(take, () =>
      notify("This browser cannot read a folder that is dropped here. Drop the files that are in it."),
    ),
  );
}

/** Listens to an input of type `file`, and returns a function that opens it. */
export function filePicker(id: string, take: (files: NamedFile[]) => void): () => void {
  const picker = byId(id, HTMLInputElement);
  picker.addEventListener("change", () => {
    const picked = Array.from(picker.files ?? [], (file): NamedFile => [file.webkitRelativePath || file.name, file]);
    picker.value = "";
    if (picked.length > 0) take(picked);
  });
  return () => picker.click();
}
