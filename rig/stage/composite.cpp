#include "rig/stage/composite.h"

#include <glm/gtc/color_space.hpp>

#include "core/parallel.h"

namespace pinion {
namespace {

constexpr Vec3 kLuminance{0.2126F, 0.7152F, 0.0722F};

// Each pixel gathers those whose own blur reaches it. What is behind a sharp pixel cannot spread over it.
FloatImage blurred_by_depth(const FloatImage& image, const FloatImage& depth, float focus_distance, float widest) {
  constexpr int kTaps = 48;
  constexpr float kGoldenAngle = 2.3999632F;
  const auto away = [&](int pixel) { return depth.pixels[pixel].a > 0 ? depth.pixels[pixel].r : kInfinity; };
  const auto radius = [&](int pixel) { return widest * std::min(std::abs(1 - focus_distance / away(pixel)), 1.F); };
  std::array<Vec3, kTaps> taps{};
  for (int k = 0; k < kTaps; ++k) {
    const float reach = widest * static_cast<float>(k + 1) / kTaps, angle = kGoldenAngle * static_cast<float>(k);
    taps[k] = {std::round(reach * std::cos(angle)), std::round(reach * std::sin(angle)), reach};
  }
  FloatImage result = image;
  parallel_each(count(image.pixels), 4096, [&](int here) {
    Vec4 sum = image.pixels[here];
    float total = 1;
    for (const Vec3 tap : taps) {
      const int x = std::clamp(here % image.width + static_cast<int>(tap.x), 0, image.width - 1);
      const int there = std::clamp(here / image.width + static_cast<int>(tap.y), 0, image.height - 1) * image.width + x;
      const float reach = away(there) > away(here) ? std::min(radius(there), radius(here)) : radius(there);
      if (reach >= std::max(tap.z, 0.5F)) {
        sum += image.pixels[there] * tap.z;
        total += tap.z;
      }
    }
    result.pixels[here] = sum / total;
  });
  return result;
}

// Dim light reaches the eye's rods alone, which see no colour and favour blue.
Vec3 by_night(Vec3 light, float night) {
  const float luminance = dot(light, kLuminance);
  return mix(light, luminance * Vec3(0.62F, 0.98F, 2.3F), night * (1 - smoothstep(0.F, 0.3F, luminance)));
}

// Colours stay true up to the shoulder, and then bend towards white. The working view's shader does the same.
Vec3 tone_mapped(Vec3 light) {
  const float peak = std::max({light.r, light.g, light.b}), over = peak - 0.6F;
  if (over <= 0) return light;
  const float shown = 1 - 0.16F / (over + 0.4F);
  return mix(Vec3(shown), light * (shown / peak), 1 / (1 + 0.15F * (peak - shown)));
}

std::uint8_t to_byte(float value) { return static_cast<std::uint8_t>(std::lrint(255 * saturate(value))); }

std::uint8_t to_srgb_byte(float linear) {
  constexpr int kSteps = 1 << 14;
  static const std::vector<std::uint8_t> table = [] {
    std::vector<std::uint8_t> bytes(kSteps + 1);
    for (int i = 0; i <= kSteps; ++i)
      bytes[i] = to_byte(glm::convertLinearToSRGB(Vec3(static_cast<float>(i) / kSteps), 2.4F).r);
    return bytes;
  }();
  return table[std::lrint((linear > 0 ? std::min(linear, 1.F) : 0) * kSteps)];
}

template <class Shade>
Pixels pixels_from(const FloatImage& image, bool is_colour, Shade shade) {
  Pixels result{image.width, image.height, std::vector<std::uint8_t>(4 * image.pixels.size())};
  parallel_each(count(image.pixels), 8192, [&](int i) {
    const Vec4 value = shade(i, image.pixels[i]);
    for (int k = 0; k < 4; ++k)
      result.rgba[4 * i + k] = is_colour && k < 3 ? to_srgb_byte(value[k]) : to_byte(value[k]);
  });
  return result;
}

Vec3 straight(Vec4 pixel) { return pixel.a > 0 ? Vec3(pixel) / pixel.a : Vec3(0); }

}  // namespace

FloatImage composite(std::span<const CompositeStep> steps,
                     const std::function<const FloatImage&(const std::string&, Pass)>& pass_of, float focus_distance) {
  using enum CompositeStep::Kind;
  FloatImage result = pass_of(steps.front().layer, steps.front().pass);
  std::ranges::fill(result.pixels, Vec4(0));
  for (const CompositeStep& step : steps) {
    if (step.kind == depth_blur) {
      result = blurred_by_depth(result, pass_of(step.layer, Pass::depth), focus_distance,
                                0.01F * step.amount * static_cast<float>(result.width));
      continue;
    }
    const FloatImage& input = step.kind == grade ? result : pass_of(step.layer, step.pass);
    parallel_each(count(result.pixels), 8192, [&](int i) {
      Vec4& pixel = result.pixels[i];
      const Vec4 own = input.pixels[i] * Vec4(step.gain, 1), share = own * step.amount;
      if (step.kind == over) pixel = share + pixel * (1 - std::min(share.a, 1.F));
      if (step.kind == multiply) pixel *= Vec4(glm::max(mix(Vec3(1), Vec3(own), step.amount), 0.F), 1);
      if (step.kind == add) pixel = {Vec3(pixel + share), std::min(pixel.a + share.a, 1.F)};
      if (step.kind == grade)
        pixel = {glm::max(mix(Vec3(dot(Vec3(own), kLuminance)), Vec3(own), step.amount), 0.F), own.a};
    });
  }
  return result;
}

Developer::Developer(const Settings& settings, const Image& plate)
    : gain_(std::exp2(settings.number("render.exposure"))),
      night_(settings.number("render.night")),
      background_(glm::convertSRGBToLinear(settings.vector("render.background"))),
      plate_(plate.empty() ? Pixels() : decode_image(*plate.bytes, plate.name)) {}

Pixels Developer::develop(const FloatImage& light, bool transparent) const {
  const Vec2 size(light.width, light.height), fit = size / Vec2(std::max(plate_.width, 1), std::max(plate_.height, 1));
  // The plate fills the frame, and is cropped rather than stretched.
  const Vec2 span = fit / std::max(fit.x, fit.y);
  return pixels_from(light, true, [&](int i, Vec4 pixel) {
    const Vec3 shown = tone_mapped(by_night(gain_ * straight(pixel), night_));
    if (transparent) return Vec4(shown, pixel.a);
    Vec3 behind = background_;
    if (plate_.width > 0 && pixel.a < 1) {
      const Vec2 place = (Vec2(i % light.width, i / light.width) + 0.5F) / size;
      behind = glm::convertSRGBToLinear(Vec3(sample_pixels(plate_, 0.5F + (place - 0.5F) * span)));
    }
    return Vec4(mix(behind, shown, saturate(pixel.a)), 1);
  });
}

Pixels pass_pixels(const FloatImage& image, Pass pass, float far) {
  return pixels_from(image, pass < Pass::depth, [&](int, Vec4 pixel) {
    if (pass == Pass::depth) return Vec4(Vec3(pixel.a * far / (far + pixel.r)), 1);
    if (pass == Pass::normal) return Vec4(pixel.a * (0.5F + 0.5F * Vec3(pixel)), 1);
    return Vec4(straight(pixel), pixel.a);
  });
}

Vec4 sample_pixels(const Pixels& pixels, Vec2 place) {
  const Vec2 at = place * Vec2(pixels.width, pixels.height) - 0.5F, low = floor(at), share = at - low;
  const auto texel = [&](int right, int down) {
    const int x = std::clamp(static_cast<int>(low.x) + right, 0, pixels.width - 1),
              y = std::clamp(static_cast<int>(low.y) + down, 0, pixels.height - 1);
    const std::uint8_t* bytes = &pixels.rgba[4 * (y * pixels.width + x)];
    return Vec4(bytes[0], bytes[1], bytes[2], bytes[3]) / 255.F;
  };
  return mix(mix(texel(0, 0), texel(1, 0), share.x), mix(texel(0, 1), texel(1, 1), share.x), share.y);
}

Pixels contact_sheet(std::span<const Pixels> pictures, int columns) {
  const int width = pictures.front().width, height = pictures.front().height,
            rows = (count(pictures) + columns - 1) / columns;
  Pixels sheet{width * columns, height * rows};
  sheet.rgba.resize(std::size_t{4} * sheet.width * sheet.height);
  for (std::size_t alpha = 3; alpha < sheet.rgba.size(); alpha += 4) sheet.rgba[alpha] = 255;
  for (int p = 0; p < count(pictures); ++p) {
    for (int y = 0; y < height; ++y)
      std::copy_n(&pictures[p].rgba[4 * y * width], 4 * width,
                  &sheet.rgba[4 * ((p / columns * height + y) * sheet.width + p % columns * width)]);
  }
  return sheet;
}

}  // namespace pinion
