// Puts the interface, the compiled library and the licence notices into one file: node bundle.js OUTPUT

import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { notices } from "./licences.js";

/** Small enough for any course site's upload form, and for mail. */
const SIZE_LIMIT = 5_000_000;

/** Newer syntax, in scripts and in styles, is rewritten for these. tsconfig.json keeps newer functions out. */
const OLDEST_BROWSERS = ["chrome111", "firefox119", "safari16.4"];

const web = fileURLToPath(new URL("..", import.meta.url));

/** @param {string} entry */
async function bundled(entry) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: web,
    entryPoints: [entry],
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
    legalComments: "none",
    target: OLDEST_BROWSERS,
  });
  return { text: outputFiles[0].text, inputs: Object.keys(metafile.inputs) };
}

const entries = ["src/boot.ts", "src/main.ts", "src/worker.ts", "src/styles/page.css"];
const [boot, main, worker, style] = await Promise.all(entries.map(bundled));
/** @type {(content: Buffer | string) => string} */
const packed = (content) => gzipSync(content, { level: 9 }).toString("base64");
/** @type {Record<string, string>} */
const parts = {
  boot: boot.text,
  main: packed(main.text),
  worker: worker.text,
  style: style.text,
  library: packed(readFileSync(`${web}/generated/binding_bg.wasm`)),
  licences: packed(notices(web, [...boot.inputs, ...main.inputs])),
};
const page = readFileSync(`${web}/src/index.html`, "utf8").replace(
  /(?:\/\* )?\{\{(\w+)\}\}(?: \*\/)?/g,
  (_, name) => parts[name],
);

const [output, size] = [process.argv[2], Buffer.byteLength(page)];
writeFileSync(output, page);
console.log(`${output}: ${(size / 1e6).toFixed(2)} MB`);
if (size > SIZE_LIMIT) throw new Error(`the page is over its limit of ${SIZE_LIMIT / 1e6} MB`);
