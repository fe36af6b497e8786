// Cuts spiral flutes into a column.
vec3 deform(vec3 position, vec3 normal, vec2 uv) {
    float angle = atan(position.z, position.x) + spiral * position.y;
    return position * vec2(1.0 - depth * (0.5 + 0.5 * cos(8.0 * angle)), 1.0).xyx;
}
