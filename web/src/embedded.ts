// What the build put into the page, and the course that an instructor may have added.

import { byId } from "./elements.ts";

export interface Course {
  title: string;
  game: string;
  /** The text of course.toml. */
  config: string;
}

/** The page as it was opened, before any script changed it. */
const original = document.documentElement.cloneNode(true) as HTMLElement;

const textOf = (id: string) => byId(id, HTMLScriptElement).text;

export const course: Course = JSON.parse(textOf("course"));

export const workerAddress = URL.createObjectURL(new Blob([textOf("worker")], { type: "text/javascript" }));

export const library: Promise<WebAssembly.Module> = (async () => {
  const packed = atob(textOf("library"));
  const bytes = new Uint8Array(packed.length);
  for (let index = 0; index < packed.length; index++) bytes[index] = packed.charCodeAt(index);
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(unpacked).arrayBuffer());
})();

/** The text of this page, with another course in it and none of the user's work. */
export function pageFor(other: Course): string {
  const copy = original.cloneNode(true) as HTMLElement;
  // With `<` escaped, no text can end the element that holds it.
  copy.querySelector("#course")?.replaceChildren(JSON.stringify(other).replaceAll("<", "\\u003c"));
  copy.querySelector("title")?.replaceChildren(other.title);
  return `<!DOCTYPE html>\n${copy.outerHTML}`;
}
