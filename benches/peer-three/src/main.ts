// Times Lissom's page and three.js in turn, and prints a table. scripts/bench-three runs it.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { type Browser, chromium } from "playwright-core";
import { REVISION } from "three";
import { type Case, readOptions } from "./options";
import type { Frame } from "./probe";
import { psnr } from "./psnr";
import { sceneFile } from "./scene-file";
import { Side } from "./side";
import { SAMPLES, SIZE, TUBES } from "./workload";

/** On a software driver Lissom starts coarse, and takes six steps of 30 frames to reach its best. */
const WARM_UP = 360;

type Figures = Omit<Frame, "targets">;

interface Pair {
  ours: Figures;
  peer: Figures;
  psnr: number;
}

const options = readOptions();
/** The number of the next frame. Both sides draw the same ones, and Lissom's clock cannot go back. */
let next = WARM_UP;

/** Beside this program's bundle. */
const file = (name: string) => new URL(name, import.meta.url);

function median(values: number[]): number {
  const sorted = [...values].sort((a, b) => a - b);
  const middle = sorted.slice(Math.floor((sorted.length - 1) / 2), Math.floor(sorted.length / 2) + 1);
  return middle.reduce((a, b) => a + b) / middle.length;
}

function medians(all: Figures[]): Figures {
  const of = (key: keyof Figures) => Math.round(100 * median(all.map((it) => it[key]))) / 100;
  return { whole: of("whole"), script: of("script"), draws: of("draws"), triangles: of("triangles") };
}

async function openOurs(browser: Browser): Promise<Side> {
  const [scene, page] = [file("tubes.toml"), file("tubes.html")];
  writeFileSync(scene, sceneFile());
  execFileSync(options.ours, ["export", fileURLToPath(scene), "-o", fileURLToPath(page)], { stdio: ["ignore", 2, 2] });
  const side = await Side.open(browser, "Lissom", page.href);
  await side.warmUp(WARM_UP);
  return side;
}

async function openPeer(browser: Browser, { segments, sides, linear }: Case): Promise<Side> {
  const page = file("peer.html");
  writeFileSync(page, '<!doctype html><body style="margin: 0"><script src="peer.js"></script>');
  const side = await Side.open(browser, "three.js", `${page}?segments=${segments}&sides=${sides}&linear=${linear}`);
  await side.warmUp(WARM_UP);
  return side;
}

async function timePair(ours: Side, peer: Side, name: string): Promise<Pair> {
  const [theirs, own] = [await peer.measure(next, options.frames), await ours.measure(next, options.frames)];
  next += options.frames;
  writeFileSync(file(`lissom-beside-${name}.png`), own.picture);
  writeFileSync(file(`three-${name}.png`), theirs.picture);
  return { ours: medians(own.frames), peer: medians(theirs.frames), psnr: psnr(own.picture, theirs.picture) };
}

function row(name: string, pairs: Pair[]): string {
  const [ours, peer] = [medians(pairs.map((it) => it.ours)), medians(pairs.map((it) => it.peer))];
  const both = (key: keyof Figures, digits: number) => `${ours[key].toFixed(digits)} / ${peer[key].toFixed(digits)}`;
  // Times drift, so a ratio is taken within each pair.
  const ratios = pairs.map((it) => it.peer.whole / it.ours.whole);
  const [middle, least, most] = [median(ratios), Math.min(...ratios), Math.max(...ratios)].map((it) => it.toFixed(2));
  const cells = [
    name,
    `${both("whole", 1)} = ${middle}× (${least} to ${most})`,
    both("script", 1),
    Math.min(...pairs.map((it) => it.psnr)).toFixed(2),
    both("triangles", 0),
    both("draws", 0),
  ];
  return `| ${cells.join(" | ")} |`;
}

const browser = await chromium.launch({
  executablePath: options.chromium,
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
});
try {
  const ours = await openOurs(browser);
  const rows = [];
  for (const each of options.cases) {
    const peer = await openPeer(browser, each);
    const pairs = [];
    while (pairs.length < options.pairs) {
      pairs.push(await timePair(ours, peer, each.name));
      console.error(JSON.stringify({ case: each.name, ...pairs.at(-1) }));
    }
    rows.push(row(each.name, pairs));
  }
  console.log(`${TUBES} tubes in one view of ${SIZE}² with ${SAMPLES}× MSAA, in Chromium ${browser.version()}.
On ${await ours.device()}.
Cells are Lissom / three.js r${REVISION}, and how many times less Lissom takes.

| Case | Frame, ms | Of which script, ms | Least PSNR, dB | Triangles | Draws |
| --- | --- | --- | --- | --- | --- |
${rows.join("\n")}`);
} finally {
  await browser.close();
}
