// The user's files. Every change is stored at once, and other tabs of the browser follow it.

import { notify } from "./elements.ts";
import type { Texts } from "./protocol.ts";
import * as storage from "./storage.ts";

export interface SourceFile extends storage.StoredFile {
  readonly key: string;
  /** The record as this tab last saw it in storage. If storage now holds another, a second tab has written it. */
  record: string | null;
}

const NOT_KEPT =
  "This browser is not keeping your work: its storage is switched off or full. Use Save before you close the page.";

export class Workspace {
  files: SourceFile[] = [];
  #currentKey = storage.setting("current");
  #listeners: (() => void)[] = [];
  /** The files whose latest text the browser refused to store. */
  #unkept = new Set<SourceFile>();
  #withdrawWarning?: () => void;

  constructor() {
    this.#followStorage();
    addEventListener("storage", ({ key, newValue }) => {
      this.files = this.files.filter((file) => file.key !== key || newValue !== null || this.#unkept.has(file));
      this.#followStorage();
    });
    addEventListener("pageshow", ({ persisted }) => persisted && this.#followStorage());
    addEventListener("beforeunload", (event) => this.#unkept.size > 0 && event.preventDefault());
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
      const names = JSON.stringify([this.current?.key, this.files.map(({ key, name }) => [key, name])]);
      if (names === known) return;
      known = names;
      listener();
    });
  }

  select(file: SourceFile): void {
    this.#currentKey = file.key;
    storage.keepSetting("current", file.key);
    this.#announce();
  }

  /** A different file of the same name is kept, under another. */
  add(name: string, text: string): void {
    const earlier = this.named(name);
    if (earlier && earlier.text !== text) {
      this.change(earlier, { name: this.#freeName(name, "earlier") });
      notify(`You already had a file called ${name}. It is now ${earlier.name}.`);
    }
    this.select(this.named(name) ?? this.#create(name, text));
  }

  change(file: SourceFile, change: { name: string } | { text: string }): void {
    Object.assign(file, change);
    this.#store(file);
    this.#announce();
  }

  remove(file: SourceFile): void {
    storage.erase(file.key);
    this.files = this.files.filter((other) => other !== file);
    this.#setKept(file, true);
    this.#announce();
  }

  #announce(): void {
    for (const listener of this.#listeners) listener();
  }

  #create(name: string, text: string): SourceFile {
    const created = Math.max(Date.now(), ...this.files.map((file) => file.created + 1));
    const key = `${storage.FILE_PREFIX}${created}-${Math.random().toString(36).slice(2)}`;
    const file: SourceFile = { key, name, text, created, record: null };
    this.files.push(file);
    this.#store(file);
    return file;
  }

  #freeName(name: string, remark: string): string {
    for (let count = 1; ; count++) {
      const candidate = name.replace(/(\.[^./]*)?$/, ` (${remark}${count > 1 ? ` ${count}` : ""})$1`);
      if (!this.named(candidate)) return candidate;
    }
  }

  #store(file: SourceFile): void {
    const { key, name, text, created } = file;
    const found = storage.read(key);
    const theirs = found !== null && found !== file.record ? storage.parseFile(found) : undefined;
    if (theirs && theirs.text !== text) {
      const copy = this.#create(this.#freeName(theirs.name, "other tab"), theirs.text);
      notify(`Another tab changed ${name} at the same time. Its text is in ${copy.name}.`);
    }
    const record = storage.write(key, { name, text, created });
    file.record = record ?? found;
    this.#setKept(file, record !== undefined);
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
    for (const file of this.files) if (!keys.includes(file.key)) this.#store(file);
    for (const key of keys) {
      const [record, file] = [storage.read(key), this.files.find((known) => known.key === key)];
      if (record === null || (file && (file.record === record || this.#unkept.has(file)))) continue;
      const stored = storage.parseFile(record);
      if (!stored) notify("A stored file is damaged, or is from a later version of this page. It is left untouched.");
      else if (file) Object.assign(file, stored, { record });
      else this.files.push({ ...stored, key, record });
    }
    this.files.sort((a, b) => a.created - b.created);
    for (const file of this.files)
      if (this.named(file.name) !== file) file.name = this.#freeName(file.name, "other tab");
    this.#announce();
  }
}
