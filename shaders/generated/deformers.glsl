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
#include "../geometry/deform/melt.glsl"
#include "../geometry/deform/twirl.glsl"
#include "../geometry/deform/flare.glsl"
#include "../geometry/deform/cubify.glsl"
#include "../geometry/deform/cylindrify.glsl"

#define SIMPLE_DEFORMERS(row, point) \
    DEFORMER(2u, deform_bend(row, point)) \
    DEFORMER(3u, deform_twist(row, point)) \
    DEFORMER(4u, deform_taper(row, point)) \
    DEFORMER(5u, deform_bulge(row, point)) \
    DEFORMER(6u, deform_squash(row, point)) \
    DEFORMER(7u, deform_skew(row, point)) \
    DEFORMER(8u, deform_wave(row, point)) \
    DEFORMER(9u, deform_ripple(row, point)) \
    DEFORMER(10u, deform_spherify(row, point)) \
    DEFORMER(11u, deform_magnet(row, point)) \
    DEFORMER(12u, deform_lattice(row, point)) \
    DEFORMER(15u, deform_melt(row, point)) \
    DEFORMER(16u, deform_twirl(row, point)) \
    DEFORMER(17u, deform_flare(row, point)) \
    DEFORMER(18u, deform_cubify(row, point)) \
    DEFORMER(19u, deform_cylindrify(row, point)) \
    ;

#endif
