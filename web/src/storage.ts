// What the browser keeps for the page. docs/page.md gives the format, which later versions must still read.

const VERSION = 1;

export const FILE_PREFIX = "qubic:file:";

export interface StoredFile {
  name: string;
  text: string;
  /** In milliseconds since 1970. It orders the tabs. */
  created: number;
  /** When it was removed or replaced, if it was. */
  removed?: number;
}

/** Where storage is refused, even naming `localStorage` throws. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export const storedKeys = (): string[] => attempt(() => Object.keys(localStorage)) ?? [];

export const read = (key: string): string | null => attempt(() => localStorage.getItem(key)) ?? null;

export const erase = (key: string): void => attempt(() => localStorage.removeItem(key));

/** Gives the record as it was stored, or nothing if the browser refused it. */
export function write(key: string, fields: object): string | undefined {
  const record = JSON.stringify({ version: VERSION, ...fields });
  return attempt(() => {
    localStorage.setItem(key, record);
    return record;
  });
}

function parse(record: string | null): Record<string, unknown> {
  const fields = attempt(() => JSON.parse(record ?? ""));
  return fields?.version === VERSION ? fields : {};
}

/** The file in a record, unless that is damaged or of a later version. */
export function parseFile(record: string): StoredFile | undefined {
  const { name, text, created, removed } = parse(record);
  const isWhole = typeof name === "string" && typeof text === "string" && typeof created === "number";
  return isWhole ? { name, text, created, removed: Number(removed) || undefined } : undefined;
}

function isLike(value: unknown, sample: unknown): boolean {
  if (Array.isArray(sample)) return Array.isArray(value) && value.every((item) => isLike(item, sample[0]));
  if (!(sample instanceof Object)) return typeof value === typeof sample;
  return Object.entries(sample).every(([field, part]) => isLike(Object(value)[field], part));
}

/** What was kept under this name, if it has the sample's shape. */
export function recall<T>(name: string, sample: T): T | undefined {
  const { value } = parse(read(`qubic:${name}`));
  return isLike(value, sample) ? (value as T) : undefined;
}

/** Calls `listener` when another tab has kept something under this name, which this one must not write over. */
export function follow(name: string, listener: () => void): void {
  addEventListener("storage", ({ key }) => key === `qubic:${name}` && listener());
  addEventListener("pageshow", ({ persisted }) => persisted && listener());
}

/** Says whether the browser took it. */
export const keep = (name: string, value: unknown): boolean => write(`qubic:${name}`, { value }) !== undefined;
