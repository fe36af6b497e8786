#version 450
// Flat triangles in a window: the picture of the scene, and then the panel.

layout(push_constant) uniform Overlay {
    vec2 size; // The window, in the units of `position`.
} overlay;

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;

layout(location = 0) out vec2 out_uv;
layout(location = 1) out vec4 out_color;

void main() {
    out_uv = uv;
    out_color = color;
    gl_Position = vec4(2.0 * position / overlay.size - 1.0, 0.0, 1.0);
}
