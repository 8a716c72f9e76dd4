#include <mutex>

#include "core/image.h"
#include "core/random.h"
#include "rig/wing/feather_mesh.h"

namespace pinion {
namespace {

constexpr int kStripeWidth = 64, kHeight = 256;

struct FeatherColours {
  Vec3 flight, tip, covert, under, tail;
  float bars, fringe;
  bool operator==(const FeatherColours&) const = default;
};

// In sRGB, at `across` from -1 to 1 and `along` from the quill to the tip.
Vec3 colour_at(const FeatherColours& colours, FeatherKind kind, float across, float along) {
  using enum FeatherKind;
  const float aside = std::abs(across), chevron = along - 0.035F * aside;
  const bool flight = kind == primary || kind == secondary || kind == tail;
  Vec3 colour = kind == under ? colours.under : kind == tail ? colours.tail : flight ? colours.flight : colours.covert;
  if (kind == covert) colour = mix(colour, colours.flight, 0.3F);
  if (flight) {
    const float bar = smoothstep(0.35F, 0.75F, std::sin(chevron * (kind == tail ? 60 : 46)));
    const float band = smoothstep(0.85F, 0.88F, chevron) * (1 - smoothstep(0.93F, 0.95F, chevron));
    colour *= 1 - colours.bars * std::max((kind == tail ? 0.2F : 0.6F) * bar, band);
  } else {
    colour *= mix(0.72F, 1.04F, smoothstep(0.2F, 0.9F, along)) *
              (1 - 0.45F * colours.bars * (1 - smoothstep(0.F, 0.55F, aside)));
  }
  if (kind == primary) colour = mix(colour, colours.tip, smoothstep(0.5F, 0.85F, along));
  const float edge =
      std::max(smoothstep(0.72F, 1.F, aside) * smoothstep(0.3F, 0.9F, along), smoothstep(0.955F, 0.99F, along));
  colour = mix(colour, mix(colour, colours.under, 0.75F), colours.fringe * edge * (kind == primary ? 0.3F : 1));
  colour *= 1 - 0.16F * smoothstep(0.86F, 1.F, aside) * (1 - colours.fringe);
  const auto barb = static_cast<std::uint64_t>((along - 0.16F * aside + 1) * 110) * 2 + (across < 0 ? 1 : 0);
  colour *= 0.94F + 0.1F * hashed_unit(barb, "barb");
  const float shaft = 1 - smoothstep(0.02F, 0.06F, aside / mix(1.2F, 0.5F, along));
  return mix(colour, mix(colour, flight ? colours.under : Vec3(0), 0.35F), shaft);
}

std::string painted(const FeatherColours& colours) {
  Pixels pixels{kStripeWidth * kFeatherKinds, kHeight};
  for (int y = 0; y < kHeight; ++y) {
    for (int x = 0; x < pixels.width; ++x) {
      const float across = ((static_cast<float>(x % kStripeWidth) + 0.5F) / kStripeWidth - 0.5F) / 0.47F;
      const Vec3 colour =
          colour_at(colours, static_cast<FeatherKind>(x / kStripeWidth), across, static_cast<float>(y) / (kHeight - 1));
      for (const float part : {colour.r, colour.g, colour.b, 1.F})
        pixels.rgba.push_back(static_cast<std::uint8_t>(255 * saturate(part)));
    }
  }
  return encode_png(pixels);
}

}  // namespace

Material feather_material(const Settings& settings) {
  const FeatherColours colours{settings.vector("wing.colour.flight"), settings.vector("wing.colour.tip"),
                               settings.vector("wing.colour.covert"), settings.vector("wing.colour.under"),
                               settings.vector("wing.colour.tail"),   settings.number("wing.colour.bars"),
                               settings.number("wing.colour.fringe")};
  // Painting takes longer than the rest of a rebuild, and most rebuilds keep the colours.
  static std::mutex guard;
  static FeatherColours last;
  static Image image;
  const std::scoped_lock lock(guard);
  if (image.empty() || !(colours == last)) {
    image = {"feathers", painted(colours)};
    last = colours;
  }
  return {.name = "feathers", .colour = Vec4(1), .roughness = 0.75F, .two_sided = true, .maps = {image}};
}

}  // namespace pinion
