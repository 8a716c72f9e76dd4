#include "rig/crowd/palettes.h"

#include "core/random.h"
#include "rig/crowd/mark_fields.h"
#include "rig/crowd/oklab.h"

namespace pinion {
namespace {

// Each runs from the palest to the darkest.
constexpr std::array<Oklch, 6> kSkinTones{{{0.85F, 0.05F, 48},
                                           {0.79F, 0.066F, 52},
                                           {0.71F, 0.08F, 58},
                                           {0.6F, 0.082F, 55},
                                           {0.48F, 0.07F, 50},
                                           {0.36F, 0.048F, 45}}};
constexpr std::array<Oklch, 9> kHairTones{{{0.8F, 0.08F, 88},
                                           {0.69F, 0.095F, 78},
                                           {0.56F, 0.135F, 48},
                                           {0.52F, 0.065F, 68},
                                           {0.42F, 0.1F, 38},
                                           {0.38F, 0.055F, 55},
                                           {0.3F, 0.035F, 50},
                                           {0.23F, 0.015F, 50},
                                           {0.19F, 0.008F, -90}}};
constexpr std::array<Oklch, 6> kIrisTones{{{0.62F, 0.09F, -115},
                                           {0.6F, 0.03F, -130},
                                           {0.56F, 0.085F, 145},
                                           {0.53F, 0.085F, 88},
                                           {0.42F, 0.08F, 58},
                                           {0.3F, 0.05F, 50}}};
constexpr std::array<Oklch, 6> kLeatherTones{{{0.56F, 0.08F, 65},
                                              {0.46F, 0.08F, 52},
                                              {0.42F, 0.025F, 75},
                                              {0.36F, 0.07F, 30},
                                              {0.33F, 0.04F, 55},
                                              {0.24F, 0.008F, 60}}};
// Linen, steel, brass, copper, hide and black.
constexpr std::array<Oklch, 6> kTrimTones{{{0.84F, 0.03F, 88},
                                           {0.68F, 0.012F, -110},
                                           {0.7F, 0.11F, 85},
                                           {0.56F, 0.09F, 52},
                                           {0.42F, 0.05F, 58},
                                           {0.28F, 0.01F, 60}}};
// Undyed, khaki, grey, olive, denim, brown, navy and charcoal.
constexpr std::array<Oklch, 8> kPlainClothTones{{{0.8F, 0.025F, 88},
                                                 {0.63F, 0.05F, 82},
                                                 {0.52F, 0.01F, -100},
                                                 {0.44F, 0.05F, 118},
                                                 {0.45F, 0.06F, -108},
                                                 {0.37F, 0.04F, 58},
                                                 {0.31F, 0.05F, -98},
                                                 {0.27F, 0.006F, -90}}};
// White, cream, silver, fawn, red, grey, bay, chocolate, slate and black.
constexpr std::array<Oklch, 10> kFurTones{{{0.86F, 0.012F, 88},
                                           {0.78F, 0.055F, 80},
                                           {0.64F, 0.008F, -100},
                                           {0.65F, 0.09F, 68},
                                           {0.54F, 0.115F, 50},
                                           {0.48F, 0.015F, 70},
                                           {0.45F, 0.075F, 55},
                                           {0.36F, 0.05F, 48},
                                           {0.35F, 0.012F, -100},
                                           {0.24F, 0.006F, 60}}};
constexpr Oklch kGreyHair{0.76F, 0.006F, 90};
constexpr Oklch kWhiteFur{0.88F, 0.014F, 88};

// The shares of members that have each.
constexpr float kFreckled = 0.45F;  // of the fair
constexpr float kStripedTop = 0.16F;
constexpr float kMatchingGarments = 0.65F;
constexpr float kPatchedFur = 0.22F;
constexpr float kSpottedFur = 0.16F;
constexpr float kStripedFur = 0.1F;

// Mixed as paints are, so that no third hue comes between.
Oklch blended_tone(Oklch a, Oklch b, float share) {
  return Oklch::of(linear_from_oklab(mix(oklab_from_linear(a.linear()), oklab_from_linear(b.linear()), share)));
}

Oklch darker(Oklch tone, float factor) { return {tone.lightness * factor, tone.chroma * factor, tone.hue}; }

class Dyer {
 public:
  Dyer(std::span<const ColourRegion> regions, bool has_fur, const Member& member)
      : regions_(regions),
        member_(member),
        has_fur_(has_fur),
        complexion_(std::pow(hashed_unit(member.seed, "complexion"), 1.15F)) {
    const auto coat = std::ranges::find(regions, RegionRole::coat, &ColourRegion::role);
    if (coat == regions.end()) return;
    base_coat_ = Oklch::of(coat->colour);
    region_ = &*coat;
    coat_ = coat->palette.empty() ? coat_tone() : Oklch::of(one_of(coat->palette, chance("palette")));
  }

