#include "rig/crowd/regions.h"

#include <numeric>

#include "rig/crowd/builds.h"
#include "rig/crowd/oklab.h"
#include "rig/framework/document/names.h"

namespace pinion {
namespace {

// Differences in Oklab.
constexpr float kSameDye = 0.04F;
constexpr float kSameSkin = 0.07F;
constexpr float kLipsFromSkin = 0.16F;
// Of all that shows: anything smaller is a garment's trim, or an animal's eyes, nose and claws.
constexpr float kLeastGarment = 0.035F;
constexpr float kLeastMarking = 0.03F;
constexpr float kLeastHair = 0.008F;
constexpr float kLargestSpeck = 0.001F;
// Of a swatch, for it to be of that zone alone.
constexpr float kNearlyAll = 0.8F;

bool could_be_skin(Vec3 colour) {
  const Oklch tone = Oklch::of(colour);
  return tone.hue > 15 && tone.hue < 90 && tone.chroma > 0.02F && tone.chroma < 0.13F && tone.lightness > 0.25F;
}

bool could_be_eye_white(Vec3 colour) {
  const Oklch tone = Oklch::of(colour);
  return tone.lightness > 0.72F && tone.chroma < 0.055F;
}

float share_at_ends(const Swatch& swatch) { return swatch.share_in(BodyZone::head) + swatch.share_in(BodyZone::foot); }

class RegionFinder {
 public:
  RegionFinder(const Survey& survey, const Body& body)
      : survey_(survey), swatches_(survey.swatches), found_{.of_swatch = std::vector(swatches_.size(), -1)} {
    group_by_colour();
    if (stands_upright(body) && find_skin()) {
      find_eyes();
      find_lips();
      find_hair();
      find_garments();
    } else {
      find_coat();
    }
    absorb_specks();
    claim("details", RegionRole::fixed, [](int) { return true; });
    measure_colours();
  }

  FoundRegions take() { return std::move(found_); }

 private:
  // Swatches of one colour, on any canvas.
  struct Group {
    Vec3 colour;
    float seen = 0;
    float from_above = 0;
    float on_face = 0;
    float off_head = 0;
    float off_ends = 0;  // neither on the head nor on the feet
    float on_wings = 0;
  };

  void group_by_colour() {
    std::vector<int> largest_first(swatches_.size());
    std::iota(largest_first.begin(), largest_first.end(), 0);
    std::ranges::stable_sort(largest_first, {}, [&](int s) { return -swatches_[s].seen; });
    group_of_.resize(swatches_.size());
    for (const int s : largest_first) {
      const Swatch& swatch = swatches_[s];
      const auto same = std::ranges::find_if(
          groups_, [&](const Group& group) { return colour_difference(group.colour, swatch.family) < kSameDye; });
      group_of_[s] = static_cast<int>(same - groups_.begin());
      Group& group = same != groups_.end() ? *same : groups_.emplace_back(swatch.family);
      group.seen += swatch.seen;
      group.from_above += swatch.from_above;
      group.on_face += swatch.on_face;
      group.off_head += swatch.seen * (1 - swatch.share_in(BodyZone::head));
      group.off_ends += swatch.seen * (1 - share_at_ends(swatch));
      group.on_wings += swatch.seen * swatch.share_in(BodyZone::wing);
    }
  }

  bool is_free(int s) const { return found_.of_swatch[s] < 0; }
  // A seam, a button or a fleck in a picture, which goes with what is around it.
  bool is_speck(int s) const {
    return !swatches_[s].neighbours.empty() && swatches_[s].area < kLargestSpeck * survey_.seen;
  }
  bool is_on_head(int s) const { return swatches_[s].share_in(BodyZone::head) > kNearlyAll; }
  bool is_called(int s, std::initializer_list<const char*> words) const {
    const std::string name = lower_case(survey_.canvases[swatches_[s].canvas].material->name);
    return std::ranges::any_of(words, [&](const char* word) { return name.contains(word); });
  }

  // Gives the free swatches that `belongs` picks to the region of that name. Gives the region, or -1 if there are none.
  template <class Belongs>
  int claim(const std::string& name, RegionRole role, Belongs belongs) {
    std::vector<int> picked;
    for (int s = 0; s < count(swatches_); ++s) {
      if (is_free(s) && belongs(s)) picked.push_back(s);
    }
    if (picked.empty()) return -1;
    std::vector<ColourRegion>& regions = found_.regions;
    if (find_by_name(regions, name) == nullptr) regions.push_back({name, role});
    const auto region = static_cast<int>(find_by_name(regions, name) - regions.data());
    for (const int s : picked) found_.of_swatch[s] = region;
    return region;
  }

  std::string unused_name(const std::string& stem) const {
    std::string name = stem;
    for (int number = 2; find_by_name(found_.regions, name) != nullptr; ++number)
      name = fmt::format("{}_{}", stem, number);
    return name;
  }

