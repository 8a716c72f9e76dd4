#include "tests/support/fixtures.h"

#include "core/mesh/surface_query.h"
#include "rig/common/skin/bind.h"
#include "rig/examples/examples.h"
#include "rig/examples/loft.h"
#include "rig/framework/authoring/rigging_edits.h"

namespace pinion::test {

FilePath model_path(const std::string& name) {
  const char* folder = std::getenv("PINION_MODELS");
  return FilePath(folder != nullptr ? folder : "../shared/assets") / name;
}

bool have_models() { return exists(model_path("creatures")); }

Snapshot open_model(const std::string& name) { return open_file(model_path(name)); }

Snapshot open_file(const FilePath& path) {
  Notes notes;
  return {open_document(path, notes)};
}

void write(const Snapshot& snapshot, const FilePath& path) {
  Notes notes;
  write_outputs(snapshot.document, *snapshot.scene, {path}, {}, notes);
}

const Snapshot& hawk() {
  static const Snapshot made = [] {
    Document document = make_example("hawk");
    document.setup.features.remove("coat");
    return Snapshot{document};
  }();
  return made;
}

TemporaryFolder::TemporaryFolder()
    : path_(std::filesystem::temp_directory_path() / fmt::format("pinion_test_{:x}", std::random_device()())) {
  create_directories(path_);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

int TemporaryFolder::file_count() const {
  return static_cast<int>(std::distance(std::filesystem::directory_iterator(path_), {}));
}

Mesh tube(int rings, int around, float length, float radius) {
  Mesh mesh;
  for (int v = 0; v < rings * around; ++v) {
    const int ring = v / around, next = ring * around + (v + 1) % around;
    const float angle = 2 * kPi * static_cast<float>(v % around) / static_cast<float>(around);
    mesh.positions.emplace_back(radius * std::cos(angle),
                                length * static_cast<float>(ring) / static_cast<float>(rings - 1),
                                radius * std::sin(angle));
    if (ring + 1 < rings) mesh.add_polygon({v, v + around, next + around, next});
  }
  return mesh;
}

Mesh sheet(int vertices_a_side, float height, int squares) {
  const int across = vertices_a_side * squares;
  const float edge = height / static_cast<float>(vertices_a_side - 1);
  Mesh mesh;
  for (int v = 0; v < across * vertices_a_side; ++v) {
    const int column = v % across, row = v / across;
    mesh.positions.push_back(edge * Vec3(column - (across - 1) / 2.0, row, 0));
    if (column + 1 < across && row + 1 < vertices_a_side) mesh.add_polygon({v, v + 1, v + across + 1, v + across});
  }
  for (const int v : mesh.corner_vertices) mesh.corner_uvs.emplace_back(Vec2(mesh.positions[v]) / height);
  return mesh;
}

Document document_of(Mesh mesh) {
  Document document;
  document.setup.nodes.edit().push_back({"carrier", "skin"});
  document.setup.meshes.push_back({"mesh", "skin", "carrier", std::move(mesh)});
  return document;
}

void add_chain(Document& document, const std::vector<Vec3>& places) {
  for (int j = 0; j < count(places); ++j) {
    const Id id = fmt::format("j{}", j);
    document.setup.nodes.edit().push_back({id,
                                           id,
                                           j == 0 ? "" : fmt::format("j{}", j - 1),
                                           NodeKind::joint,
                                           {places[j] - (j == 0 ? Vec3(0) : places[j - 1])}});
  }
}

static Snapshot make_sausage() {
  Document document =
      document_of(loft({{{0, 0, 0}, 0.2F, 0.2F}, {{0, 1.5F, 0}, 0.25F, 0.25F}, {{0, 3, 0}, 0.2F, 0.2F}}, 12, 12, kZ));
  add_chain(document, {{0, 0.1F, 0}, {0, 1, 0.05F}, {0, 2, 0}, {0, 2.9F, 0}});
  Snapshot made{document};
  made.apply([](Document& next, const Scene& scene) { bind_meshes(next, scene, {}); });
  made.apply([](Document& next, const Scene& scene) {
    Mesh fat = *next.setup.meshes[0].mesh;
    for (Vec3& position : fat.positions) position.x *= position.y > 1.5F ? 1.5F : 1;
    add_blendshape(next, scene, "mesh", "bulge", fat);
    next.clips.push_back({"bend", 1, false,
                          Curves{{{"j1", "rz"}, Curve({{0, 0}, {1, 70}})},
                                 {{"j2", "rx"}, Curve({{0, 0}, {0.5F, -50}, {1, 20}})},
                                 {{"mesh", "bulge"}, Curve({{0, 0}, {1, 1}})}}});
  });
  return made;
}

Snapshot sausage() {
  static const Snapshot made = make_sausage();
  return made;
}

Pose pose_of(const Snapshot& snapshot, const Cursor& cursor) {
  return playback_at(snapshot.document, *snapshot.scene, cursor).pose_at(cursor.seconds);
}

Mat4 world_of(const Snapshot& snapshot, const Id& node, const Cursor& cursor) {
  return pose_of(snapshot, cursor).world.at(snapshot.scene->node(node));
}

void set(Snapshot& snapshot, const ChannelValues& values, const Cursor& cursor) {
  for (const auto& [key, value] : values) {
    if (snapshot.scene->channel(key) < 0) throw Error("there is no channel {}.{}", key.item, key.channel);
  }
  snapshot.apply([&](Document& document, const Scene& scene) { set_channels(document, scene, cursor, values); });
}

TriangleMesh surface_of(const Snapshot& snapshot, const Cursor& cursor) {
  Pose pose = pose_of(snapshot, cursor);
  return posed_surface(*snapshot.scene, deform_all(*snapshot.scene, pose));
}

float largest_gap(std::span<const Vec3> a, std::span<const Vec3> b) {
  float gap = a.size() == b.size() ? 0 : kInfinity;
  for (int i = 0; i < std::min(count(a), count(b)); ++i)
    gap = is_finite(a[i] - b[i]) ? std::max(gap, distance(a[i], b[i])) : kInfinity;
  return gap;
}

float shape_gap(const TriangleMesh& a, const TriangleMesh& b) {
  float gap = 0;
  for (const auto& [from, to] : {std::pair(&a, &b), {&b, &a}}) {
    const SurfaceQuery query(*to);
    for (const Vec3 position : from->positions)
      gap = std::max(gap, query.nearest(position).value_or(SurfaceHit()).distance);
  }
  return gap / bounds_of(a.positions).diagonal();
}

Outcome perform(Snapshot& snapshot, const std::string& command, const Texts& arguments) {
  const Command& declared = command_named(command);
  Outcome outcome;
  snapshot.apply([&](Document& document, const Scene& scene) {
    Notes notes;
    outcome = run_command(declared, parse_arguments(declared, arguments), document, scene, local_files(), notes);
  });
  return outcome;
}

}  // namespace pinion::test
