// A place on a round grid. Its twin is src/geometry/tessellation/vertex.rs.
#ifndef GEOMETRY_GRID_VERTEX_GLSL
#define GEOMETRY_GRID_VERTEX_GLSL

#include "vector.glsl"

// On the grid of a sweep, `around` is the column and the number of columns. On its caps, `u` is the
// number of a triangle, and `rim` the row within that.
struct GridVertex {
    vec2 around; // The cosine and sine of u turns.
    float u, v;
    uint ring, rings;
    uint join_faces; // How many of the rings each corner of the path may take.
    float cap; // -1 on the first disc, 1 on the last, and 0 on the wall.
    float rim; // The fraction of the radius.
};

GridVertex read_grid_vertex(Vertex given) {
    vec3 p = given.position, n = given.normal;
    return GridVertex(p.xy, given.uv.x, p.z, uint(n.x), uint(n.y), uint(fract(n.y) * float(JOIN_FACES)), n.z, given.uv.y);
}

// Its place in segments, when each has the same whole number of rings, or else corners are skipped.
float grid_snapped(GridVertex grid, uint segments) {
    if (grid.rings < segments) return float(grid.ring * segments / max(grid.rings, 1u));
    uint each = grid.rings / segments, segment = grid.ring / each;
    return min(float(segment) + float(grid.ring - segment * each) / float(each), float(segments));
}

// Whether it is on the wall of a grid that straddles its surface. Only pictures use those, so what
// depends on this has no twin.
bool grid_straddles(GridVertex grid) { return grid.cap == 0.0 && grid.rim > 1.0; }

float grid_fraction(float t, uint segments) {
    return t >= float(segments) ? 1.0 : t / float(segments);
}

// Its vertex on a disc that lies across the second of the axes.
Vertex cap_vertex(GridVertex grid, vec3 position, mat3 axes, float radius) {
    float width = 2.0 * max(radius, POLE);
    vec2 uv = vec2(grid.around.y, -grid.cap * grid.around.x) * (grid.rim * 0.5) + 0.5;
    return Vertex(position, axes[1] * grid.cap, uv, axes[0] * width, axes[2] * (-grid.cap * width));
}

#endif
