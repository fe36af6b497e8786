// Generated from Rust by `cargo run --example spirv --features glsl`. Do not edit.
#ifndef GENERATED_DEFORMERS_GLSL
#define GENERATED_DEFORMERS_GLSL

#include "../geometry/deform/bend.glsl"
#include "../geometry/deform/twist.glsl"
#include "../geometry/deform/taper.glsl"
#include "../geometry/deform/bulge.glsl"
#include "../geometry/deform/squash.glsl"
#include "../geometry/deform/skew.glsl"
#include "../geometry/deform/wave.glsl"
#include "../geometry/deform/ripple.glsl"
#include "../geometry/deform/spherify.glsl"
#include "../geometry/deform/magnet.glsl"
#include "../geometry/deform/lattice.glsl"

#define SIMPLE_DEFORMER_CASES(row, point) \
    case 2u: return deform_bend(row, point); \
    case 3u: return deform_twist(row, point); \
    case 4u: return deform_taper(row, point); \
    case 5u: return deform_bulge(row, point); \
    case 6u: return deform_squash(row, point); \
    case 7u: return deform_skew(row, point); \
    case 8u: return deform_wave(row, point); \
    case 9u: return deform_ripple(row, point); \
    case 10u: return deform_spherify(row, point); \
    case 11u: return deform_magnet(row, point); \
    case 12u: return deform_lattice(row, point); \
    default: break;

#endif
