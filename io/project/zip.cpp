#include "io/project/zip.h"
#include "io/limits.h"

#include <zip.h>

#include <ctime>

namespace pinion {
namespace {

constexpr zip_uint64_t kBestCompression = 1032;  // deflate's limit

using Source = std::unique_ptr<zip_source_t, decltype(&zip_source_free)>;
using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

Archive open(const Source& source, int flags) {
  Archive archive(zip_open_from_source(source.get(), flags, nullptr), zip_discard);
  if (archive) zip_source_keep(source.get());  // the archive now holds a reference too
  return archive;
}

// Zip stores local time, so this is the same date in every time zone.
std::time_t fixed_date() {
  std::tm date{};
  date.tm_year = 100;
  date.tm_mday = 1;
  date.tm_hour = 12;
  date.tm_isdst = -1;
  return std::mktime(&date);
}

// Throws rather than give less than the whole, which a save would put in the place of the artist's file.
std::string bytes_of(const Source& archive) {
  zip_stat_t packed;
  if (zip_source_stat(archive.get(), &packed) != 0 || packed.size == 0 || zip_source_open(archive.get()) != 0) {
    throw Error("the project cannot be packed: libzip wrote nothing");
  }
  std::string bytes(packed.size, '\0');
  const zip_int64_t read = zip_source_read(archive.get(), bytes.data(), bytes.size());
  zip_source_close(archive.get());
  if (read != std::ssize(bytes)) throw Error("the project cannot be packed: libzip gave only a part of it");
  return bytes;
}

}  // namespace

std::string write_zip(const ZipEntries& entries) {
  const Source memory(zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
  Archive archive = open(memory, ZIP_TRUNCATE);
  for (const auto& [name, data] : entries) {
    const zip_int64_t index =
        zip_file_add(archive.get(), name.c_str(), zip_source_buffer(archive.get(), data.data(), data.size(), 0), 0);
    if (index < 0) throw Error("the project cannot be packed: {}", zip_strerror(archive.get()));
    zip_set_file_compression(archive.get(), index, ZIP_CM_DEFLATE, 1);
    zip_file_set_mtime(archive.get(), index, fixed_date(), 0);
  }
  if (zip_close(archive.get()) != 0) throw Error("the project cannot be packed: {}", zip_strerror(archive.get()));
  std::ignore = archive.release();
  return bytes_of(memory);
}

ZipEntries read_zip(std::string_view bytes) {
  const Source memory(zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr), zip_source_free);
  const Archive archive = open(memory, ZIP_RDONLY);
  if (!archive) throw Error("it is cut short, or is not a Pinion file");
  ZipEntries entries;
  double unpacked = 0;
  for (zip_int64_t index = 0; index < zip_get_num_entries(archive.get(), 0); ++index) {
    zip_stat_t entry;
    if (zip_stat_index(archive.get(), index, 0, &entry) != 0) throw Error("its list of parts is damaged");
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive.get(), index, 0), zip_fclose);
    if (!file || entry.size > bytes.size() * kBestCompression) throw Error("its part '{}' is damaged", entry.name);
    limits::require(unpacked += static_cast<double>(entry.size), limits::kUnpackedBytes, "bytes or more when unpacked");
    std::string& data = entries[entry.name];
    data.resize(entry.size);
    char beyond = 0;  // reading past the end is what checks the CRC
    if (zip_fread(file.get(), data.data(), data.size()) != std::ssize(data) || zip_fread(file.get(), &beyond, 1) != 0) {
      throw Error("its part '{}' is damaged", entry.name);
    }
  }
  return entries;
}

}  // namespace pinion
