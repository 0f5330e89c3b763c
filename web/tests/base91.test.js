import assert from "node:assert/strict";
import { test } from "node:test";
import { decode, encode } from "../src/base91.js";

test("bytes of any length come back whole, from text that cannot end a script element", () => {
  const patterns = [() => 0, () => 255, (_, index) => index * index * 37 + index];
  for (let length = 0; length < 300; length++) {
    for (const bytes of patterns.map((pattern) => Uint8Array.from({ length }, pattern))) {
      assert.match(encode(bytes), /^[#-;=-~]*$/);
      assert.deepEqual(decode(encode(bytes)), bytes);
    }
  }
});
