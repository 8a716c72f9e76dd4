#include "io/project/zip.h"
#include "io/limits.h"

#include <libdeflate.h>
#include <zip.h>

#include <ctime>
#include <list>
#include <optional>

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

// A part that is packed before libzip gets it, since libdeflate is three times as fast as libzip's zlib.
class Deflated {
 public:
  explicit Deflated(std::string_view data) : size_(data.size()), crc_(libdeflate_crc32(0, data.data(), data.size())) {
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> packer(
        libdeflate_alloc_compressor(1), libdeflate_free_compressor);
    if (!packer) throw std::bad_alloc();
    packed_.resize_and_overwrite(libdeflate_deflate_compress_bound(packer.get(), size_),
                                 [&](char* to, std::size_t room) {
                                   return libdeflate_deflate_compress(packer.get(), data.data(), size_, to, room);
                                 });
  }

  // As a `zip_source_callback`.
  static zip_int64_t answer(void* self, void* data, zip_uint64_t size, zip_source_cmd_t command) {
    Deflated& part = *static_cast<Deflated*>(self);
    switch (command) {
      case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_READABLE;
      case ZIP_SOURCE_STAT:
        *static_cast<zip_stat_t*>(data) = {
            .valid = ZIP_STAT_SIZE | ZIP_STAT_COMP_SIZE | ZIP_STAT_CRC | ZIP_STAT_COMP_METHOD,
            .size = part.size_,
            .comp_size = part.packed_.size(),
            .crc = part.crc_,
            .comp_method = ZIP_CM_DEFLATE};
        return sizeof(zip_stat_t);
      case ZIP_SOURCE_READ:
        size = part.packed_.copy(static_cast<char*>(data), size, part.given_);
        part.given_ += size;
        return static_cast<zip_int64_t>(size);
      default:
        return 0;
    }
  }

 private:
  std::size_t size_;
  std::uint32_t crc_;
  std::string packed_;
  std::size_t given_ = 0;
};

// Null if it is damaged.
std::optional<std::string> unpacked_part(zip_t* archive, const zip_stat_t& entry) {
  const bool is_deflated = entry.comp_method == ZIP_CM_DEFLATE;
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
      zip_fopen_index(archive, entry.index, is_deflated ? ZIP_FL_COMPRESSED : 0), zip_fclose);
  std::string data(is_deflated ? entry.comp_size : entry.size, '\0');
  if (!file || zip_fread(file.get(), data.data(), data.size()) != std::ssize(data)) return std::nullopt;
  if (is_deflated) {
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> unpacker(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!unpacker) throw std::bad_alloc();
    const std::string packed = std::exchange(data, std::string(entry.size, '\0'));
    if (libdeflate_deflate_decompress(unpacker.get(), packed.data(), packed.size(), data.data(), data.size(),
                                      nullptr) != LIBDEFLATE_SUCCESS)
      return std::nullopt;
  }
  if (libdeflate_crc32(0, data.data(), data.size()) != entry.crc) return std::nullopt;
  return data;
}

}  // namespace

std::string write_zip(const ZipEntries& entries) {
  const Source memory(zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
  std::list<Deflated> parts;
  Archive archive = open(memory, ZIP_TRUNCATE);
  for (const auto& [name, data] : entries) {
    const zip_int64_t index =
        zip_file_add(archive.get(), name.c_str(),
                     zip_source_function(archive.get(), Deflated::answer, &parts.emplace_back(data)), 0);
    if (index < 0) throw Error("the project cannot be packed: {}", zip_strerror(archive.get()));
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
    if (entry.size > bytes.size() * kBestCompression || entry.comp_size > bytes.size())
      throw Error("its part '{}' is damaged", entry.name);
    limits::require(unpacked += static_cast<double>(entry.size), limits::kUnpackedBytes, "bytes or more when unpacked");
    std::optional<std::string> data = unpacked_part(archive.get(), entry);
    if (!data) throw Error("its part '{}' is damaged", entry.name);
    entries[entry.name] = std::move(*data);
  }
  return entries;
}

}  // namespace pinion
