// What scripts/bench-three passes on: cases as arguments, and the rest as variables.

/** How three.js draws. */
export interface Case {
  name: string;
  segments: number;
  sides: number;
  /** Whether samples are averaged in linear light, as Lissom's are, and not as sRGB bytes. */
  linear: boolean;
}

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}

function variable(name: string): string {
  return process.env[name] || refuse(`${name} is not set; run scripts/bench-three`);
}

function count(name: string): number {
  const value = variable(name);
  return /^[1-9]\d*$/.test(value) ? Number(value) : refuse(`${name} must be a whole number from 1, not "${value}"`);
}

function parseCase(name: string): Case {
  const [, segments, sides, linear] = /^(\d+)x(\d+)(-linear)?$/.exec(name) ?? [];
  const parsed = { name, segments: Number(segments), sides: Number(sides), linear: Boolean(linear) };
  if (parsed.segments >= 1 && parsed.sides >= 3) return parsed;
  return refuse(`there is no case called "${name}"; give segments and sides, as in 32x12 or 32x12-linear`);
}

export function readOptions() {
  return {
    cases: process.argv.slice(2).map(parseCase),
    pairs: count("PAIRS"),
    frames: count("FRAMES"),
    ours: variable("OURS"),
    chromium: variable("CHROMIUM"),
  };
}
