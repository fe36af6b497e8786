#include "lissom/pattern.glsl"

// The distance to the nearest of some scattered points, one to a cell.
float pattern(vec3 point) {
    float nearest = 1.0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            vec3 cell = floor(point) + vec3(x, y, 0);
            vec2 seed = cell.xy + 0.5 + scatter * (cell_random(cell).xy - 0.5);
            nearest = min(nearest, distance(point.xy, seed));
        }
    }
    return nearest;
}
