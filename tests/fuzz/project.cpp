#include "io/project/project_file.h"
#include "io/project/zip.h"
#include "rig/framework/scene/build.h"
#include "rig/framework/scene/playback.h"
#include "tests/fuzz/fuzz.h"

namespace {

// An input that is no zip is the two parts with a zero between, so that mutations get past the checksums.
std::string as_zip(std::string_view bytes) {
  if (bytes.starts_with("PK")) return std::string(bytes);
  const std::size_t end = std::min(bytes.find('\0'), bytes.size());
  return pinion::write_zip({{"document.json", std::string(bytes.substr(0, end))},
                            {"arrays.bin", std::string(bytes.substr(std::min(end + 1, bytes.size())))}});
}

}  // namespace

// What passes validation must also be safe to build, pose and skin.
void parse_anything(std::string_view bytes) {
  const pinion::Document document = pinion::read_project(as_zip(bytes));
  const auto scene = pinion::build(document);
  for (const pinion::Clip& clip : all_clips(document, *scene)) {
    pinion::Pose pose = pinion::Playback(document, *scene, clip).pose_at(clip.seconds / 2);
    deform_all(*scene, pose);
  }
}
