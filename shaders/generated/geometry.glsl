// Generated from Rust by `cargo run --example spirv --features glsl`. Do not edit.
#ifndef GENERATED_GEOMETRY_GLSL
#define GENERATED_GEOMETRY_GLSL

const uint SHAPE_SCALED = 0u;
const uint SHAPE_PLAIN_TUBE = 1u;
const uint SHAPE_TUBE = 2u;
const uint SHAPE_RIBBON = 3u;
const uint SHAPE_REVOLVE = 4u;
const uint SHAPE_ROUND = 5u;

const uint AXIS_NUMBER_X = 0u;
const uint AXIS_NUMBER_Y = 1u;
const uint AXIS_NUMBER_Z = 2u;

const float POLE = 1e-15;

const uint RAIL_HEADER_ROWS = 2u;
const uint CUBIC_ROWS = 4u;
const uint JOINT_ROWS = 3u;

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

const float FURTHEST = 1000000000.0;
const uint AFFINE_ROWS = 3u;

const uint LATTICE_HEADER_ROWS = 5u;

#endif
