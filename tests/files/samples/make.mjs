// Makes the compressed samples with each format's own encoder. To run it, in a copy of this folder:
//
//   npm install @gltf-transform/core @gltf-transform/extensions draco3dgltf gltfpack ktx2-encoder sharp
//   node make.mjs
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { Document, NodeIO } from "@gltf-transform/core";
import { KHRDracoMeshCompression } from "@gltf-transform/extensions";
import draco from "draco3dgltf";
import { encodeToKTX2 } from "ktx2-encoder";
import sharp from "sharp";

// A coloured torus whose default pose has a skin and a morph target at work.
function ring(hasMorph = true) {
  const [around, across] = [26, 20];
  const data = { POSITION: [], NORMAL: [], TEXCOORD_0: [], COLOR_0: [], JOINTS_0: [], WEIGHTS_0: [] };
  const [swell, indices] = [[], []];
  for (let i = 0; i <= around; i++) {
    for (let j = 0; j <= across; j++) {
      const [u, v] = [(2 * Math.PI * i) / around, (2 * Math.PI * j) / across];
      const normal = [Math.cos(v) * Math.cos(u), Math.sin(v), Math.cos(v) * Math.sin(u)];
      const weight = Math.round(127 * (1 + Math.cos(u)));
      data.POSITION.push(Math.cos(u) + 0.3 * normal[0], 0.3 * normal[1], Math.sin(u) + 0.3 * normal[2]);
      data.NORMAL.push(...normal);
      data.TEXCOORD_0.push(i / around, j / across);
      data.COLOR_0.push(9 * i, 12 * j, 60, 255);
      data.JOINTS_0.push(0, weight ? 1 : 0, 0, 0);
      data.WEIGHTS_0.push(255 - weight, weight, 0, 0);
      swell.push(...normal.map((part) => 0.2 * part * Math.max(0, Math.sin(u))));
      const [a, b] = [i * (across + 1) + j, (i + 1) * (across + 1) + j];
      if (i < around && j < across) indices.push(a, a + 1, b, b, a + 1, b + 1);
    }
  }
  const file = new Document();
  const buffer = file.createBuffer();
  const array = (type, numbers) => file.createAccessor("", buffer).setType(type).setArray(numbers);
  const primitive = file.createPrimitive().setIndices(array("SCALAR", new Uint16Array(indices)));
  for (const [name, numbers] of Object.entries(data)) {
    const width = numbers.length / (swell.length / 3);
    const accessor = array(`VEC${width}`, new (width === 4 ? Uint8Array : Float32Array)(numbers));
    primitive.setAttribute(name, accessor.setNormalized(width === 4 && name !== "JOINTS_0"));
  }
  const mesh = file.createMesh().addPrimitive(primitive);
  if (hasMorph) {
    primitive.addTarget(file.createPrimitiveTarget().setAttribute("POSITION", array("VEC3", new Float32Array(swell))));
    mesh.setWeights([0.75]);
  }
  const tip = file.createNode().setTranslation([0.2, 0.8, 0]);
  const root = file.createNode().addChild(tip);
  const skin = file.createSkin().addJoint(root).addJoint(tip);
  file.createScene().addChild(root).addChild(file.createNode().setMesh(mesh).setSkin(skin));
  return file;
}

const io = new NodeIO().registerExtensions([KHRDracoMeshCompression]);
io.registerDependencies({ "draco3d.encoder": await draco.createEncoderModule() });
await io.write("ring.glb", ring());
for (const [name, method, speed] of [["edgebreaker", 1, 5], ["valence", 1, 0], ["sequential", 0, 5]]) {
  // Only the sequential method keeps the order of the vertices, which a morph target needs.
  const file = ring(name === "sequential");
  const options = { method, encodeSpeed: speed, decodeSpeed: speed };
  file.createExtension(KHRDracoMeshCompression).setRequired(true).setEncoderOptions(options);
  await io.write(`ring-draco-${name}.glb`, file);
}
for (const [name, flags] of Object.entries({
  ext: "-c -ce ext",
  filters: "-cc -ce ext -vpf -vtf -vn 12",
  khr: "-cz -ce khr",
})) {
  const files = ["-i", "ring.glb", "-o", `ring-meshopt-${name}.glb`];
  execFileSync("npx", ["gltfpack", "-kv", ...files, ...flags.split(" ")]);
}

// `ramps` in tests/files/images.rs gives the same pixels.
const [width, height] = [38, 21];
function ramps(hasAlpha) {
  const pixel = (x, y) => [40 + 4 * x, 200 - 6 * y, 90, hasAlpha ? 255 - 3 * (x + y) : 255];
  const pixels = Array.from({ length: width * height }, (_, at) => pixel(at % width, Math.floor(at / width)));
  return new Uint8Array(pixels.flat());
}
const webp = (hasAlpha, options) => sharp(ramps(hasAlpha), { raw: { width, height, channels: 4 } }).webp(options);
await webp(false, { quality: 90 }).toFile("ramps.webp");
await webp(true, { quality: 90 }).toFile("ramps-alpha.webp");
await webp(true, { lossless: true }).toFile("ramps-alpha-lossless.webp");
for (const [name, options] of Object.entries({
  etc1s: { isUASTC: false, generateMipmap: true },
  "alpha-etc1s": { isUASTC: false, generateMipmap: false },
  uastc: { isUASTC: true, generateMipmap: false, needSupercompression: false },
  "alpha-uastc-zstd": { isUASTC: true, generateMipmap: true, needSupercompression: true },
})) {
  const imageDecoder = async () => ({ width, height, data: ramps(name.includes("alpha")) });
  const file = await encodeToKTX2(new Uint8Array(1), { qualityLevel: 255, imageDecoder, ...options });
  writeFileSync(`ramps-${name}.ktx2`, file);
}