  std::vector<Dye> all() {
    std::vector<Dye> dyes;
    for (const ColourRegion& region : regions_) {
      region_ = &region;
      const bool matches = region.matches >= 0 && region.palette.empty() &&
                           regions_[region.matches].role == region.role && !is_lesser_garment() &&
                           chance("matches") < kMatchingGarments;
      const Oklch tone = !region.palette.empty() ? Oklch::of(one_of(region.palette, chance("palette")))
                         : matches               ? Oklch::of(dyes[region.matches].colour)
                                                 : tone_of_role();
      Dye& dye = dyes.emplace_back(marked(tone));
      dye.colour = tone.linear();
    }
    for (int r = 0; r < count(dyes) && member_.variety < 1; ++r) {
      dyes[r].colour = mix(regions_[r].colour, dyes[r].colour, member_.variety);
      dyes[r].mark_strength *= member_.variety;
    }
    return dyes;
  }

 private:
  // For this region alone, and for the whole member.
  float chance(std::string_view what) const {
    return hashed_unit(member_.seed + static_cast<std::uint64_t>(hashed_unit(0, region_->name) * (1 << 24)), what);
  }
  float shared_chance(std::string_view what) const { return hashed_unit(member_.seed, what); }

  template <class Items>
  static Items::value_type one_of(const Items& items, float share) {
    return items[std::min(static_cast<int>(share * static_cast<float>(count(items))), count(items) - 1)];
  }
  // So that two who take the same swatch still differ a little.
  Oklch nudged(Oklch tone) const {
    return {tone.lightness + 0.05F * (chance("lightness") - 0.5F), tone.chroma * mix(0.85F, 1.15F, chance("chroma")),
            tone.hue + 10 * (chance("hue") - 0.5F)};
  }
  // Dark skin goes with dark hair and eyes.
  float pigment() const { return mix(0.72F * smoothstep(0.3F, 0.7F, complexion_), 1.F, chance("pigment")); }

  Oklch tone_of_role() const {
    const Oklch own = Oklch::of(region_->colour);
    switch (region_->role) {
      case RegionRole::skin:
        return skin_tone();
      case RegionRole::hair:
        return blended_tone(nudged(one_of(kHairTones, pigment())), nudged(kGreyHair),
                            smoothstep(0.55F, 0.9F, member_.age));
      case RegionRole::iris:
        return nudged(one_of(kIrisTones, pigment()));
      case RegionRole::cloth:
        return cloth_tone();
      case RegionRole::leather:
        return nudged(one_of(kLeatherTones, chance("leather")));
      case RegionRole::trim:
        return nudged(chance("kept") < 0.4F ? own : one_of(kTrimTones, chance("trim")));
      case RegionRole::coat:
        return coat_;
      case RegionRole::marking:
        return marking_tone(own);
      default:
        return own;
    }
  }

  Oklch skin_tone() const {
    const float along = complexion_ * (count(kSkinTones) - 1);
    const int paler = std::min(static_cast<int>(along), count(kSkinTones) - 2);
    Oklch tone = blended_tone(kSkinTones[paler], kSkinTones[paler + 1], along - static_cast<float>(paler));
    tone.hue += 12 * (shared_chance("undertone") - 0.5F);
    tone.chroma *= 1 - 0.2F * member_.age;
    return tone;
  }

  // Wraps, gaiters and the like, which are numbered after the main garment of their place.
  bool is_lesser_garment() const { return region_->name.contains('_'); }

