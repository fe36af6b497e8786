import { PNG } from "pngjs";

/** Of two PNG files, in dB, over their red, green and blue bytes. */
export function psnr(first: Buffer, second: Buffer): number {
  const [a, b] = [PNG.sync.read(first), PNG.sync.read(second)];
  if (a.width !== b.width || a.height !== b.height) throw new Error("the two pictures differ in size");
  const squares = a.data.reduce((sum, byte, at) => (at % 4 === 3 ? sum : sum + (byte - b.data.readUInt8(at)) ** 2), 0);
  return 10 * Math.log10((255 ** 2 * 3 * a.width * a.height) / squares);
}
