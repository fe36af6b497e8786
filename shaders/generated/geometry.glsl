// Generated from Rust by `cargo run --example spirv --features glsl`. Do not edit.
#ifndef GENERATED_GEOMETRY_GLSL
#define GENERATED_GEOMETRY_GLSL

const uint SHAPE_SCALED = 0u;
const uint SHAPE_PLAIN_TUBE = 1u;
const uint SHAPE_TUBE = 2u;
const uint SHAPE_RIBBON = 3u;
const uint SHAPE_REVOLVE = 4u;
const uint SHAPE_ROUND = 5u;
const uint SHAPE_JOINED_TUBE = 6u;
const uint SHAPE_JOINED_RIBBON = 7u;
const uint SHAPE_STEPPED_REVOLVE = 8u;
const uint SHAPE_SWEEP = 9u;

const uint AXIS_NUMBER_X = 0u;
const uint AXIS_NUMBER_Y = 1u;
const uint AXIS_NUMBER_Z = 2u;

const float POLE = 1e-15;
const uint JOIN_FACES = 64u;

const uint RAIL_HEADER_ROWS = 2u;
const uint CUBIC_ROWS = 4u;
const uint JOINT_ROWS = 3u;

const uint JOINTS_ROWS = 5u;
const float JOINTS_GENTLE = 0.0;
const float JOINTS_ROUND = 1.0;
const float JOINTS_MITRE = 2.0;

const uint SPAN_ROWS = 3u;

const uint DEFORMER_CURVE = 0u;
const uint DEFORMER_DISPLACE = 1u;
const uint DEFORMER_BEND = 2u;
const uint DEFORMER_TWIST = 3u;
const uint DEFORMER_TAPER = 4u;
const uint DEFORMER_BULGE = 5u;
const uint DEFORMER_SQUASH = 6u;
const uint DEFORMER_SKEW = 7u;
const uint DEFORMER_WAVE = 8u;
const uint DEFORMER_RIPPLE = 9u;
const uint DEFORMER_SPHERIFY = 10u;
const uint DEFORMER_MAGNET = 11u;
const uint DEFORMER_LATTICE = 12u;
const uint DEFORMER_CUSTOM = 13u;
const uint DEFORMER_INFLATE = 14u;
const uint DEFORMER_MELT = 15u;
const uint DEFORMER_TWIRL = 16u;
const uint DEFORMER_FLARE = 17u;
const uint DEFORMER_CUBIFY = 18u;
const uint DEFORMER_CYLINDRIFY = 19u;

const float FURTHEST = 1000000000.0;
const uint AFFINE_ROWS = 3u;

const uint LATTICE_HEADER_ROWS = 5u;

const float MELT_SOFTNESS = 0.25;

#endif