  // Skin is the colour of the face. Gives false for a creature that is that colour nearly all over, and so is not
  // dressed.
  bool find_skin() {
    const int face = best_index(count(groups_), [&](int g) { return groups_[g].on_face; });
    if (face < 0 || groups_[face].on_face == 0) return false;
    skin_ = groups_[face].colour;
    const bool is_human = could_be_skin(skin_);
    if (!is_human && groups_[face].seen > 0.6F * survey_.seen) return false;
    claim(is_human ? "skin" : "coat", is_human ? RegionRole::skin : RegionRole::coat, [&](int s) {
      // A picture may shade one skin in several tones, but a second material is a second thing.
      const bool is_painted = survey_.canvases[swatches_[s].canvas].has_picture;
      return group_of_[s] == face || (is_painted && colour_difference(swatches_[s].family, skin_) < kSameSkin) ||
             (is_called(s, {"skin"}) && could_be_skin(swatches_[s].family) && !is_painted);
    });
    return true;
  }

  // An iris is a small patch in or against the white of an eye, which unlike teeth lies off the middle.
  void find_eyes() {
    constexpr float kLargestEye = 0.08F;  // of the height
    constexpr float kPupilLightness = 0.2F;
    const auto is_eye_sized = [&](int s) {
      const Box& box = swatches_[s].box;
      return is_on_head(s) && box.diagonal() < kLargestEye * survey_.height && box.low.x > 0.04F * box.high.x;
    };
    std::vector<int> whites;
    for (int s = 0; s < count(swatches_); ++s) {
      if (is_free(s) && is_eye_sized(s) && could_be_eye_white(swatches_[s].colour)) whites.push_back(s);
    }
    claim("details", RegionRole::fixed, [&](int s) { return contains(whites, s); });
    claim("irises", RegionRole::iris, [&](int s) {
      if (!is_eye_sized(s) || Oklch::of(swatches_[s].colour).lightness < kPupilLightness) return false;
      return is_called(s, {"iris"}) || std::ranges::any_of(whites, [&](int white) {
               const Box& eye = swatches_[white].box;
               const Box& own = swatches_[s].box;
               const bool is_within = all(greaterThanEqual(Vec2(own.low), Vec2(eye.low))) &&
                                      all(lessThanEqual(Vec2(own.high), Vec2(eye.high)));
               const bool is_painted = survey_.canvases[swatches_[s].canvas].has_picture;
               return is_within && (!is_painted || contains(swatches_[s].neighbours, white));
             });
    });
  }

  // Lips, lids and blushes darken and lighten with the skin.
  void find_lips() {
    const ColourRegion skin = found_.regions.front();
    claim(skin.name, skin.role, [&](int s) {
      const Swatch& swatch = swatches_[s];
      return is_on_head(s) && swatch.seen < kLeastHair * survey_.seen &&
             colour_difference(swatch.colour, skin_) < kLipsFromSkin;
    });
  }

  // Hair is on the head alone, and no garment has its colour. Under a hat, it is what reaches lower.
  void find_hair() {
    if (claim("hair", RegionRole::hair, [&](int s) { return is_called(s, {"hair", "beard", "brow_", "eyebrow"}); }) >=
        0)
      return;
    if (!could_be_skin(skin_)) return;
    std::vector<float> seen(groups_.size(), 0);
    std::vector<float> lowest(groups_.size(), kInfinity);
    for (int s = 0; s < count(swatches_); ++s) {
      if (!is_free(s) || !is_on_head(s) || is_called(s, {"hat", "cap", "helm", "hood"})) continue;
      seen[group_of_[s]] += swatches_[s].seen;
      lowest[group_of_[s]] = std::min(lowest[group_of_[s]], swatches_[s].box.low.y);
    }
    const auto fitness = [&](int g) {
      const Oklch tone = Oklch::of(groups_[g].colour);
      const bool is_natural = tone.chroma < 0.03F || (tone.hue > 15 && tone.hue < 105);
      if (seen[g] < kLeastHair * survey_.seen || (!is_natural && groups_[g].off_head > seen[g])) return -kInfinity;
      return (is_natural ? survey_.height : 0) - lowest[g];
    };
    const int hair = best_index(count(groups_), fitness);
    if (fitness(hair) > -kInfinity)
      claim("hair", RegionRole::hair, [&](int s) { return group_of_[s] == hair && is_on_head(s); });
  }

  static const char* garment_of(const Swatch& swatch) {
    const auto in = [&](BodyZone zone) { return swatch.share_in(zone); };
    if (in(BodyZone::head) > 0.5F) return "hat";
    if (in(BodyZone::hand) > 0.5F) return "gloves";
    if (in(BodyZone::foot) > 0.2F) return "shoes";
    if (in(BodyZone::leg) + in(BodyZone::hips) + in(BodyZone::foot) > 0.65F) return "legwear";
    return in(BodyZone::arm) > kNearlyAll ? "sleeves" : "top";
  }

