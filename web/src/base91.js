// Bytes as printable text that a script element can hold. Two characters carry 13 bits, where base 64's carry 12.

const BASE = 91;
const FIRST = "#".charCodeAt(0);
/** `<` could end the element, so `~` stands in for it. */
const [UNSAFE, STAND_IN] = ["<", "~"].map((character) => character.charCodeAt(0));

/** @type {(bytes: Uint8Array) => string} */
export function encode(bytes) {
  /** @type {number[]} */
  const digits = [];
  let [bits, count] = [0, 0];
  for (const byte of bytes) {
    bits |= byte << count;
    count += 8;
    if (count < 13) continue;
    digits.push((bits & 8191) % BASE, Math.floor((bits & 8191) / BASE));
    bits >>= 13;
    count -= 13;
  }
  // A last digit by itself carries 6 bits, so the padding never amounts to a byte.
  if (count > 0) digits.push(bits % BASE);
  if (count > 6) digits.push(Math.floor(bits / BASE));
  const codes = Uint8Array.from(digits, (digit) => (FIRST + digit === UNSAFE ? STAND_IN : FIRST + digit));
  return new TextDecoder().decode(codes);
}

/** @type {(text: string) => Uint8Array<ArrayBuffer>} */
export function decode(text) {
  /** @type {(code: number) => number} */
  const digit = (code) => (code === STAND_IN ? UNSAFE : code) - FIRST;
  const bytes = new Uint8Array(Math.floor(Math.floor(text.length * 6.5) / 8));
  let [bits, count, length] = [0, 0, 0];
  for (let at = 0; at < text.length; at += 2) {
    bits |= (digit(text.charCodeAt(at)) + BASE * digit(text.charCodeAt(at + 1) || FIRST)) << count;
    for (count += 13; count >= 8 && length < bytes.length; count -= 8) {
      bytes[length++] = bits;
      bits >>= 8;
    }
  }
  return bytes;
}
