// Carries a section through the corners of a rail. Its twin is src/geometry/rail/joints.rs.
#ifndef GEOMETRY_JOINTS_GLSL
#define GEOMETRY_JOINTS_GLSL

#include "grid_vertex.glsl"
#include "rail.glsl"

struct Joint {
    vec3 position, tangent, x;
    float travelled, half_turn;
    vec2 inward; // The direction of the inside of the turn, along the section's axes.
    float kind;
    bool trimmed;
    vec2 speeds;
    float roll, mitre;
};

// Moves the two sides of a section apart, for each metre that they lie towards the inside of a turn.
struct Fold {
    vec2 inward;
    vec3 inner, outer;
};

// Where one ring of a grid is. Near a corner, its points lie off its section.
struct Station {
    Section at;
    float t;
    mat2x3 across;
    Fold first, second;
};

// A ring's place: the last joint that is not after it, the faces of that joint's join, how many of
// them are before the ring, and the part of the next segment that is.
struct Place {
    uint joint, faces, passed;
    float part;
};

const Fold NO_FOLD = Fold(vec2(0), vec3(0), vec3(0));

Joint read_joint(uint joints, uint index) {
    uint row = joints + 1u + JOINTS_ROWS * index;
    vec4 a = numbers(row), b = numbers(row + 1u), c = numbers(row + 2u), d = numbers(row + 3u), e = numbers(row + 4u);
    return Joint(a.xyz, b.xyz, c.xyz, a.w, c.w, d.xy, d.z, d.w != 0.0, e.xy, e.z, e.w);
}

// The section from -1, where the path arrives, to 1, where it leaves.
Section joint_section(Joint joint, float side) {
    vec2 by = circle(joint.half_turn * side);
    vec3 z = cross(joint.x, joint.tangent), inward = joint.x * joint.inward.x + z * joint.inward.y;
    vec3 tangent = joint.tangent * by.x + inward * by.y, change = inward * (by.x - 1.0) - joint.tangent * by.y;
    vec3 velocity = tangent * (side < 0.0 ? joint.speeds.x : joint.speeds.y);
    vec3 x = joint.x + change * joint.inward.x;
    return Section(joint.position, tangent, x, z + change * joint.inward.y, velocity, vec3(0), vec3(0), joint.travelled, true);
}

// What slants a leg's sections towards the plane of the mitre, along this direction.
Fold joint_shear(Joint joint, vec3 along) {
    vec2 by = circle(joint.half_turn);
    vec3 inner = along * (joint.trimmed ? by.y / max(by.x, 1e-6) : 0.0);
    return Fold(joint.inward, inner, joint.kind == JOINTS_ROUND ? vec3(0) : inner);
}

Station plain_station(Section at, float t) { return Station(at, t, mat2x3(at.x, at.z), NO_FOLD, NO_FOLD); }

// The ring at a step of a join that has so many faces.
Station joint_station(Joint joint, float t, uint passed, uint faces) {
    // The first and last faces close the inside of legs that overlap.
    float part = faces <= 2u ? grid_fraction(float(passed), faces) : grid_fraction(float(max(passed, 1u) - 1u), faces - 2u);
    if (joint.kind == JOINTS_MITRE) part = 2u * passed > faces ? 1.0 : 0.0;
    Section at = joint_section(joint, faces == 0u ? 0.0 : 2.0 * part - 1.0);
    mat2x3 middle = mat2x3(joint.x, cross(joint.x, joint.tangent));
    vec3 inside = middle * joint.inward;
    mat2x3 across = middle + outerProduct(inside * (faces == 0u ? joint.mitre - 1.0 : -1.0), joint.inward);
    if (faces == 0u) {
        at.x = across[0];
        at.z = across[1];
        return plain_station(at, t);
    }
    vec3 square = mat2x3(at.x, at.z) * joint.inward, mitred = inside / max(circle(joint.half_turn).x, 1e-6);
    uint from_leg = min(passed, faces - passed);
    vec3 inner = joint.trimmed ? mitred : from_leg == 0u ? square : vec3(0);
    bool pointed = joint.kind == JOINTS_MITRE && (joint.trimmed || from_leg >= 2u);
    return Station(at, t, across, Fold(joint.inward, inner, pointed ? mitred : square), NO_FOLD);
}

vec3 fold_shift(Fold fold, vec2 offset) {
    float depth = dot(offset, fold.inward);
    // What is on the axis of the turn must not be parted by rounding.
    depth = depth * depth > 1e-8 * dot(offset, offset) ? depth : 0.0;
    return (depth > 0.0 ? fold.inner : fold.outer) * depth;
}

// The point at an offset along the section's axes.
vec3 station_point(Station station, vec2 offset) {
    vec3 across = station.across * offset + fold_shift(station.first, offset) + fold_shift(station.second, offset);
    return station.at.position + across;
}

// The joins take the faces that the grid has for them, as far as it leaves one for each segment.
Place joints_place(uint joints, uint segments, GridVertex grid) {
    if (grid.rings < segments) return Place(grid.ring * segments / max(grid.rings, 1u), 0u, 0u, 0.0);
    uint joins = uint(numbers(joints).x), faces = min(grid.join_faces, (grid.rings - segments) / max(joins, 1u));
    uint each = (grid.rings - joins * faces) / segments, joint = 0u, first = 0u, high = segments + 1u;
    while (high > joint + 1u) {
        uint middle = (joint + high) >> 1;
        uint ring = middle * each + uint(numbers(joints + 2u + JOINTS_ROWS * middle).w) * faces;
        if (ring <= grid.ring) {
            joint = middle;
            first = ring;
        } else {
            high = middle;
        }
    }
    faces = numbers(joints + 4u + JOINTS_ROWS * joint).z == JOINTS_GENTLE ? 0u : faces;
    uint past = grid.ring - first + (joint == 0u ? faces : 0u), passed = min(past, faces);
    return Place(joint, faces, passed, joint == segments ? 0.0 : float(past - passed) / float(each));
}

// Where a ring is on a rail that may have no joints, which are then at row 0.
Station rail_station(Rail rail, uint joints, bool snaps, GridVertex grid) {
    Place place = Place(0u, 0u, 0u, 0.0);
    if (joints != 0u) place = joints_place(joints, rail.segments, grid);
    float part = place.part, t = float(place.joint) + part;
    if (joints == 0u) t = snaps ? grid_snapped(grid, rail.segments) : rail_locate(rail, grid.v);
    Section at;
    if (joints == 0u || !rail.polyline) at = rail_section(rail, t);
    if (joints == 0u) return plain_station(at, t);

    Joint from = read_joint(joints, place.joint);
    if (part == 0.0 && !rail.polyline && from.kind == JOINTS_GENTLE) return plain_station(at, t);
    if (part == 0.0) return joint_station(from, t, place.passed, place.faces);
    Joint to = read_joint(joints, place.joint + 1u);
    vec3 chord = to.position - from.position;
    float share = to.travelled - from.travelled, along = part;
    if (rail.polyline) {
        at = joint_section(from, 1.0);
        at.position += chord * part;
        at.travelled += share * part;
    } else {
        // By distance, as the parameter may stand still at a corner.
        along = clamp(dot(at.position - from.position, chord) / max(dot(chord, chord), 1e-30), 0.0, 1.0);
    }
    float rate = rail.arc_length ? 1.0 / max(share, 1e-9) : float(rail.segments);
    at = rolled(at, from.roll * part, from.roll * rate);
    Fold first = joint_shear(from, at.tangent * (1.0 - along)), second = joint_shear(to, at.tangent * -along);
    return Station(at, t, mat2x3(at.x, at.z), first, second);
}

#endif
