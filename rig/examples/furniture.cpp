#include "rig/examples/furniture.h"

#include "core/image.h"
#include "core/random.h"
#include "rig/examples/loft.h"

namespace pinion {
namespace {

// A box with its edges rounded. `puff` lifts and rumples its top, on a grid of `cells`.
Mesh block(Vec3 low, Vec3 high, float radius = 0.006F, int cells = 1, float puff = 0) {
  const Vec3 inner_low = low + radius, inner_high = high - radius;
  const int rim = cells > 1 ? 3 : 1, last = cells + 2 * rim;
  Mesh mesh;
  std::map<std::array<int, 3>, int> made;
  const auto vertex = [&](std::array<int, 3> at) {
    const auto [entry, is_new] = made.emplace(at, count(mesh.positions));
    if (!is_new) return entry->second;
    const Vec3 steps(at[0] - rim, at[1] - rim, at[2] - rim), within = clamp(steps, 0.F, static_cast<float>(cells)),
                                                             out = normalize(steps - within);
    Vec3 place = mix(inner_low, inner_high, within / static_cast<float>(cells)) + out * radius;
    const float folds = std::sin(9 * place.x + 5 * place.z + 2 * std::sin(4 * place.z)) +
                        0.6F * std::sin(17 * place.z - 8 * place.x + 1.5F * std::sin(7 * place.x));
    mesh.positions.push_back(place + out * (puff * folds));
    return entry->second;
  };
  for (int face = 0; face < 6; ++face) {
    for (int cell = 0; cell < last * last; ++cell) {
      std::array<int, 4> corners{};
      for (int k = 0; k < 4; ++k) {
        std::array<int, 3> at{};
        at[face / 2] = face % 2 * last;
        at[(face / 2 + 2 - face % 2) % 3] = cell % last + (k == 1 || k == 2 ? 1 : 0);
        at[(face / 2 + 1 + face % 2) % 3] = cell / last + k / 2;
        corners[k] = vertex(at);
      }
      mesh.add_polygon(corners);
    }
  }
  if (cells > 1) return mesh;
  for (const int v : mesh.corner_vertices)
    mesh.corner_normals.push_back(normalize(mesh.positions[v] - clamp(mesh.positions[v], inner_low, inner_high)));
  return mesh;
}

Material surface(const char* name, Vec3 colour, float roughness, float dirt = 0, float bump = 0, float grain = 0.2F) {
  return {.name = name, .colour = {colour, 1}, .roughness = roughness, .dirt = dirt, .bump = bump, .grain = grain};
}

void add_prop(Document& document, const std::string& name, const std::vector<Mesh>& pieces,
              const std::vector<Material>& materials) {
  Mesh whole;
  for (int p = 0; p < count(pieces); ++p) {
    Mesh piece = pieces[p];
    piece.polygon_slots.assign(piece.polygon_count(), p % count(materials));
    if (p == 0)
      whole = piece;
    else
      append_mesh(whole, piece);
  }
  document.setup.nodes.edit().push_back({name + "_place", name});
  document.setup.meshes.push_back(
      {.id = name, .name = name, .carrier = name + "_place", .mesh = std::move(whole), .materials = materials});
}

// It hangs in pleats from a rail.
Mesh curtain(float left, float right) {
  constexpr int kAcross = 36, kDown = 34;
  Mesh mesh;
  for (int row = 0; row <= kDown; ++row) {
    for (int column = 0; column <= kAcross; ++column) {
      const float across = static_cast<float>(column) / kAcross;
      mesh.positions.emplace_back(mix(left, right, across), mix(2.2F, 0.85F, static_cast<float>(row) / kDown),
                                  -1.88F + 0.03F * std::sin(9 * kPi * across));
      const int here = count(mesh.positions) - 1;
      if (row > 0 && column > 0) mesh.add_polygon({here - kAcross - 2, here - 1, here, here - kAcross - 1});
    }
  }
  return mesh;
}

void add_room(Document& document, const Material& paint) {
  std::vector<Mesh> boards;
  for (float x = -2; x < 1.99F; x += 0.16F) boards.push_back(block({x, -0.04F, -2}, {x + 0.16F, 0, 2}, 0.003F));
  add_prop(document, "ground_floor", boards,
           {surface("oak", {0.3F, 0.17F, 0.09F}, 0.42F, 0.5F, 0.03F, 0.3F),
            surface("dark_oak", {0.23F, 0.125F, 0.065F}, 0.45F, 0.5F, 0.03F, 0.4F),
            surface("pale_oak", {0.34F, 0.21F, 0.11F}, 0.4F, 0.5F, 0.03F, 0.35F)});
  // Around the window; then the left wall, the right one and the ceiling. Their ends overlap, to keep the light out.
  add_prop(
      document, "ground_walls",
      {block({-2.1F, -0.1F, -2.12F}, {-0.1F, 2.6F, -2}, 1e-4F), block({1.1F, -0.1F, -2.12F}, {2.1F, 2.6F, -2}, 1e-4F),
       block({-0.1F, -0.1F, -2.12F}, {1.1F, 0.9F, -2}, 1e-4F), block({-0.1F, 2.1F, -2.12F}, {1.1F, 2.6F, -2}, 1e-4F),
       block({-2.1F, -0.1F, -2.1F}, {-2, 2.6F, 2}), block({2, -0.1F, -2.1F}, {2.1F, 2.6F, 2}),
       block({-2.1F, 2.5F, -2.1F}, {2.1F, 2.6F, 2})},
      {surface("plaster", {0.5F, 0.5F, 0.46F}, 0.9F, 0.45F, 0.12F, 0.35F)});
  add_prop(
      document, "window",
      {block({-0.16F, 0.87F, -2.1F}, {1.16F, 0.91F, -1.95F}), block({-0.14F, 2.06F, -2.1F}, {1.14F, 2.14F, -1.985F}),
       block({-0.14F, 0.9F, -2.1F}, {-0.06F, 2.1F, -1.985F}), block({1.06F, 0.9F, -2.1F}, {1.14F, 2.1F, -1.985F}),
       block({0.48F, 0.9F, -2.08F}, {0.52F, 2.1F, -2.04F}), block({-0.1F, 1.29F, -2.075F}, {1.1F, 1.315F, -2.045F}),
       block({-0.1F, 1.68F, -2.075F}, {1.1F, 1.705F, -2.045F}),
       block({-0.45F, 2.205F, -1.895F}, {1.45F, 2.235F, -1.865F}, 0.012F), block({-2, 0, -2}, {2, 0.1F, -1.985F}),
       block({-2, 0, -2}, {-1.985F, 0.1F, 2})},
      {paint});
  Material cotton = surface("cotton", {0.78F, 0.76F, 0.7F}, 0.95F);
  cotton.two_sided = true;
  add_prop(document, "curtain_L", {curtain(-0.4F, 0.15F)}, {cotton});
  add_prop(document, "curtain_R", {curtain(0.85F, 1.4F)}, {cotton});
}

void add_bed(Document& document, const Material& wood) {
  add_prop(document, "ground_quilt", {block({-1.02F, 0.03F, -1.42F}, {0.22F, 0.55F, 0.1F}, 0.13F, 22, 0.008F)},
           {surface("quilt", {0.62F, 0.6F, 0.58F}, 0.9F, 0.12F, 0.2F, 0.07F)});
  add_prop(document, "ground_pillow",
           {block({-0.8F, 0.47F, -1.9F}, {0, 0.66F, -1.44F}, 0.09F, 8, 0.006F),
            block({-0.97F, 0.2F, -1.93F}, {0.17F, 0.5F, -1.3F}, 0.05F, 4)},
           {surface("linen", {0.8F, 0.79F, 0.76F}, 0.9F, 0, 0.15F, 0.08F)});
  add_prop(document, "headboard",
           {block({0.16F, 0, -1.99F}, {0.23F, 0.8F, -1.93F}, 0.012F), block({-1, 0.2F, -1.98F}, {0.2F, 0.76F, -1.945F}),
            block({-1.03F, 0, -1.99F}, {-0.96F, 0.8F, -1.93F}, 0.012F)},
           {wood});
}

void add_bedside(Document& document, const Material& wood) {
  add_prop(
      document, "ground_table",
      {block({-1.6F, 0, -1.97F}, {-1.14F, 0.56F, -1.55F}), block({-1.62F, 0.56F, -1.98F}, {-1.12F, 0.585F, -1.53F}),
       block({-1.56F, 0.38F, -1.56F}, {-1.18F, 0.53F, -1.54F})},
      {wood});
  const auto turned = [](std::initializer_list<Vec2> outline) {
    std::vector<Rib> ribs;
    for (const Vec2 point : outline) ribs.push_back({{-1.37F, point.y, -1.76F}, point.x, point.x});
    return loft(ribs, 20, 3, kZ);
  };
  Material shade = surface("shade", {0.8F, 0.6F, 0.4F}, 0.9F), brass = surface("brass", {0.8F, 0.55F, 0.25F}, 0.3F);
  shade.emission = {1, 0.5F, 0.17F};
  brass.metallic = 1;
  add_prop(document, "lamp",
           {turned({{0.07F, 0.585F}, {0.05F, 0.61F}, {0.015F, 0.64F}, {0.035F, 0.71F}, {0.012F, 0.82F}}),
            turned({{0.125F, 0.82F}, {0.1F, 0.91F}, {0.075F, 1}})},
           {brass, shade});
}

void grow_branch(std::vector<float>& open, int size, Vec2 from, float angle, float length, float width,
                 std::uint64_t seed) {
  const Vec2 to = from + length * Vec2(std::cos(angle), std::sin(angle)), low = max(min(from, to) - width - 2.F, 0.F),
             high = min(max(from, to) + width + 2.F, static_cast<float>(size));
  for (int y = static_cast<int>(low.y); y < static_cast<int>(high.y); ++y) {
    for (int x = static_cast<int>(low.x); x < static_cast<int>(high.x); ++x) {
      const Vec3 here(x, y, 0);
      open[y * size + x] *=
          mix(0.3F, 1.F,
              smoothstep(width - 1.5F, width + 1.5F, distance(here, nearest_on_segment(here, {from, 0}, {to, 0}))));
    }
  }
  for (int twig = 0; twig < 2 && width > 1; ++twig) {
    const std::uint64_t own = seed_for(seed, twig);
    grow_branch(open, size, to, angle + (twig == 0 ? 0.3F : 1.1F) * hashed_signed(own, "turn"),
                length * (0.7F + 0.2F * hashed_unit(own, "length")), width * (twig == 0 ? 0.78F : 0.58F), own);
  }
}

}  // namespace

void add_furnished_room(Document& document) {
  const Material wood = surface("walnut", {0.16F, 0.085F, 0.045F}, 0.4F, 0.4F, 0.02F, 0.15F);
  add_room(document, surface("paint", {0.7F, 0.7F, 0.66F}, 0.45F, 0.3F));
  add_bed(document, wood);
  add_bedside(document, wood);
}

Image branches_gobo() {
  constexpr int kSize = 512;
  std::vector<float> open(kSize * kSize, 1);
  grow_branch(open, kSize, {20, 420}, -0.6F, 130, 9, 3);
  grow_branch(open, kSize, {500, 90}, 2.6F, 110, 6, 8);
  Pixels pixels{kSize, kSize};
  for (const float share : open) {
    const auto shade = static_cast<std::uint8_t>(255 * share);
    append(pixels.rgba, std::array<std::uint8_t, 4>{shade, shade, shade, 255});
  }
  return {"branches", encode_png(pixels)};
}

}  // namespace pinion
