// The workload as a Lissom scene file.
import { stringify } from "smol-toml";
import { BACKGROUND, EYE, field, RADIUS, SUN, type Tube } from "./workload";

const TURN = 2 * Math.PI;

function object({ points, sways, color }: Tube) {
  return {
    tube: { bezier: points.map((point) => point.toArray()), radius: RADIUS, frame: "fixed", caps: false },
    color: `#${color.getHexString()}`,
    shading: "simple",
    two_sided: false,
    animate: sways.map(({ point, axis, amplitude, rate, phase }) => ({
      parameter: `tube.bezier.${point}.${axis}`,
      amplitude,
      period: TURN / rate,
      phase: (phase / TURN) % 1,
    })),
  };
}

export function sceneFile(): string {
  return stringify({
    view: { eye: EYE.toArray() },
    sun: { direction: SUN.toArray(), shadows: false },
    sky: { background: `#${BACKGROUND.getHexString()}` },
    floor: { visible: false },
    interface: { tools: false, panel: false, hints: false },
    object: field.map(object),
  });
}
