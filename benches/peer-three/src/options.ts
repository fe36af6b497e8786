// What scripts/bench-three passes on: meshes as arguments, and the rest as variables.

export interface Mesh {
  segments: number;
  sides: number;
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

function mesh(word: string): Mesh {
  const [segments = 0, sides = 0] = /^\d+x\d+$/.test(word) ? word.split("x").map(Number) : [];
  if (segments < 1 || sides < 3) refuse(`"${word}" is not a mesh; give its segments and sides, as in 32x12`);
  return { segments, sides };
}

export function readOptions() {
  return {
    meshes: process.argv.slice(2).map(mesh),
    pairs: count("PAIRS"),
    frames: count("FRAMES"),
    ours: variable("OURS"),
    chromium: variable("CHROMIUM"),
  };
}
