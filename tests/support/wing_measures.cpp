#include "tests/support/wing_measures.h"

#include "core/mesh/surface_query.h"
#include "rig/common/anatomy/body.h"
#include "rig/framework/scene/playback.h"
#include "rig/wing/feather_faults.h"
#include "tests/support/fixtures.h"

namespace pinion::test {
namespace {

struct PosedBird {
  PosedBird(const Snapshot& bird, const Clip& clip, float seconds)
      : scene(*bird.scene),
        pose(Playback(bird.document, scene, clip).pose_at(seconds)),
        meshes(deform_all(scene, pose)),
        faults(scene) {
    const int left = scene.mesh("wing/feathers_L");
    wing.add(meshes[left].positions, scene.rig().meshes[left].deformer->split().triangles);
    for (const Triangle& triangle : wing.triangles) normal += area_normal(wing.positions, triangle);
    normal = normalize(normal);
    // The humerus is the joint that carries the innermost feathers.
    shoulder = origin_of(pose.world[scene.rig().nodes[scene.node("wing/feather/scapular_01_L/1")].parent]);
  }

  const Scene& scene;
  Pose pose;
  std::vector<DeformedMesh> meshes;
  FeatherFaults faults;
  TriangleMesh wing;
  Vec3 normal{0};
  Vec3 shoulder;
};

// A surface seen along the window's +Z, from -1 to 1 in its X and Y.
struct Silhouette {
  enum Cell { solid, enclosed, sky };

  Silhouette(const SurfaceQuery& surface, const Transform& window, int cells_across = 200)
      : side(cells_across), to_window(inverse_affine(to_matrix(window))) {
    const float far = bounds_of(surface.mesh().positions).diagonal();
    const Vec3 way = window.rotation * kZ;
    std::vector<int> waiting;
    for (int cell = 0; cell < side * side; ++cell) {
      const int x = cell % side, y = cell / side;
      const Vec3 point = transform_point(to_matrix(window), {(Vec2(x, y) + 0.5F) * (2.F / side) - 1.F, 0});
      cells.push_back(surface.cast({point - way * far, way}) ? solid : enclosed);
      if (std::min(x, y) == 0 || std::max(x, y) == side - 1) waiting.push_back(cell);
    }
    while (!waiting.empty()) {
      const int cell = waiting.back();
      waiting.pop_back();
      if (cell < 0 || cell >= count(cells) || cells[cell] != enclosed) continue;
      cells[cell] = sky;
      append(waiting, std::array{cell - 1, cell + 1, cell - side, cell + side});
    }
  }

  Cell at(Vec3 point) const {
    const Vec2 place = (Vec2(transform_point(to_window, point)) + 1.F) * (side / 2.F);
    return cells[std::clamp(static_cast<int>(place.y), 0, side - 1) * side +
                 std::clamp(static_cast<int>(place.x), 0, side - 1)];
  }

