// The field of tubes that both sides draw.
import { Color, Vector3 } from "three";

export const TUBES = 1000;
export const SIZE = 1024;
export const SAMPLES = 4;
export const FRAMES_A_SECOND = 90;
export const EYE = new Vector3(0, 1.6, 0);
/** In degrees. Lissom's page has no other. */
export const FOV = 70;
export const SUN = new Vector3(0.3, 1, 0.5).normalize();
export const BACKGROUND = new Color(0.02, 0.02, 0.03);

const GRID = Math.ceil(Math.sqrt(TUBES));
const CELL = 8 / GRID;
export const HEIGHT = Math.min(1.5 * CELL, 1.5);
export const RADIUS = 0.04 * HEIGHT;

/** One coordinate of a control point is offset by `amplitude * sin(rate * time + phase)`. */
export interface Sway {
  point: number;
  axis: "x" | "z";
  amplitude: number;
  rate: number;
  phase: number;
}

export interface Tube {
  /** The control points at rest. */
  points: Vector3[];
  sways: Sway[];
  color: Color;
}

function tube(index: number): Tube {
  const [column, row] = [(index % GRID) + 0.5, Math.floor(index / GRID) + 0.5];
  const sway = (point: number, axis: Sway["axis"], reach: number, speed: number): Sway => ({
    point,
    axis,
    amplitude: reach * HEIGHT,
    rate: 2 * speed,
    // Along z it is a cosine.
    phase: 0.37 * index * speed + (axis === "z" ? Math.PI / 2 : 0),
  });
  const channel = (offset: number) => 0.5 + 0.4 * Math.cos(index + offset);
  return {
    points: [0, 1, 2, 3].map((point) => new Vector3(column * CELL - 4, (point / 3) * HEIGHT, -2 - row * CELL)),
    sways: [sway(2, "x", 0.3, 1), sway(2, "z", 0.3, 1), sway(3, "x", 0.5, 1.3), sway(3, "z", 0.5, 0.7)],
    color: new Color(channel(0), channel(2), channel(4)),
  };
}

/** The nearest row comes first. */
export const field: Tube[] = Array.from({ length: TUBES }, (_, index) => tube(index));
