// Gathers the licence notices of the crates and npm packages that end up in the page.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** @typedef {{name: string, version: string, license: string, authors: string[], folder: string}} Library */

const WASM = "wasm32-unknown-unknown";

/** @type {(folder: string, command: string) => string} */
const cargo = (folder, command) =>
  execFileSync("cargo", [...command.split(" "), "--locked"], { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 });

/** @type {(web: string) => Library[]} */
function crates(web) {
  const tree = cargo(web, `tree -p qubic-binding --target ${WASM} --edges normal,no-proc-macro --prefix none`);
  const linked = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  /** @type {(Library & {source: string | null, manifest_path: string})[]} */
  const packages = JSON.parse(cargo(web, `metadata --format-version 1 --filter-platform ${WASM}`)).packages;
  return packages
    .filter(({ name, version, source }) => source !== null && linked.has(`${name} v${version}`))
    .map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }));
}

/** @type {(web: string, inputs: string[]) => Library[]} */
function npmPackages(web, inputs) {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  return [...folders].map((path) => {
    const folder = join(web, path);
    return { ...JSON.parse(readFileSync(join(folder, "package.json"), "utf8")), authors: [], folder };
  });
}

/** @type {(library: Library) => string[]} */
function textsOf({ folder, license, authors }) {
  const files = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|copyright|notice|unlicense)/i.test(entry.name))
    .map((entry) => entry.name);
  // Where there is a choice we take the MIT licence, which keeps dozens of copies of a longer one out of the page.
  const choosesMit = /MIT/.test(license) && !/AND/.test(license) && files.some((name) => /mit/i.test(name));
  const texts = files
    .filter((name) => !(choosesMit && /apache/i.test(name)))
    .map((name) => readFileSync(join(folder, name), "utf8").replaceAll("\r", "").trim());
  const holders = authors.length > 0 ? authors.join(", ") : "its authors";
  return texts.length > 0 ? texts : [`Copyright ${holders}. The package names its licence and includes no text of it.`];
}

/**
 * Each text once, under the libraries that it covers.
 * @type {(web: string, bundledFiles: string[]) => string}
 */
export function notices(web, bundledFiles) {
  /** @type {Map<string, string[]>} */
  const covered = new Map();
  for (const library of [...crates(web), ...npmPackages(web, bundledFiles)]) {
    const title = `${library.name} ${library.version} (${library.license})`;
    for (const text of textsOf(library)) covered.set(text, [...(covered.get(text) ?? []), title]);
  }
  const standard = "Rust's standard library (MIT OR Apache-2.0)\n\nCopyright (c) The Rust Project Contributors";
  const sections = [...covered].map(([text, titles]) => `${titles.join("\n")}\n\n${text}`);
  return [standard, ...sections].join(`\n\n${"-".repeat(80)}\n\n`);
}