  int side;
  Mat4 to_window;
  std::vector<Cell> cells;
};

bool encloses(std::span<const Vec2> corners, Vec2 point) {
  bool inside = false;
  for (Vec2 a = corners.back(); const Vec2 b : corners) {
    if ((a.y > point.y) != (b.y > point.y) && point.x < mix(a.x, b.x, (point.y - a.y) / (b.y - a.y))) inside = !inside;
    a = b;
  }
  return inside;
}

}  // namespace

FoldedSize folded_size(const Snapshot& bird) {
  const PosedBird spread(bird, {}, 0), folded(bird, clip_named(bird.document, *bird.scene, "fold"), 100);
  float length = 0, thickness = 0;
  for (const Vec3 position : spread.wing.positions) length = std::max(length, distance(position, spread.shoulder));
  const SurfaceQuery wing(folded.wing);
  for (const Vec3 position : folded.wing.positions) {
    const auto top = wing.cast({position + folded.normal * length, -folded.normal}),
               bottom = wing.cast({position - folded.normal * length, folded.normal});
    if (top && bottom) thickness = std::max(thickness, distance(top->position, bottom->position));
  }
  const TriangleMesh body = spread.faults.body(spread.meshes);
  Box body_box;
  for (const Triangle& triangle : body.triangles) {
    for (const int v : triangle) body_box.add(body.positions[v]);
  }
  return {bounds_of(posed_surface(folded.scene, folded.meshes).positions).extent().x / body_box.extent().x,
          thickness / length};
}

Cover spread_cover(const Snapshot& bird) {
  constexpr int kGrid = 200;
  const PosedBird spread(bird, {}, 0);
  const Scene& scene = spread.scene;
  const Quat frame = look_along(flattened(kZ, spread.normal), spread.normal);
  const auto plan = [&](Vec3 point) { return Vec2(dot(point, frame * kX), dot(point, frame * kZ)); };
  const auto quill_of = [&](const std::string& role) { return scene.node("wing/feather/" + role + "_L/1"); };
  std::vector<Vec2> outline;
  // From the body along the trailing edge, and back along the leading edge.
  for (const auto& [group, first, step] : {std::tuple("humeral", 99, -1),
                                           {"tertial", 99, -1},
                                           {"secondary", 99, -1},
                                           {"primary", 1, 1},
                                           {"marginal_covert", 99, -1}}) {
    for (int number = first; number > 0 && number < 100; number += step) {
      const int joint = quill_of(fmt::format("{}_{:02}", group, number));
      if (joint < 0) continue;
      const Vec3 quill = origin_of(spread.pose.world[joint]), middle = origin_of(spread.pose.world[joint + 1]);
      const float reach = std::string(group) == "marginal_covert"         ? 0.05F
                          : std::string(group) == "primary" && number > 4 ? 0.55F
                                                                          : 0.95F;
      outline.push_back(plan(mix(quill, middle, 2 * reach)));
    }
  }
  TriangleMesh skin;
  for (int m = 0; m < count(scene.meshes); ++m) {
    if (!scene.meshes[m].name.starts_with("feathers"))
      skin.add(spread.meshes[m].positions, scene.rig().meshes[m].deformer->split().triangles);
  }
  const SurfaceQuery feathers(spread.wing), body(skin);
  const float body_edge = plan(spread.shoulder).x, far = scene.size();
  Box box;
  for (const Vec2 corner : outline) box.add({corner.x, 0, corner.y});
  float inside = 0, covered = 0, showing = 0;
  for (int cell = 0; cell < kGrid * kGrid; ++cell) {
    const Vec3 point = box.low + box.extent() * Vec3(cell % kGrid, 0, cell / kGrid) / static_cast<float>(kGrid);
    if (point.x < body_edge || !encloses(outline, {point.x, point.z})) continue;
    const Ray ray{frame * point + spread.normal * (dot(spread.shoulder, spread.normal) + far), -spread.normal};
    const auto feather = feathers.cast(ray), flesh = body.cast(ray);
    ++inside;
    covered += feather ? 1 : 0;
    showing += feather && flesh && flesh->distance < feather->distance ? 1 : 0;
  }
  return {covered / inside, showing / inside};
}

RootHoles root_holes(const Snapshot& bird, const std::string& clip, float seconds) {
  constexpr int kSteps = 24;
  constexpr float kSeamLength = 0.7F;  // of the tertial: behind that, a real wing leaves the body too
  const PosedBird posed(bird, clip_named(bird.document, *bird.scene, clip), seconds);
  const Scene& scene = posed.scene;
  const SurfaceQuery surface(posed_surface(scene, posed.meshes));
  const Body& body = first<Body>(bird.document);
  const auto place = [&](const Id& node) { return origin_of(posed.pose.world[scene.node(node)]); };
  const int hinge = scene.node("wing/feather/tertial_03_L/2");
  const Vec3 quill = place("wing/feather/tertial_03_L/1"),
             tip = transform_point(posed.pose.world[hinge], posed.pose.local[hinge].translation);
  const Part& spine = body.parts.front();
  const Vec3 hips = place(joint_id(body, spine, 0)), chest = place(joint_id(body, spine, count(spine.guides) - 2));
  const auto open_share = [&](Vec3 way, bool only_enclosed) {
    const Quat view = body.frame.rotation * look_along(way, cross(way, kX));
    const Silhouette seen(surface, {quill, view, Vec3(1.5F * distance(quill, tip))});
    float open = 0;
    for (int cell = 0; cell < kSteps * kSteps; ++cell) {
      const Vec2 shares = Vec2(cell % kSteps, cell / kSteps) / static_cast<float>(kSteps - 1);
      const Vec3 on_wing = mix(quill, tip, kSeamLength * shares.x);
      const Silhouette::Cell there = seen.at(mix(nearest_on_segment(on_wing, hips, chest), on_wing, 0.95F * shares.y));
      open += there == Silhouette::enclosed || (there == Silhouette::sky && !only_enclosed) ? 1 : 0;
    }
    return open / (kSteps * kSteps);
  };
  return {open_share(-kY, false), std::max(open_share(kZ, true), open_share({0, -0.5F, 0.866F}, true))};
}

float tip_from_midline(const Snapshot& bird) {
  const PosedBird folded(bird, clip_named(bird.document, *bird.scene, "fold"), 100);
  const Body& body = first<Body>(bird.document);
  const Vec3 forward = body.frame.rotation * kZ;
  const auto ahead = [&](Vec3 place) { return dot(place, forward); };
  const auto [rear, front] = std::ranges::minmax(surface_of(bird).positions, {}, ahead);
  return std::abs(body.mirror_plane().height(std::ranges::min(folded.wing.positions, {}, ahead))) / ahead(front - rear);
}

OutlineGap outline_gap(const TriangleMesh& model, const TriangleMesh& other, Vec3 way) {
  constexpr int kSide = 600;  // the gap is a thin strip, which coarser cells miscount by a tenth
  const Box box = bounds_of(model.positions);
  const Transform window{box.centre(), look_along(way, any_perpendicular(way)), Vec3(0.6F * box.diagonal())};
  const Silhouette of_model(SurfaceQuery(model), window, kSide), of_other(SurfaceQuery(other), window, kSide);
  const auto solid_places = [](const Silhouette& outline) {
    std::vector<Vec2> places;
    for (int cell = 0; cell < count(outline.cells); ++cell) {
      if (outline.cells[cell] == Silhouette::solid) places.emplace_back(cell % kSide, cell / kSide);
    }
    return places;
  };
  const std::array places{solid_places(of_model), solid_places(of_other)};
  OutlineGap gap{};
  for (int k = 0; k < 2; ++k) {
    for (const Vec2 place : places[k]) {
      const auto away = [&](Vec2 there) { return distance(there, place); };
      if ((k == 0 ? of_other : of_model).cells[static_cast<int>(place.y) * kSide + static_cast<int>(place.x)] ==
          Silhouette::solid)
        continue;
      gap.area += 1 / static_cast<float>(count(places[0]));
      gap.farthest = std::max(gap.farthest, away(std::ranges::min(places[1 - k], {}, away)) * 1.2F / kSide);
    }
  }
  return gap;
}

int most_crossings(const Snapshot& bird, int moments) {
  const FeatherFaults faults(*bird.scene);
  int most = 0;
  for (const Clip& clip : bird.scene->clips) {
    for (int moment = 0; moment <= moments; ++moment) {
      Pose pose =
          pose_of(bird, {clip.name, -1, clip.seconds * static_cast<float>(moment) / static_cast<float>(moments)});
      most = std::max(most, count(faults.crossing(deform_all(*bird.scene, pose))));
    }
  }
  return most;
}

}  // namespace pinion::test
