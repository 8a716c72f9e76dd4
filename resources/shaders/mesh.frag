#version 330 core
in vec3 position_in_view;
in vec3 normal_in_view;
in vec2 texture_place;
in vec4 vertex_colour;
in float shown_weight;
uniform mat4 view;
uniform sampler2D colour_map;
uniform vec4 colour;
uniform vec3 emission;
uniform float roughness;
uniform float alpha_cutoff;
uniform float least_alpha;
uniform float opacity;
uniform vec4 highlight;
uniform int mode;  // 0 lit, 1 weights, 2 unlit
out vec4 pixel;

vec3 heat(float w) {
  if (w <= 0.0) return vec3(0.05, 0.06, 0.12);
  return pow(clamp(vec3(4.0 * w - 2.0, min(4.0 * w, 4.0 - 4.0 * w), 2.0 - 4.0 * w), 0.02, 1.0), vec3(2.0));
}

void main() {
  vec4 base = colour * vertex_colour * texture(colour_map, texture_place);
  if (mode == 1) base = vec4(heat(shown_weight), 1);
  if (base.a < alpha_cutoff) discard;
  vec3 light = base.rgb;
  if (mode != 2) {
    // A studio that moves with the camera: sky and floor, a warm key, a cool fill and a rim.
    vec3 to_eye = normalize(-position_in_view);
    vec3 n = normalize(normal_in_view);
    if (dot(n, cross(dFdx(position_in_view), dFdy(position_in_view))) < 0.0) n = -n;
    const vec3 key = vec3(-0.45, 0.65, 0.61);
    const vec3 fill = vec3(0.80, -0.10, 0.59);
    light *= mix(vec3(0.17, 0.16, 0.15), vec3(0.30, 0.32, 0.36), 0.5 + 0.5 * dot(n, view[1].xyz)) +
             vec3(0.85, 0.80, 0.72) * max(dot(n, key), 0.0) + vec3(0.16, 0.18, 0.22) * max(dot(n, fill), 0.0);
    float gloss = 1.0 - roughness;
    light += 0.25 * gloss * gloss * pow(max(dot(n, normalize(key + to_eye)), 0.0), 8.0 + 100.0 * gloss * gloss);
    light += 0.04 * pow(1.0 - abs(dot(n, to_eye)), 4.0) + emission;
    light /= 1.0 + 0.15 * light;
  }
  pixel = vec4(mix(pow(light, vec3(1.0 / 2.2)), highlight.rgb, highlight.a), max(base.a, least_alpha) * opacity);
}