  // An outfit has one hue. Its top shows it, and the rest is plain, or a quieter neighbour or opposite of it.
  Oklch cloth_tone() const {
    const bool leads = region_->name == "top";
    const bool is_legwear = region_->name.starts_with("legwear");
    if (chance("plain") < (leads ? 0.15F : is_legwear || is_lesser_garment() ? 0.7F : 0.5F))
      return nudged(one_of(std::span(kPlainClothTones).subspan(is_lesser_garment() ? 1 : 0), chance("cloth")));
    constexpr std::array<float, 4> kHarmonies{0, 30, -30, 180};
    // Squeezed where it is pink and purple, which would otherwise be a third of all clothes.
    constexpr std::array<float, 12> kHues{12, 26, 42, 68, 90, 125, 150, 185, 225, 250, 268, 315};
    const float hue = one_of(kHues, shared_chance("outfit")) + 16 * (shared_chance("outfit hue") - 0.5F) +
                      (leads ? 0 : one_of(kHarmonies, chance("harmony")));
    // Yellows turn muddy unless they are light.
    const float yellowness = saturate(std::cos(radians(hue - 92)) * 3 - 2);
    const float lightness =
        (leads ? mix(0.36F, 0.64F, chance("lightness")) + 0.16F * yellowness : mix(0.32F, 0.52F, chance("lightness")));
    const float vividness =
        (leads ? mix(0.15F, 0.29F, chance("chroma")) : mix(0.08F, 0.17F, chance("chroma"))) * (1 - 0.4F * member_.age);
    // No dye gives a green or a teal as vivid as a red.
    const float greenness = saturate(std::cos(radians(hue - 165)) * 2);
    return {lightness * (1 - 0.1F * greenness), std::min(vividness * lightness, 0.135F) * (1 - 0.45F * greenness), hue};
  }

  // Every colour of an animal turns the same way, so that its pattern and any blur between its colours survive.
  Oklch of_its_kind(Oklch own) const {
    const float turn = 2 * shared_chance("turn") - 1;
    const float light = 2 * shared_chance("light") - 1;
    // A yellow that turns towards green looks ill, and one that turns towards red does not.
    const float yellowness = saturate(std::cos(radians(own.hue - 95)) * 3 - 2);
    const float degrees_turned = mix(24 * turn, 22 * turn - 12, yellowness);
    const float lightness = own.lightness * (1 + 0.16F * light + 0.003F * yellowness * degrees_turned);
    const Oklch turned{std::min(lightness, std::max(own.lightness, 0.88F)),
                       own.chroma * mix(0.85F, 1.3F, shared_chance("vivid")), own.hue + degrees_turned};
    // Greys have no hue to turn, so they are cast towards rust or slate.
    const float cast = 2 * shared_chance("cast") - 1;
    const Oklch tinged{turned.lightness, (cast > 0 ? 0.06F : 0.025F) * std::abs(cast) * (1.2F - turned.lightness),
                       cast > 0 ? 50.F : -100.F};
    return blended_tone(tinged, turned, smoothstep(0.01F, 0.05F, own.chroma));
  }

  Oklch coat_tone() const {
    if (!has_fur_) return of_its_kind(base_coat_);
    return nudged(chance("kept") < 0.12F ? base_coat_ : one_of(kFurTones, chance("fur")));
  }

  // In fur, what was paler than the coat stays paler, and what was darker stays darker.
  Oklch marking_tone(Oklch own) const {
    if (!has_fur_) return of_its_kind(own);
    const float paler =
        (own.lightness - base_coat_.lightness) / std::max(kWhiteFur.lightness - base_coat_.lightness, 0.05F);
    if (paler <= 0)
      return blended_tone(darker(coat_, own.lightness / std::max(base_coat_.lightness, 0.05F)), own, 0.35F);
    constexpr Oklch kTanPoints{0.68F, 0.09F, 66};
    const bool has_tan_points = coat_.lightness < 0.42F && shared_chance("points") < 0.35F;
    return blended_tone(coat_, has_tan_points ? kTanPoints : kWhiteFur,
                        saturate(paler * mix(1.1F, 1.9F, shared_chance("paleness"))));
  }

  Marks usual_marks() const {
    if (region_->role == RegionRole::cloth)
      return region_->name == "top" && chance("marks") < kStripedTop ? Marks::stripes : Marks::none;
    if (!has_fur_ || (region_->role != RegionRole::coat && region_->role != RegionRole::marking)) return Marks::none;
    const float roll = shared_chance("marks");
    if (roll < kPatchedFur) return Marks::patches;
    if (roll < kPatchedFur + kSpottedFur) return Marks::spots;
    return roll < kPatchedFur + kSpottedFur + kStripedFur && region_->role == RegionRole::coat ? Marks::stripes
                                                                                               : Marks::none;
  }

