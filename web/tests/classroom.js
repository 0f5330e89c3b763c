// Classes whose long names begin alike, with the things that students' programs print and get wrong.

import { crc32 } from "node:zlib";
import { source } from "./harness.js";

/** A program with the prefix AB. `(ABPlay n)` marks and returns the first free cell from the nth. */
export const player = (makeMove) => `${source("tests/tournament/player.scm")}(define (ABMakeMove) ${makeMove})\n`;

const greeting = (program, text) => program.replace("Hello from AB!", text);
const drawing = (program, text) => program.replace('(display "AB sees ")', `(display "${text}\\n")`);

export const nameOf = (number) => `Maria Guadalupe Fernández de la Concepción-Wolfeschlegelstein ${number + 10}`;

const erratic = player("(ABPlay (random 64))");
const ODD_ONES = [
  greeting(erratic, `Welcome to Wolfeschlegelstein's game! ${"This greeting has no line break. ".repeat(8)}`),
  drawing(erratic, Array(48).fill("| X | O | . | . |").join("\\n")),
  drawing(erratic, "\\e[38;5;208morange \\e[48;5;21mblue\\e[0m \\e[7mreversed\\e[0m \\e[30;47mblack on white\\e[0m"),
  player("(if (< (length ABGame) 4) (ABPlay 0) (ABMarkMove '(1 1 1)))"),
  player(`(if (< (length ABGame) 4) (ABPlay 9) (list "${"a long line ".repeat(6)}" (car 5)))`),
];

/** Each student's program for the cube, by name. */
export const SMALL_CLASS = Object.fromEntries(ODD_ONES.map((program, number) => [nameOf(number), program]));

/** 25 students. They play 3×3, where 600 games are reviewed in a moment. */
export const LARGE_CLASS = Object.fromEntries(
  Array.from({ length: 25 }, (_, number) => {
    const program = ODD_ONES[number] ?? player(`(ABPlay (random ${number - 4}))`);
    const cell = "(define (ABCell n) (list (+ 1 (remainder (quotient n 3) 3)) (+ 1 (remainder n 3))))";
    return [nameOf(number), program.replace(/\(define \(ABCell.*/, cell)];
  }),
);

/** Programs by student, under the paths that Moodle gives them. */
export const moodleFiles = (programs) =>
  Object.entries(programs).map(([name, text], index) => [`${name}_${700 + index}_assignsubmission_file_/ab.scm`, text]);

/** A zip of [path, text] pairs, without compression. */
export function zipOf(files) {
  /** Little-endian 16-bit numbers. A 32-bit one is given as its `halves`. */
  const words = (...numbers) => Buffer.from(new Uint16Array(numbers).buffer);
  const halves = (number) => [number & 0xffff, number >>> 16];
  let [entries, directory] = [Buffer.alloc(0), Buffer.alloc(0)];
  for (const [name, data] of files.map((file) => file.map((text) => Buffer.from(text)))) {
    const size = halves(data.length);
    const header = [20, 0x800, 0, 0, 33, ...halves(crc32(data)), ...size, ...size, name.length, 0];
    const record = words(0x4b50, 0x0201, 20, ...header, 0, 0, 0, 0, 0, ...halves(entries.length));
    directory = Buffer.concat([directory, record, name]);
    entries = Buffer.concat([entries, words(0x4b50, 0x0403, ...header), name, data]);
  }
  const extent = [files.length, files.length, ...halves(directory.length), ...halves(entries.length)];
  return Buffer.concat([entries, directory, words(0x4b50, 0x0605, 0, 0, ...extent, 0)]);
}
