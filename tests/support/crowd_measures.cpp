#include "tests/support/crowd_measures.h"

#include <numeric>

#include "core/mesh/surface_query.h"
#include "rig/common/instances/bake_members.h"
#include "rig/crowd/canvas.h"
#include "rig/crowd/crowd_edits.h"
#include "rig/crowd/unwrap.h"
#include "rig/examples/people.h"
#include "tests/support/walk_measures.h"

namespace pinion::test {

const Snapshot& man() {
  static const Snapshot made =
      walking({make_person(Person::man)}, {}, {}, {{"gait.cycle", std::string("in_place")}})
          .edited([](Document& document, const Scene&) {
            document.clips.push_back(
                {"idle", 2, true, Curves{{{"body/chest_fk", "rx"}, Curve({{0, 0}, {1, 3}, {2, 0}})}}});
          });
  return made;
}

const Snapshot& painted_man() {
  static const Snapshot made = man().edited([](Document& document, const Scene&) {
    constexpr int kSize = 256;
    MeshItem& item = document.setup.meshes[0];
    Mesh& mesh = item.mesh.edit();
    unwrap_by_axes(mesh);
    const SplitMesh split = split_at_seams(mesh);
    const RestSkin skin{&split};
    std::vector<int> slots(kSize * kSize, -1);
    for (int slot = 0; slot < split.slot_count(); ++slot) {
      for (const Triangle& triangle : split.slot_triangles(slot))
        each_texel({&skin, triangle}, kSize, [&](int texel, Vec3) { slots[texel] = slot; });
    }
    Pixels picture{kSize, kSize};
    for (const int texel : nearest_set_texels(kSize, [&](int each) { return slots[each] >= 0; })) {
      const glm::u8vec3 bytes(255.F * srgb_from_linear(item.materials[slots[texel]].colour));
      append(picture.rgba, std::array<std::uint8_t, 4>{bytes.r, bytes.g, bytes.b, 255});
    }
    mesh.polygon_slots.clear();
    item.materials = {{.name = "painted", .colour = Vec4(1), .maps = {Image{"painted.png", encode_png(picture)}}}};
  });
  return made;
}

Vec3 colour_near(const BakedScene& base, const BakedScene& dressed, Vec3 place) {
  const SplitMesh& split = base.meshes[0].deformer->split();
  const SurfacePoint point =
      SurfaceQuery({base.posed(base.meshes[0]).positions, split.triangles}).nearest(place)->point;
  const auto slot = std::ranges::upper_bound(split.slot_starts, point.triangle) - split.slot_starts.begin() - 1;
  const Material& material = dressed.meshes[0].materials[slot];
  const Image& image = material.maps[Material::colour_map];
  if (image.empty()) return material.colour;
  const Pixels pixels = decode_image(*image.bytes, image.name);
  const glm::ivec2 at(Facet{nullptr, split.triangles[point.triangle]}.blend(split.uvs, point.barycentric) *
                      Vec2(pixels.width, pixels.height));
  const std::uint8_t* bytes = &pixels.rgba[4 * (at.y * pixels.width + at.x)];
  return Vec3(material.colour) * linear_from_srgb(Vec3(bytes[0], bytes[1], bytes[2]) / 255.F);
}

Snapshot crowd_of(const Snapshot& character, const SettingValues& settings) {
  return character.edited([&](Document& document, const Scene& scene) {
    Notes notes;
    add_crowd(document, scene, "", settings, notes);
  });
}

std::vector<Vec3> member_shape(const InstanceSet& instances, int member) {
  const BakedScene baked = member_at_rest(instances, member);
  std::vector<Vec3> points;
  for (const BakedScene::Mesh& mesh : baked.meshes) append(points, baked.posed(mesh).positions);
  return points;
}

std::vector<float> pair_distances(const InstanceSet& instances) {
  std::vector<std::vector<Vec3>> shapes;
  std::vector<float> distances;
  for (int m = 0; m < count(instances.members); ++m) {
    std::vector<Vec3> shape = member_shape(instances, m);
    const Vec3 middle = std::accumulate(shape.begin(), shape.end(), Vec3(0)) / static_cast<float>(count(shape));
    const float size = bounds_of(shape).diagonal();
    for (Vec3& point : shape) point = (point - middle) / size;
    for (const std::vector<Vec3>& other : shapes) {
      float sum = 0;
      for (int v = 0; v < count(shape); ++v) sum += length_squared(shape[v] - other[v]);
      distances.push_back(std::sqrt(sum / static_cast<float>(count(shape))));
    }
    shapes.push_back(std::move(shape));
  }
  std::ranges::sort(distances);
  return distances;
}

std::vector<Vec3> track_of(const Snapshot& character, const std::string& clip, const std::string& joint) {
  const Node* node = find_by_name(character.scene->nodes, joint);
  if (node == nullptr) throw Error("there is no joint '{}'", joint);
  const Playback playback(character.document, *character.scene, clip_named(character.document, *character.scene, clip));
  std::vector<Vec3> track;
  for (const float seconds : frame_times(playback.clip().seconds, 30))
    track.push_back(origin_of(playback.pose_at(seconds).world[character.scene->node(node->id)]));
  return track;
}

Drift drift_while(const Snapshot& character, const std::string& clip, const std::string& joint,
                  const std::vector<bool>& is_down, float leg_length) {
  const std::vector<Vec3> track = track_of(character, clip, joint);
  Drift drift;
  for (int f = 0, landed = 0; f < std::min(count(track), count(is_down)); ++f) {
    if (!is_down[f]) landed = f + 1;
    if (landed < f) {
      drift.most = std::max(drift.most, length(flattened(track[f] - track[landed], kY)) / leg_length);
      ++drift.frames;
    }
  }
  return drift;
}

}  // namespace pinion::test
