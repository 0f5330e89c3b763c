// What the build put into the page, and the course that an instructor may have added.

import { strToU8 } from "fflate";
import { byId } from "./elements.ts";

export interface Course {
  title: string;
  game: string;
  /** The text of course.toml. */
  config: string;
}

// boot.ts added the element that this runs in.
document.currentScript?.remove();

/** The page as it was opened, before any script changed it. */
const original = document.documentElement.cloneNode(true) as HTMLElement;

const textOf = (id: string) => byId(id, HTMLScriptElement).text;

export const course: Course = JSON.parse(textOf("course"));

export const workerAddress = URL.createObjectURL(new Blob([textOf("worker")], { type: "text/javascript" }));

function unpacked(id: string): Promise<ArrayBuffer> {
  const packed = new Blob([strToU8(atob(textOf(id)), true)]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

export const library: Promise<WebAssembly.Module> = unpacked("library").then((bytes) => WebAssembly.compile(bytes));

export const licences = async (): Promise<string> => new TextDecoder().decode(await unpacked("licence-texts"));

/** The text of this page, with another course in it and none of the user's work. */
export function pageFor(other: Course): string {
  const copy = original.cloneNode(true) as HTMLElement;
  // With `<` escaped, no text can end the element that holds it.
  copy.querySelector("#course")?.replaceChildren(JSON.stringify(other).replaceAll("<", "\\u003c"));
  copy.querySelector("title")?.replaceChildren(other.title);
  copy.querySelector("#no-scripts")?.removeAttribute("hidden");
  return `<!DOCTYPE html>\n${copy.outerHTML}`;
}