  // A mark with a crisp edge, where the weighted fields pass `level`.
  static Dye cut(Vec4 weights, float level, float blur, Oklch tone) {
    return {.mark_bias = 0.5F - level / blur,
            .mark_colour = tone.linear(),
            .mark_strength = 1,
            .mark_weights = weights / blur};
  }

  Dye skin_marks(Oklch skin) const {
    Dye dye{.mark_colour = Oklch{0.8F * skin.lightness, 1.2F * skin.chroma, skin.hue - 4}.linear()};
    const bool is_freckled = complexion_ < 0.55F && chance("freckles") < kFreckled;
    dye.mark_weights[kFreckleField] = is_freckled ? mix(0.4F, 0.75F, chance("freckling")) : 0;
    dye.mark_weights[kLineField] = 0.8F * smoothstep(0.45F, 0.95F, member_.age);
    dye.mark_strength = dye.mark_weights == Vec4(0) ? 0 : 1;
    return dye;
  }

  Dye marked(Oklch tone) const {
    const bool is_automatic = region_->marks == Marks::automatic;
    if (is_automatic && region_->role == RegionRole::skin) return skin_marks(tone);
    if (is_automatic && region_->role == RegionRole::iris)
      return {.mark_colour = darker(tone, 0.5F).linear(), .mark_strength = 1, .mark_weights = Mat4(1)[kFibreField]};

    // An animal's marks are one colour, across its coat and its markings.
    const bool is_animal = region_->role == RegionRole::coat || region_->role == RegionRole::marking;
    const Oklch ground = is_animal ? coat_ : tone;
    const Oklch pale = blended_tone(ground, kWhiteFur, 0.85F);
    const Oklch contrast = ground.lightness > (is_animal ? 0.42F : 0.6F) ? darker(ground, 0.52F)
                           : is_animal                                   ? blended_tone(ground, kWhiteFur, 0.5F)
                                                                         : pale;
    const float amount = shared_chance("mark size");
    switch (is_automatic ? usual_marks() : region_->marks) {
      case Marks::spots:
        return cut(Mat4(1)[kSpotField], mix(0.4F, 0.15F, amount), 0.1F, contrast);
      case Marks::stripes:
        return cut(Mat4(1)[kStripeField], mix(0.72F, 0.52F, amount), 0.2F,
                   is_animal ? darker(ground, 0.55F) : contrast);
      case Marks::patches: {
        // Any turn between the two fields gives other patches.
        const float angle = 2 * kPi * shared_chance("patches");
        const Vec4 weights = Mat4(1)[kPatchField] * std::cos(angle) + Mat4(1)[kOtherPatchField] * std::sin(angle);
        return cut(weights, dot(weights, Vec4(0.5F)) + mix(0.12F, -0.04F, amount), 0.025F,
                   ground.lightness > 0.72F ? darker({0.8F, 0.12F, 55}, 0.5F) : kWhiteFur);
      }
      default:
        return {};
    }
  }

  std::span<const ColourRegion> regions_;
  const Member& member_;
  bool has_fur_;
  float complexion_;  // from 0 for the fairest to 1
  Oklch base_coat_;
  Oklch coat_;
  const ColourRegion* region_ = nullptr;  // that is being dyed
};

}  // namespace

std::vector<Dye> choose_dyes(std::span<const ColourRegion> regions, bool has_fur, const Member& member) {
  return Dyer(regions, has_fur, member).all();
}

bool seems_furred(const Body& body, std::span<const ColourRegion> regions) {
  const auto coat = std::ranges::find(regions, RegionRole::coat, &ColourRegion::role);
  if (coat == regions.end() || count(walking_legs(body)) != 4 || is_sprawled(body) ||
      std::ranges::count(body.parts, PartKind::wing, &Part::kind) > 0)
    return false;
  const Oklch tone = Oklch::of(coat->colour);
  return tone.chroma < 0.02F || (tone.hue > 30 && tone.hue < 95);
}

}  // namespace pinion
