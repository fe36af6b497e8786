#version 450

layout(location = 0) flat in vec4 gradient_and_value;
layout(location = 0) out vec4 pixel;

void main() { pixel = gradient_and_value; }
