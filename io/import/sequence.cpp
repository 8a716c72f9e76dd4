#include "io/import/sequence.h"

#include "io/io.h"

namespace pinion {
namespace {

std::map<long, FilePath> numbered_files(const FilePath& pattern) {
  const std::string name = pattern.filename().string(), before = name.substr(0, name.find("{}")),
                    after = name.substr(before.size() + 2);
  std::map<long, FilePath> files;
  std::error_code ignored;
  for (const auto& entry :
       std::filesystem::directory_iterator(pattern.has_parent_path() ? pattern.parent_path() : ".", ignored)) {
    const std::string found = entry.path().filename().string();
    if (found.size() <= before.size() + after.size() || !found.starts_with(before) || !found.ends_with(after)) continue;
    const std::string digits = found.substr(before.size(), found.size() - before.size() - after.size());
    if (digits.size() < 10 && digits.find_first_not_of("0123456789") == std::string::npos)
      files[std::stol(digits)] = entry.path();
  }
  if (files.empty()) throw Error("{}: no file has a number in place of the braces", pattern.string());
  return files;
}

}  // namespace

Document import_sequence(const FilePath& pattern, Notes& notes) {
  const std::map<long, FilePath> files = numbered_files(pattern);
  Document document = open_document(files.begin()->second, notes);
  const float step = 1 / Settings(document.settings).number("export.fps");
  Clip clip{"sequence", step * std::max(static_cast<float>(count(files) - 1), 1.F)};
  for (int frame = 0; const auto& [number, path] : files) {
    const float seconds = step * static_cast<float>(frame);
    if (frame++ == 0) continue;
    const std::vector<MeshItem> shapes = open_document(path, notes).setup.meshes;
    for (int m = 0; MeshItem & mesh : document.setup.meshes) {
      if (m >= count(shapes) || shapes[m].mesh->corner_vertices != mesh.mesh->corner_vertices ||
          shapes[m].mesh->positions.size() != mesh.mesh->positions.size()) {
        throw Error("{}: its polygons differ from those of the sequence's first file", path.string());
      }
      mesh.morphs.push_back(
          {fmt::format("frame_{}", number), Morph{target_between(mesh.mesh->positions, shapes[m++].mesh->positions)}});
      constexpr auto kLinear = Interpolation::linear;
      clip.curves.edit()[{mesh.id, mesh.morphs.back().name}] =
          Curve({{seconds - step, 0, kLinear}, {seconds, 1, kLinear}, {seconds + step, 0, kLinear}});
    }
  }
  document.clips = {clip};
  return document;
}

}  // namespace pinion
