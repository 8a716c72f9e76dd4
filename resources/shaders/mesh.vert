// COAT or MEMBER is defined for instances of those.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 colour;
layout(location = 4) in float weight;
// Of an instance: one feather of a coat.
layout(location = 5) in vec3 root;
layout(location = 6) in vec4 rotation;
layout(location = 7) in vec3 size;
layout(location = 8) in vec2 bend;
layout(location = 9) in vec3 tint;
// Of a member of a crowd or a swarm. Its `root` holds the number of its first matrix, its shape and its first dye.
layout(location = 10) in vec4 joints;
layout(location = 11) in vec4 joint_weights;
uniform samplerBuffer palettes;  // three rows for each matrix
uniform samplerBuffer shapes;    // a position and a normal for each vertex
uniform int member_vertices;
// Where the vertex was modelled, so that made-up dirt stays put on it.
layout(location = 12) in vec3 rest;

uniform int links;
uniform mat4 view;
uniform mat4 projection;
out vec3 position_in_view;
out vec3 normal_in_view;
out vec2 texture_place;
out vec4 vertex_colour;
out float shown_weight;
out vec3 rest_place;
#ifdef DYED
flat out int first_dye;
#endif

vec3 turned(vec4 turn, vec3 vector) { return vector + 2.0 * cross(turn.xyz, cross(turn.xyz, vector) + turn.w * vector); }

// The same chain and weights as the export's joints.
void bend_along_chain(inout vec3 place, inout vec3 facing) {
  float among_links = clamp(position.z * float(links) - 0.5, 0.0, float(links - 1));
  vec3 link = vec3(0, 0, size.z / float(links)), joint = vec3(0), straight = place, flat_facing = facing;
  vec4 each = normalize(vec4(bend, 0, 2)), turn = vec4(0, 0, 0, 1);
  place = facing = vec3(0);
  for (int k = 0; k < links; ++k) {
    float share = max(1.0 - abs(among_links - float(k)), 0.0);
    place += share * (joint + turned(turn, straight - link * float(k)));
    facing += share * turned(turn, flat_facing);
    joint += turned(turn, link);
    turn = vec4(turn.w * each.xyz + each.w * turn.xyz, turn.w * each.w - dot(turn.xyz, each.xyz));
  }
}

void skin_member(out vec3 place, out vec3 facing) {
  mat3x4 rows = mat3x4(0);
  for (int k = 0; k < 4; ++k) {
    int first = 3 * (int(root.x) + int(joints[k]));
    rows += joint_weights[k] * mat3x4(texelFetch(palettes, first), texelFetch(palettes, first + 1), texelFetch(palettes, first + 2));
  }
  int vertex = 2 * (int(root.y) * member_vertices + gl_VertexID);
  place = texelFetch(shapes, vertex) * rows;
  facing = texelFetch(shapes, vertex + 1) * rows;
}

void main() {
  vec3 place = position, facing = normal;
  vec4 painted = colour;
#if defined(COAT)
  place *= size;
  facing = normalize(facing / size);
#ifdef CHAIN
  bend_along_chain(place, facing);
#endif
  place = root + turned(rotation, place);
  facing = turned(rotation, facing);
  painted.rgb *= tint;
#elif defined(MEMBER)
  skin_member(place, facing);
  painted.rgb *= tint;
#endif
#ifdef DYED
  first_dye = int(root.z);
#endif
  vertex_colour = painted;
  position_in_view = (view * vec4(place, 1)).xyz;
  normal_in_view = mat3(view) * facing;
  texture_place = uv;
  shown_weight = weight;
  rest_place = rest;
  gl_Position = projection * (view * vec4(place, 1));
}