  void find_garments() {
    for (int g = 0; g < count(groups_); ++g) {
      int first = -1;
      for (const std::string garment : {"top", "legwear", "hat", "sleeves", "shoes", "gloves"}) {
        const auto belongs = [&](int s) {
          return group_of_[s] == g && !is_speck(s) && garment_of(swatches_[s]) == garment;
        };
        float seen = 0;
        bool is_metal = false;
        for (int s = 0; s < count(swatches_); ++s) {
          if (!is_free(s) || !belongs(s)) continue;
          seen += swatches_[s].seen;
          is_metal |= is_called(s, {"metal", "steel", "iron", "gold", "silver", "armo"});
        }
        // What is left on the head and small is the face's own: lashes, brows and teeth.
        if (seen == 0 || (garment == "hat" && seen < kLeastHair * survey_.seen) || is_full()) continue;
        const bool is_leather = garment == "shoes" || garment == "gloves";
        const bool is_trim = is_metal || (seen < kLeastGarment * survey_.seen * (is_leather ? 0.3F : 1) &&
                                          (first < 0 || found_.regions[first].role == RegionRole::trim));
        if (is_trim && first >= 0) {
          claim(found_.regions[first].name, RegionRole::trim, belongs);
          continue;
        }
        const RegionRole role = is_trim ? RegionRole::trim : is_leather ? RegionRole::leather : RegionRole::cloth;
        const int region = claim(unused_name(is_trim ? "trim" : garment), role, belongs);
        found_.regions[region].matches = first;
        if (first < 0) first = region;
      }
    }
  }

  // The coat is what covers the back. Wings of a colour of their own are membranes or flight feathers.
  void find_coat() {
    const int coat = best_index(count(groups_), [&](int g) {
      const Group& group = groups_[g];
      return (group.from_above + 0.1F * group.seen) * (1 - 0.9F * group.on_wings / std::max(group.seen, 1e-20F));
    });
    const auto is_detail = [&](int s) {
      const bool is_local = group_of_[s] != coat && groups_[group_of_[s]].off_ends < kLeastMarking * survey_.seen;
      const bool is_plain = !survey_.canvases[swatches_[s].canvas].has_picture;
      return (is_local && share_at_ends(swatches_[s]) > 0.5F) ||
             (is_plain && is_called(s, {"eye", "teeth", "tooth", "horn", "claw", "hoo", "beak"}));
    };
    // A rare colour is a shade of the nearest common one.
    std::vector<int> common{coat};
    for (int g = 0; g < count(groups_); ++g) {
      if (g != coat && groups_[g].off_ends >= kLeastMarking * survey_.seen) common.push_back(g);
    }
    std::vector<int> nearest;
    nearest.reserve(groups_.size());
    for (const Group& group : groups_)
      nearest.push_back(
          std::ranges::min(common, {}, [&](int g) { return colour_difference(groups_[g].colour, group.colour); }));
    for (const int g : common) {
      const bool is_wings = groups_[g].on_wings > kNearlyAll * groups_[g].seen;
      claim(g == coat ? "coat" : unused_name(is_wings ? "wings" : "marking"),
            g == coat ? RegionRole::coat : RegionRole::marking,
            [&](int s) { return nearest[group_of_[s]] == g && !is_detail(s); });
    }
    claim("details", RegionRole::fixed, is_detail);
  }

  void absorb_specks() {
    for (bool has_changed = true; std::exchange(has_changed, false);) {
      for (int s = 0; s < count(swatches_); ++s) {
        if (!is_free(s) || !is_speck(s)) continue;
        const int host = std::ranges::max(swatches_[s].neighbours, {},
                                          [&](int other) { return is_free(other) ? -1 : swatches_[other].area; });
        found_.of_swatch[s] = found_.of_swatch[host];
        has_changed = has_changed || !is_free(s);
      }
    }
  }

  bool is_full() const {
    constexpr int kMostFound = 32;
    return count(found_.regions) >= kMostFound;
  }

  void measure_colours() {
    std::vector<Vec4> sums(found_.regions.size(), Vec4(0));
    for (int s = 0; s < count(swatches_); ++s)
      sums[found_.of_swatch[s]] +=
          Vec4(swatches_[s].colour, 1) * (swatches_[s].seen + 0.01F * swatches_[s].area + 1e-20F);
    for (int r = 0; r < count(sums); ++r) found_.regions[r].colour = Vec3(sums[r]) / sums[r].w;
  }

  const Survey& survey_;
  const std::vector<Swatch>& swatches_;
  FoundRegions found_;
  std::vector<Group> groups_;  // from the one with the largest swatch
  std::vector<int> group_of_;
  Vec3 skin_{0};
};

}  // namespace

FoundRegions find_regions(const Survey& survey, const Body& body) {
  return survey.swatches.empty() ? FoundRegions() : RegionFinder(survey, body).take();
}

}  // namespace pinion
