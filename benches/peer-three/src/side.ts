// One side of the comparison: a page in Chromium, whose frames are run through the probe.
import { fileURLToPath } from "node:url";
import type { Browser, Page } from "playwright-core";
import type { Frame } from "./probe";
import { FRAMES_A_SECOND, SAMPLES, SIZE } from "./workload";

const TARGET = `${SIZE}x${SIZE}x${SAMPLES}`;
/** The driver compiles a shader only when it first draws with it. */
const DRAWN_IN_WARM_UP = 3;

export interface Run {
  frames: Frame[];
  /** The last of them, as a PNG. */
  picture: Buffer;
}

function timesOf(first: number, count: number): number[] {
  return Array.from({ length: count }, (_, frame) => (1000 * (first + frame)) / FRAMES_A_SECOND);
}

export class Side {
  private constructor(
    readonly name: string,
    private readonly page: Page,
  ) {}

  static async open(browser: Browser, name: string, url: string): Promise<Side> {
    const page = await browser.newPage({ viewport: { width: SIZE, height: SIZE } });
    page.on("pageerror", (error) => console.error(`${name}: ${error}`));
    page.on("console", (message) => console.error(`${name}: ${message.text()}`));
    await page.addInitScript({ path: fileURLToPath(new URL("probe.js", import.meta.url)) });
    await page.goto(url);
    await page.waitForFunction(() => probe.isReady(), undefined, { polling: 100 });
    return new Side(name, page);
  }

  /** Runs the frames before number `first`, so that quality has risen and all code is compiled. */
  async warmUp(first: number): Promise<void> {
    const times = timesOf(0, first);
    await this.page.evaluate((times) => probe.skip(times), times.slice(0, -DRAWN_IN_WARM_UP));
    await this.page.evaluate((times) => times.forEach(probe.frame), times.slice(-DRAWN_IN_WARM_UP));
  }

  /** Fails unless each frame has every pixel and sample. They share a task, which keeps the compositor out. */
  async measure(first: number, count: number): Promise<Run> {
    const { frames, png } = await this.page.evaluate(
      (times) => ({ frames: times.map(probe.frame), png: probe.picture() }),
      timesOf(first, count),
    );
    const wrong = frames.map((frame) => frame.targets.join(" and ")).find((targets) => targets !== TARGET);
    if (wrong !== undefined) throw new Error(`${this.name} drew ${wrong || "nothing"}, and must draw ${TARGET}`);
    return { frames, picture: Buffer.from(png, "base64") };
  }

  /** The name of the driver. */
  device(): Promise<string> {
    return this.page.evaluate(() => {
      const gl = document.querySelector("canvas")?.getContext("webgl2");
      const info = gl?.getExtension("WEBGL_debug_renderer_info");
      return info ? gl?.getParameter(info.UNMASKED_RENDERER_WEBGL) : "an unnamed device";
    });
  }
}
