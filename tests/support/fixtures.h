#pragma once

#include <random>

#include "io/io.h"
#include "rig/edit/workspace.h"
#include "rig/framework/authoring/key_edits.h"

namespace pinion::test {

bool have_models();
// Below the folder that PINION_MODELS names.
FilePath model_path(const std::string& name);
Snapshot open_model(const std::string& name);
Snapshot open_file(const FilePath& path);
void write(const Snapshot& snapshot, const FilePath& path);
// The example without its coat, made once.
const Snapshot& hawk();

// Removed with everything in it.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  FilePath operator/(const std::string& name) const { return path_ / name; }
  int file_count() const;

 private:
  FilePath path_;
};

// Seeded, and the same with every standard library.
class Dice {
 public:
  explicit Dice(int seed) : engine_(seed) {}
  float between(float low, float high) { return mix(low, high, static_cast<float>(engine_() >> 8) / (1 << 24)); }
  int below(int limit) { return static_cast<int>(engine_() % limit); }
  Vec3 vector(float reach) { return {between(-reach, reach), between(-reach, reach), between(-reach, reach)}; }
  Quat rotation() { return normalize(Quat{between(-1, 1), vector(1)}); }
  template <class Items>
  const auto& one_of(const Items& items) {
    return items[below(count(items))];
  }

 private:
  std::mt19937 engine_;
};

// An open tube of quads along +Y.
Mesh tube(int rings, int around, float length, float radius);
// So many squares of quads in a row, as one mesh that faces +Z with its bottom edge centred on the origin.
Mesh sheet(int vertices_a_side, float height, int squares = 1);
// One mesh with no skin, with the id "mesh".
Document document_of(Mesh mesh);
// Joints "j0", "j1" and so on, each below the last, at these places.
void add_chain(Document& document, const std::vector<Vec3>& places);
// A closed tube 3 m high, bound to four joints with a slight knee, with a clip "bend" and a blendshape "bulge".
Snapshot sausage();

// Runs a command of the table as a script does, with "KEY=VALUE" arguments.
Outcome perform(Snapshot& snapshot, const std::string& command, const Texts& arguments = {});
// In tests/samples.
FilePath sample_path(const std::string& name);

template <class Data>
const Data& first(const Document& document) {
  return *document.setup.features.all<Data>().at(0);
}
template <class Data>
Data& first(Document& document) {
  return document.setup.features.edit<Data>(first<Data>(std::as_const(document)).id);
}
template <class Data>
const Data& last(const Document& document) {
  const std::vector<const Data*> all = document.setup.features.all<Data>();
  return *all.at(all.size() - 1);
}

Pose pose_of(const Snapshot& snapshot, const Cursor& cursor = {});
Mat4 world_of(const Snapshot& snapshot, const Id& node, const Cursor& cursor = {});
inline Vec3 place_of(const Snapshot& snapshot, const Id& node, const Cursor& cursor = {}) {
  return origin_of(world_of(snapshot, node, cursor));
}
void set(Snapshot& snapshot, const ChannelValues& values, const Cursor& cursor = {});
TriangleMesh surface_of(const Snapshot& snapshot, const Cursor& cursor = {});

// Between points of the same number.
float largest_gap(std::span<const Vec3> a, std::span<const Vec3> b);
// From any vertex of either to the other's surface, as a share of the first one's size.
float shape_gap(const TriangleMesh& a, const TriangleMesh& b);

}  // namespace pinion::test
