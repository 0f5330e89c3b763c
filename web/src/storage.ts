// What the browser keeps for the page. docs/page.md gives the format, which later versions must still read.

const VERSION = 1;

export const FILE_PREFIX = "qubic:file:";

export interface StoredFile {
  name: string;
  text: string;
  /** In milliseconds since 1970. It orders the tabs. */
  created: number;
}

interface Settings {
  theme: string;
  /** The key of the file that was last in the editor. */
  current: string;
  /** The prompt's entries, the latest last. */
  history: string[];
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
  const { name, text, created } = parse(record);
  const isWhole = typeof name === "string" && typeof text === "string" && typeof created === "number";
  return isWhole ? { name, text, created } : undefined;
}

export function setting<Name extends keyof Settings>(name: Name): Settings[Name] | undefined {
  const { value } = parse(read(`qubic:${name}`));
  const isText = (item: unknown) => typeof item === "string";
  const isWhole = name === "history" ? Array.isArray(value) && value.every(isText) : isText(value);
  return isWhole ? (value as Settings[Name]) : undefined;
}

export function keepSetting<Name extends keyof Settings>(name: Name, value: Settings[Name]): void {
  write(`qubic:${name}`, { value });
}
