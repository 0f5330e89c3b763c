// The user's files. Every change is stored at once, and other tabs of the browser follow it.

import { button } from "#shared/dom.js";
import { notify } from "./elements.ts";
import type { Texts } from "./protocol.ts";
import * as storage from "./storage.ts";

export interface SourceFile extends storage.StoredFile {
  readonly key: string;
  /** The record as this tab last saw it in storage. If storage now holds another, a second tab has written it. */
  record: string | null;
}

const NOT_KEPT =
  "This browser is not keeping your work: its storage is switched off or full. Use Save before you close the page. " +
  "To make room, delete files under Removed.";

export class Workspace {
  /** The removed ones too. */
  #all: SourceFile[] = [];
  #currentKey = storage.recall("current", "");
  #listeners: (() => void)[] = [];
  /** The files whose latest text the browser refused to store. */
  #unkept = new Set<SourceFile>();
  #withdrawWarning?: () => void;
  /** The latest file that went, until Write is left. All of them are under Removed. */
  #offer?: { file: SourceFile; withdraw(): void };

  constructor() {
    this.#followStorage();
    addEventListener("storage", ({ key, newValue }) => {
      const before = this.files;
      this.#all = this.#all.filter((file) => file.key !== key || newValue !== null || !file.removed);
      this.#followStorage();
      for (const file of before) if (file.removed) this.#offerBack(file, `Another tab removed ${file.name}.`);
    });
    addEventListener("hashchange", () => location.hash !== "#write" && this.#offer?.withdraw());
    addEventListener("pageshow", ({ persisted }) => persisted && this.#followStorage());
    addEventListener("beforeunload", (event) => this.#unkept.size > 0 && event.preventDefault());
  }

  get files(): SourceFile[] {
    return this.#all.filter((file) => !file.removed);
  }

  /** The latest first. */
  get removed(): SourceFile[] {
    return this.#all.filter((file) => file.removed).sort((a, b) => Number(b.removed) - Number(a.removed));
  }

  get current(): SourceFile | undefined {
    return this.files.find((file) => file.key === this.#currentKey) ?? this.files[0];
  }

  get texts(): Texts {
    return Object.fromEntries(this.files.map(({ name, text }) => [name, text]));
  }

  named(name: string): SourceFile | undefined {
    return this.files.find((file) => file.name === name);
  }

  /** Calls `listener` now, and after every change. */
  watch(listener: () => void): void {
    this.#listeners.push(listener);
    listener();
  }

  /** Like `watch`, but only for changes to which files there are, what they are called and which is current. */
  watchNames(listener: () => void): void {
    let known = "";
    this.watch(() => {
      const names = JSON.stringify([
        this.current?.key,
        this.#all.map(({ key, name, removed }) => [key, name, removed]),
      ]);
      if (names === known) return;
      known = names;
      listener();
    });
  }

  select(file: SourceFile): void {
    this.#currentKey = file.key;
    storage.keep("current", file.key);
    this.#announce();
  }

  /** A different file of the same name is replaced, and can be brought back. */
  add(name: string, text: string): void {
    const present = this.named(name);
    if (present && present.text !== text) {
      this.change(present, { removed: Date.now() });
      this.#offerBack(present, `The ${name} that you opened has replaced a different one in this browser.`);
    }
    this.select(this.named(name) ?? this.#create(name, text));
  }

  change(file: SourceFile, change: Partial<storage.StoredFile>): void {
    Object.assign(file, change);
    this.#store(file);
    this.#announce();
  }

  remove(file: SourceFile): void {
    this.change(file, { removed: Date.now() });
    this.#offerBack(file, `Removed ${file.name}.`);
  }

  bringBack(file: SourceFile): void {
    if (file.removed) this.change(file, { name: this.freeName(file.name, "brought back"), removed: undefined });
    this.select(file);
  }

  /** Ends a removed file for good, which may make room for others. */
  delete(file: SourceFile): void {
    storage.erase(file.key);
    this.#all = this.#all.filter((other) => other !== file);
    for (const unkept of this.#unkept) this.#store(unkept);
    this.#announce();
  }

  #offerBack(file: SourceFile, text: string): void {
    this.#offer?.withdraw();
    const action = button({}, () => this.bringBack(file), "Bring it back");
    this.#offer = { file, withdraw: notify(text, action) };
  }

  #announce(): void {
    if (this.#offer && !this.removed.includes(this.#offer.file)) this.#offer.withdraw();
    for (const listener of this.#listeners) listener();
  }

  #create(name: string, text: string): SourceFile {
    const created = Math.max(Date.now(), ...this.#all.map((file) => file.created + 1));
    const key = `${storage.FILE_PREFIX}${created}-${Math.random().toString(36).slice(2)}`;
    const file: SourceFile = { key, name, text, created, record: null };
    this.#all.push(file);
    this.#store(file);
    return file;
  }

  /** The name itself if no file has it, or else one with the remark in it. */
  freeName(name: string, remark: string): string {
    if (!this.named(name)) return name;
    for (let count = 1; ; count++) {
      const candidate = name.replace(/(\.[^./]*)?$/, ` (${remark}${count > 1 ? ` ${count}` : ""})$1`);
      if (!this.named(candidate)) return candidate;
    }
  }

  #store(file: SourceFile): void {
    const { key, name, text, created, removed } = file;
    const found = storage.read(key);
    const theirs = found !== null && found !== file.record ? storage.parseFile(found) : undefined;
    if (theirs && theirs.text !== text) {
      const copy = this.#create(this.freeName(theirs.name, "other tab"), theirs.text);
      notify(`Another tab changed ${name} at the same time. Its text is in ${copy.name}.`);
    }
    const record = storage.write(key, { name, text, created, removed });
    file.record = record ?? found;
    this.#setKept(file, record !== undefined || removed !== undefined);
  }

  #setKept(file: SourceFile, isKept: boolean): void {
    if (isKept) this.#unkept.delete(file);
    else this.#unkept.add(file);
    if (this.#unkept.size > 0) {
      this.#withdrawWarning ??= notify(NOT_KEPT);
    } else {
      this.#withdrawWarning?.();
      this.#withdrawWarning = undefined;
    }
  }

  /** Takes what other tabs have stored. A file that storage lacks, as after it was cleared, is stored again. */
  #followStorage(): void {
    const keys = storage.storedKeys().filter((key) => key.startsWith(storage.FILE_PREFIX));
    for (const file of this.#all) if (!keys.includes(file.key)) this.#store(file);
    for (const key of keys) {
      const [record, file] = [storage.read(key), this.#all.find((known) => known.key === key)];
      if (record === null || (file && (file.record === record || this.#unkept.has(file)))) continue;
      const stored = storage.parseFile(record);
      if (!stored) notify("A stored file is damaged, or is from a later version of this page. It is left untouched.");
      else if (file) Object.assign(file, stored, { record });
      else this.#all.push({ ...stored, key, record });
    }
    this.#all.sort((a, b) => a.created - b.created);
    for (const file of this.files)
      if (this.named(file.name) !== file) file.name = this.freeName(file.name, "other tab");
    this.#announce();
  }
}
