#include "core/image.h"

#include <png.h>
#include <stb_image.h>

#include <span>

namespace pinion {

Pixels decode_image(std::string_view bytes, const std::string& name) {
  constexpr int kWidest = 16384;
  Pixels pixels;
  stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), count(bytes), &pixels.width, &pixels.height,
                        nullptr);
  if (std::max(pixels.width, pixels.height) > kWidest)
    throw Error("{}: the image is more than {} pixels across", name, kWidest);
  const std::unique_ptr<stbi_uc, void (*)(void*)> data(
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), count(bytes), &pixels.width, &pixels.height,
                            nullptr, 4),
      stbi_image_free);
  if (!data) throw Error("{}: not a readable image ({})", name, stbi_failure_reason());
  pixels.rgba.assign(data.get(), data.get() + std::size_t{4} * pixels.width * pixels.height);
  return pixels;
}

std::string encode_png(const Pixels& pixels) {
  std::vector<std::uint8_t> rgb;
  rgb.reserve(pixels.rgba.size() / 4 * 3);
  for (std::size_t at = 0; at < pixels.rgba.size() && pixels.rgba[at + 3] == 255; at += 4)
    append(rgb, std::span(pixels.rgba).subspan(at, 3));
  const bool is_opaque = rgb.size() / 3 == pixels.rgba.size() / 4;
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(pixels.width),
                  .height = static_cast<png_uint_32>(pixels.height),
                  .format = is_opaque ? PNG_FORMAT_RGB : PNG_FORMAT_RGBA};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, (is_opaque ? rgb : pixels.rgba).data(), 0, nullptr) ==
      0)
    throw Error("a picture could not be written as PNG: {}", std::string(image.message));
  return bytes.substr(0, size);
}

}  // namespace pinion
