#version 330 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 colour;
layout(location = 4) in float weight;
uniform mat4 view;
uniform mat4 projection;
out vec3 position_in_view;
out vec3 normal_in_view;
out vec2 texture_place;
out vec4 vertex_colour;
out float shown_weight;

void main() {
  position_in_view = (view * vec4(position, 1)).xyz;
  normal_in_view = mat3(view) * normal;
  texture_place = uv;
  vertex_colour = colour;
  shown_weight = weight;
  gl_Position = projection * vec4(position_in_view, 1);
}
