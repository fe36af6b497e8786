// Runs before either page's own script. It takes over the clock and the animation frames, and
// watches what is drawn.

/** One frame, as WebGL saw it. Only draws with a depth test count, which leaves out a final copy. */
export interface Frame {
  /** Milliseconds until the GPU had finished. */
  whole: number;
  /** The part of that which the page's own script took. */
  script: number;
  draws: number;
  triangles: number;
  /** Each different viewport and number of samples that was drawn with, as "1024x1024x4". */
  targets: string[];
}

interface Draw {
  framebuffer: WebGLFramebuffer | null;
  viewport: Int32Array;
  triangles: number;
}

declare global {
  var probe: { isReady: typeof isReady; frame: typeof frame; skip: typeof skip; picture: typeof picture };
}

const realNow = performance.now.bind(performance);
const callbacks = new Map<number, FrameRequestCallback>();
let [clock, lastRequest] = [0, 0];
let context: WebGL2RenderingContext | undefined;
let draws: Draw[] = [];

// Lissom lowers its quality when frames are late by this clock, and by this clock none is.
performance.now = () => clock;
window.requestAnimationFrame = (callback) => {
  callbacks.set(++lastRequest, callback);
  return lastRequest;
};
window.cancelAnimationFrame = (request) => void callbacks.delete(request);

/** The places of the number of vertices, and of instances, among each call's arguments. */
const DRAW_CALLS = {
  drawArrays: [2],
  drawArraysInstanced: [2, 3],
  drawElements: [1],
  drawElementsInstanced: [1, 4],
  drawRangeElements: [3],
} as const;

for (const [name, [verticesAt, instancesAt]] of Object.entries(DRAW_CALLS)) {
  const call = WebGL2RenderingContext.prototype[name as keyof typeof DRAW_CALLS];
  // Chromium answers these queries without waiting for the GPU.
  function watched(this: WebGL2RenderingContext, ...values: number[]): void {
    context = this;
    if (this.isEnabled(this.DEPTH_TEST)) {
      const [vertices = 0, instances = 1] = [values[verticesAt], instancesAt && values[instancesAt]];
      draws.push({
        framebuffer: this.getParameter(this.DRAW_FRAMEBUFFER_BINDING),
        viewport: this.getParameter(this.VIEWPORT),
        triangles: instances * (values[0] === this.TRIANGLES ? vertices / 3 : vertices - 2),
      });
    }
    Reflect.apply(call, this, values);
  }
  Object.assign(WebGL2RenderingContext.prototype, { [name]: watched });
}

/** Reading a pixel of the canvas waits for the GPU, which Chromium's `finish` does not. */
function finish(gl: WebGL2RenderingContext): void {
  const bound = gl.getParameter(gl.READ_FRAMEBUFFER_BINDING);
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, null);
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, bound);
  const error = gl.getError();
  if (error !== gl.NO_ERROR) throw new Error(`WebGL gave error 0x${error.toString(16)}`);
}

function targetOf(gl: WebGL2RenderingContext, { framebuffer, viewport }: Draw): string {
  const bound = gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING);
  gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, framebuffer);
  const samples = gl.getParameter(gl.SAMPLES);
  gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, bound);
  return [viewport[2], viewport[3], Math.max(samples, 1)].join("x");
}

function isReady(): boolean {
  return callbacks.size > 0;
}

/** Runs the page's next animation frame, at this time in milliseconds. */
function frame(time: number): Frame {
  const due = [...callbacks.values()];
  callbacks.clear();
  [clock, draws] = [time, []];
  const began = realNow();
  for (const callback of due) callback(time);
  const script = realNow() - began;
  const gl = context;
  if (gl) finish(gl);
  const whole = realNow() - began;
  return {
    whole,
    script,
    draws: draws.length,
    triangles: draws.reduce((sum, draw) => sum + draw.triangles, 0),
    targets: gl ? [...new Set(draws.map((draw) => targetOf(gl, draw)))] : [],
  };
}

/** Runs frames whose draws go nowhere, which is far quicker. */
function skip(times: number[]): void {
  const { prototype } = WebGL2RenderingContext;
  const names = [...Object.keys(DRAW_CALLS), "blitFramebuffer", "clear"];
  const calls = Object.fromEntries(names.map((name) => [name, Reflect.get(prototype, name)]));
  for (const name of names) Reflect.set(prototype, name, () => {});
  times.forEach(frame);
  Object.assign(prototype, calls);
}

/** The last frame as a PNG in base 64. A canvas keeps it only until the task that drew it ends. */
function picture(): string {
  const canvas = document.querySelector("canvas");
  if (!canvas) throw new Error("the page has no canvas");
  return canvas.toDataURL().replace(/^.*,/, "");
}

globalThis.probe = { isReady, frame, skip, picture };
