// Leaves a vertex as it is.
layout(constant_id = 0) const uint SHAPE = 0u;
layout(constant_id = 1) const uint STACK = 0u;
struct Vertex { vec3 position; vec3 normal; vec2 uv; vec3 du; vec3 dv; };
Vertex form_apply(uint row, Vertex given, out vec3 rest_position) {
    rest_position = given.position;
    return given;
}
