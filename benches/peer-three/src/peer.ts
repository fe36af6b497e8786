// The workload in three.js, as a page whose address gives `segments`, `sides` and `linear`.
import {
  BufferAttribute,
  DynamicDrawUsage,
  Frustum,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  LinearSRGBColorSpace,
  Matrix4,
  Mesh,
  PerspectiveCamera,
  ShaderMaterial,
  Sphere,
  Vector3,
  WebGLRenderer,
} from "three";
import { BACKGROUND, EYE, FOV, field, HEIGHT, RADIUS, SIZE, SUN, TUBES, type Tube } from "./workload";

declare global {
  interface WebGL2RenderingContext {
    drawingBufferStorage(format: GLenum, width: number, height: number): void;
  }
}

/** Four control points, and then a colour. */
const ATTRIBUTES = ["p0", "p1", "p2", "p3", "tint"];
const STRIDE = 3 * ATTRIBUTES.length;
const AXES = { x: 0, z: 2 };

const material = new ShaderMaterial({
  vertexShader: `
    uniform mat4 clipFromWorld;
    in vec3 ${ATTRIBUTES.join(", ")};
    out vec3 outward;
    flat out vec3 albedo;
    void main() {
      float u = position.z;
      vec3 middle = mix(p1, p2, u);
      vec3 before = mix(mix(p0, p1, u), middle, u);
      vec3 after = mix(middle, mix(p2, p3, u), u);
      vec3 tangent = normalize(after - before);
      vec3 side = normalize(vec3(tangent.y, -tangent.x, 0.0));
      outward = position.x * side + position.y * cross(tangent, side);
      albedo = tint;
      gl_Position = clipFromWorld * vec4(mix(before, after, u) + ${RADIUS} * outward, 1.0);
    }`,
  fragmentShader: `
    in vec3 outward;
    flat in vec3 albedo;
    void main() {
      float light = max(dot(normalize(outward), vec3(${SUN.toArray()})), 0.0);
      gl_FragColor = vec4(albedo * (0.2 + 0.8 * light), 1.0);
      #include <colorspace_fragment>
    }`,
});

/** Each vertex has a point on the unit circle, and then the curve's parameter. The seam is shared. */
function tubeGeometry(segments: number, sides: number): InstancedBufferGeometry {
  const vertices: number[] = [];
  const indices: number[] = [];
  for (let ring = 0; ring <= segments; ring++) {
    for (let side = 0; side < sides; side++) {
      const angle = (2 * Math.PI * side) / sides;
      vertices.push(Math.cos(angle), Math.sin(angle), ring / segments);
      const [here, next] = [ring * sides + side, ring * sides + ((side + 1) % sides)];
      if (ring < segments) indices.push(here, next, here + sides, next, next + sides, here + sides);
    }
  }
  const geometry = new InstancedBufferGeometry();
  return geometry.setIndex(indices).setAttribute("position", new BufferAttribute(new Float32Array(vertices), 3));
}

/** Holds the control points wherever they sway, and so the curve. */
function boundsOf({ points, sways }: Tube): Sphere {
  const sphere = new Sphere().setFromPoints(points);
  const reach = Math.max(...sways.map((sway) => sway.amplitude));
  sphere.radius = new Vector3(reach, HEIGHT / 2, reach).length() + RADIUS;
  return sphere;
}

const query = new URLSearchParams(location.search);
const geometry = tubeGeometry(Number(query.get("segments")), Number(query.get("sides")));
const instances = new InstancedInterleavedBuffer(new Float32Array(TUBES * STRIDE), STRIDE).setUsage(DynamicDrawUsage);
for (const [place, name] of ATTRIBUTES.entries()) {
  geometry.setAttribute(name, new InterleavedBufferAttribute(instances, 3, 3 * place));
}
const mesh = Object.assign(new Mesh(geometry, material), { frustumCulled: false });
const tubes = field.map((tube) => ({
  sways: tube.sways,
  bounds: boundsOf(tube),
  atRest: new Float32Array([...tube.points, tube.color].flatMap((it) => [...it])),
}));

const camera = new PerspectiveCamera(FOV, 1, 0.05);
camera.position.copy(EYE);
camera.updateMatrixWorld();
const clipFromWorld = new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
const frustum = new Frustum().setFromProjectionMatrix(clipFromWorld);
material.uniforms.clipFromWorld = { value: clipFromWorld };

const renderer = new WebGLRenderer({ antialias: true });
renderer.setSize(SIZE, SIZE);
document.body.append(renderer.domElement);
if (query.get("linear") === "true") {
  // An sRGB canvas averages its samples in linear light, with no second pass.
  const gl = renderer.getContext() as WebGL2RenderingContext;
  gl.drawingBufferStorage(gl.SRGB8_ALPHA8, SIZE, SIZE);
  renderer.outputColorSpace = LinearSRGBColorSpace;
}
renderer.setClearColor(BACKGROUND);

renderer.setAnimationLoop((milliseconds) => {
  const { array } = instances;
  let count = 0;
  for (const { sways, bounds, atRest } of tubes) {
    if (!frustum.intersectsSphere(bounds)) continue;
    const start = STRIDE * count++;
    array.set(atRest, start);
    for (const { point, axis, amplitude, rate, phase } of sways) {
      const at = 3 * point + AXES[axis];
      array[start + at] = (atRest[at] ?? 0) + amplitude * Math.sin((rate * milliseconds) / 1000 + phase);
    }
  }
  geometry.instanceCount = count;
  instances.needsUpdate = true;
  renderer.render(mesh, camera);
});
