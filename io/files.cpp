#include "io/files.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "io/limits.h"
#include "rig/framework/document/names.h"

#include "io/system.h"

namespace pinion {
namespace {

namespace fs = std::filesystem;

struct Closer {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

}  // namespace

std::string extension_of(const FilePath& path) { return lower_case(path.extension().string()); }

std::string read_file(const FilePath& path) {
  std::error_code failure;
  const fs::file_status status = fs::status(path, failure);
  if (failure) throw Error("{}: cannot be read: {}", path.string(), failure.message());
  if (!fs::is_regular_file(status))
    throw Error("{}: is {}", path.string(), fs::is_directory(status) ? "a folder, not a file" : "not a regular file");
  const std::unique_ptr<std::FILE, Closer> file(std::fopen(path.string().c_str(), "rb"));
  if (!file) throw Error("{}: cannot be read: {}", path.string(), std::strerror(errno));
  if (fs::file_size(path) > limits::kUnpackedBytes)
    throw Error("{}: it is larger than the {} GiB that Pinion reads", path.string(), limits::kUnpackedBytes >> 30);
  std::string bytes(fs::file_size(path), '\0');
  if (bytes.empty()) throw Error("{}: the file is empty", path.string());
  if (std::fread(bytes.data(), 1, bytes.size(), file.get()) != bytes.size()) {
    throw Error("{}: cannot be read: {}", path.string(), std::strerror(errno));
  }
  return bytes;
}

OutputFiles::~OutputFiles() {
  std::error_code ignored;
  for (const auto& [temporary, final] : temporary_and_final_) fs::remove(temporary, ignored);
}

void OutputFiles::add(const FilePath& path, std::string_view bytes) {
  add(path, [bytes](const Sink& sink) { sink(bytes); });
}

void OutputFiles::add(const FilePath& path, const Contents& contents) {
  std::error_code ignored;
  const fs::file_status earlier = fs::status(path, ignored);
  if (fs::exists(earlier) && !fs::is_regular_file(earlier))
    throw Error("{}: cannot be written: it is not a regular file", path.string());
  // Through a link, the file that it points to is the one replaced.
  const FilePath final = fs::exists(earlier) ? fs::canonical(path) : path;
  const FilePath temporary = final.parent_path() / fmt::format(".pinion-{}-{}-{}.part", process_number(),
                                                               static_cast<void*>(this), count(temporary_and_final_));
  temporary_and_final_.emplace_back(temporary, final);
  if (!write_to_disk(temporary, contents))
    throw Error("{}: cannot be written: {}", path.string(), std::strerror(errno));
  if (fs::exists(earlier)) fs::permissions(temporary, earlier.permissions(), ignored);
}

void OutputFiles::commit() {
  for (const auto& [temporary, final] : temporary_and_final_) {
    std::error_code failure;
    fs::rename(temporary, final, failure);
    if (failure) throw Error("{}: cannot be written: {}", final.string(), failure.message());
  }
  temporary_and_final_.clear();
}

void write_file(const FilePath& path, std::string_view bytes) {
  OutputFiles files;
  files.add(path, bytes);
  files.commit();
}

}  // namespace pinion
