#include "tests/support/crowd_measures.h"

#include <numeric>

#include "rig/common/instances/bake_members.h"
#include "rig/crowd/crowd_edits.h"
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
