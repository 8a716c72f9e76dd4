#include "io/project/project_file.h"

#include <nlohmann/json.hpp>

#include "io/project/json_fields.h"
#include "io/project/migrations.h"
#include "io/project/saved_defaults.h"
#include "io/project/zip.h"

namespace pinion {
namespace {

std::string pack(const Document& document, const char* format) {
  std::string arrays;
  nlohmann::json json = as_json(document, arrays);
  record_defaults(document, json);
  json["format"] = format;
  json["version"] = kFormatVersion;
  ZipEntries entries{{"document.json", json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)}};
  entries["arrays.bin"] = std::move(arrays);  // a list of initial values would copy them
  return write_zip(entries);
}

// With the format that it was in.
std::pair<Document, int> unpack(std::string_view bytes, const char* format) {
  using nlohmann::json;
  ZipEntries entries = read_zip(bytes);
  // Copying or printing a value recurses, so deep ones are dropped as they are read.
  constexpr int kDeepest = 32;
  json root = json::parse(
      entries["document.json"], [](int depth, json::parse_event_t, json&) { return depth < kDeepest; }, false);
  if (!root.is_object() || root.value("format", json()) != format || !root.value("version", json()).is_number_integer())
    throw Error("it is not a {} file", format);
  if (root["version"] > kFormatVersion)
    throw Error("it is from a newer Pinion (format {}; this one reads up to {})", root["version"].dump(),
                kFormatVersion);
  const int version = root["version"] < 1 ? 1 : root["version"].get<int>();
  if (version < 3) upgrade_json(root);
  Document document = document_from(root, entries["arrays.bin"]);
  // A preset's name is checked before its values are looked up.
  for (const Feature& feature : document.setup.features) {
    for (const auto& [key, value] : feature.settings) setting_for(key).check(value);
  }
  restore_defaults(root, document);
  validate(document);
  return {std::move(document), version};
}

}  // namespace

std::string write_project(const Document& document) { return pack(document, "Pinion project"); }

Document read_project(std::string_view bytes, const std::string& name) {
  auto [document, version] = unpack(bytes, "Pinion project");
  if (version < kFormatVersion) upgrade_document(document, version, name);
  return std::move(document);
}

std::string write_weights(const std::vector<MeshItem>& meshes) {
  return pack({.setup = {.meshes = meshes}}, "Pinion weights");
}

std::vector<MeshItem> read_weights(std::string_view bytes) {
  return unpack(bytes, "Pinion weights").first.setup.meshes;
}

}  // namespace pinion
