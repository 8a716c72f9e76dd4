#include "rig/coat/pieces.h"

#include "core/image.h"
#include "core/random.h"

namespace pinion {
namespace {

struct Rib {
  float along;
  float half_width;
  float height;
};

// A strip from the first vertex, with a ridge along its middle; closed underneath if `round`.
void add_blade(Mesh& mesh, std::initializer_list<Rib> ribs, float droop, bool round) {
  const int across = round ? 4 : 3;
  std::vector<Vec2> uvs(mesh.positions.size(), {0.5F, 0});
  std::vector<int> last(across, 0);
  for (const auto& [along, half_width, height] : ribs) {
    std::vector<int> ring;
    for (int k = 0; k < across; ++k) {
      const Vec2 offset = std::array{Vec2(-1, -droop), Vec2(0, round ? 1 : 0), Vec2(1, -droop), Vec2(0, -1)}[k];
      ring.push_back(count(mesh.positions));
      mesh.positions.push_back(
          Vec3(offset.x * half_width, height + offset.y * half_width * (round ? 0.05F : 1), along));
      uvs.emplace_back(0.5F + 0.48F * offset.x, along);
    }
    for (int k = 0; k < (round ? 4 : 2); ++k) {
      const int next = (k + 1) % across;
      last[k] == last[next] ? mesh.add_polygon({0, ring[k], ring[next]})
                            : mesh.add_polygon({last[k], ring[k], ring[next], last[next]});
    }
    last = ring;
  }
  for (const int v : std::span(mesh.corner_vertices).subspan(mesh.corner_uvs.size())) mesh.corner_uvs.push_back(uvs[v]);
}

// Single triangles, each turned so that some show from any side. They shade as the skin beneath them does, since
// their own facing would only sparkle.
void add_strands(Mesh& mesh) {
  constexpr int kStrands = 5;
  const float lift = usual_shape(PieceKind::hair).z;
  for (int k = 0; k < kStrands; ++k) {
    const float round = 2 * kPi * static_cast<float>(k) / kStrands,
                reach = 1 - 0.07F * static_cast<float>(k * 2 % kStrands);
    const Vec3 out(std::cos(round), std::sin(round), 0), tip = normalize(kZ + Vec3(0.42F, 0.25F, 0) * out) * reach;
    append(mesh.positions, std::array{0.2F * tip + 0.055F * cross(kZ, out), tip});
    mesh.add_polygon({0, 2 * k + 1, 2 * k + 2});
    append(mesh.corner_uvs, std::array{Vec2(0.5F, 0.2F), Vec2(0.5F, 0.4F), Vec2(0.5F, 0.98F)});
  }
  mesh.corner_normals.assign(mesh.corner_vertices.size(), {0, std::cos(lift), std::sin(lift)});
}

// Normals that lean only this much from the skin's towards the piece's own, so that a coat shades as one form.
void soften_normals(Mesh& mesh, float lift, float own_share) {
  const std::vector<Vec3> own = smooth_normals(mesh.positions, vertex_triangles(mesh));
  const Vec3 skins(0, std::cos(lift), std::sin(lift));
  for (const int v : mesh.corner_vertices) mesh.corner_normals.push_back(normalize(mix(skins, own[v], own_share)));
}

// Each of these gives a brightness and an opacity. `across` runs from -1 to 1, and `along` from the root.
Vec2 feather_texel(float across, float along) {
  constexpr float kBarbs = 26;
  const float aside = std::abs(across);
  const auto barb = static_cast<std::uint64_t>((along - 0.42F * aside + 1) * kBarbs) * 2 + (across < 0 ? 1 : 0);
  const float shaft = smoothstep(0.07F, 0.02F, aside) * smoothstep(0.95F, 0.6F, along);
  const float shade = mix(0.74F, 1.F, smoothstep(0.3F, 0.9F, along)) * mix(0.89F, 1.F, hashed_unit(barb, "shade")) *
                      (1 - 0.08F * shaft);
  // The barbs part towards the tip.
  const float rim = length(Vec2(aside, std::max(along - 0.55F, 0.F) / 0.45F));
  const float reach = 1 - 0.3F * hashed_unit(barb, "reach") * smoothstep(0.45F, 0.8F, along);
  return {shade, smoothstep(reach + 0.05F, reach - 0.05F, rim)};
}

Vec2 fur_texel(float across, float along) {
  constexpr int kHairs = 13;
  Vec2 texel(0.9F, 0);
  for (int hair = 0; hair < kHairs; ++hair) {
    const float place = 2 * (static_cast<float>(hair * 5 % kHairs) + 0.5F) / kHairs - 1;
    const float reach = (1 - 0.3F * square(place)) * mix(0.72F, 1.F, hashed_unit(hair, "reach"));
    const float share = along / reach;
    const float middle = 0.85F * place + 0.14F * hashed_signed(hair, "sway") * square(share);
    const float inside = 0.15F * (1 - share * square(share)) - std::abs(across - middle);
    if (share >= 1 || inside < -0.02F) continue;
    texel = {mix(0.76F, 1.F, smoothstep(0.1F, 0.8F, share)) * mix(0.87F, 1.F, hashed_unit(hair, "shade")),
             std::max(texel.y, smoothstep(-0.02F, 0.02F, inside))};
  }
  return texel;
}

Vec2 texel_of(PieceKind kind, float across, float along) {
  const float aside = std::abs(across);
  switch (kind) {
    case PieceKind::feather:
      return feather_texel(across, along);
    case PieceKind::fur:
      return fur_texel(across, along);
    case PieceKind::scale:
      return {mix(0.68F, 1.F, smoothstep(0.25F, 0.8F, along)) *
                  mix(0.92F, 1.F, std::max(smoothstep(0.7F, 1.F, aside), smoothstep(0.15F, 0.F, aside))),
              1};
    case PieceKind::round_scale:
      return {mix(0.75F, 1.F, smoothstep(0.35F, 0.95F, std::max(along, 0.9F * aside))), 1};
    default:
      return {mix(0.5F, 1.F, smoothstep(0.15F, 0.85F, along)), 1};
  }
}

}  // namespace

Mesh make_piece(PieceKind kind) {
  Mesh mesh{{Vec3(0)}};
  switch (kind) {
    case PieceKind::feather:
      add_blade(mesh, {{0.2F, 0.36F, 0.014F}, {0.6F, 0.5F, 0.014F}, {1, 0.28F, -0.028F}}, 0.05F, false);
      soften_normals(mesh, 0.05F, 0.55F);
      break;
    case PieceKind::round_scale:
      add_blade(mesh, {{0.2F, 0.42F, 0.015F}, {0.6F, 0.5F, 0.02F}, {0.87F, 0.36F, 0.005F}, {0.98F, 0.17F, -0.015F}},
                0.06F, false);
      mesh.positions.end()[-2].z = 1;
      soften_normals(mesh, 0.05F, 0.7F);
      break;
    case PieceKind::scale:
      add_blade(mesh, {{0.15F, 0.42F, 0.02F}, {0.55F, 0.5F, 0.035F}, {0.82F, 0.33F, 0.015F}, {1, 0.05F, -0.025F}},
                0.11F, false);
      soften_normals(mesh, 0.05F, 0.8F);
      break;
    case PieceKind::quill:
      add_blade(mesh, {{0.04F, 0.5F, 0}, {0.35F, 0.42F, 0.015F}, {0.7F, 0.22F, 0}, {1, 0.01F, -0.05F}}, 0, true);
      break;
    case PieceKind::hair:
      add_strands(mesh);
      break;
    case PieceKind::fur:
      add_blade(mesh, {{0.45F, 0.5F, 0.025F}, {1, 0.28F, -0.035F}}, 0.08F, false);
      soften_normals(mesh, 0.15F, 0.2F);
  }
  return mesh;
}

Material piece_material(PieceKind kind) {
  constexpr int kSize = 128;
  Pixels pixels{kSize, kSize};
  for (int i = 0; i < kSize * kSize; ++i) {
    const Vec2 uv = (Vec2(i % kSize, i / kSize) + 0.5F) / static_cast<float>(kSize);
    const glm::vec<2, std::uint8_t> texel(255.F * texel_of(kind, 2 * uv.x - 1, uv.y));
    append(pixels.rgba, std::array{texel.x, texel.x, texel.x, texel.y});
  }
  const std::string name = std::string("coat_") + kPieceNames[static_cast<int>(kind)];
  const bool is_hard = kind == PieceKind::scale || kind == PieceKind::round_scale || kind == PieceKind::quill;
  return {.name = name,
          .colour = Vec4(1),
          .roughness = is_hard                      ? 0.4F
                       : kind == PieceKind::feather ? 0.55F
                                                    : 0.8F,
          .alpha = kind == PieceKind::feather || kind == PieceKind::fur ? AlphaMode::cut_out : AlphaMode::opaque,
          .two_sided = true,
          .maps = {Image{name, encode_png(pixels)}}};
}

Vec3 usual_shape(PieceKind kind) {
  return std::array{Vec3(1.7F, 2.8F, 0.16F), Vec3(1.7F, 2.1F, 0.14F), Vec3(0.22F, 4, 0.6F),
                    Vec3(2.2F, 3.6F, 0.35F), Vec3(3, 3, 0.7F),        Vec3(1.9F, 2.1F, 0.14F)}[static_cast<int>(kind)];
}

}  // namespace pinion
