#include "rig/coat/bare_skin.h"

#include <cctype>

namespace pinion {
namespace {

// In the trunk's thickness. Flesh thinner than these is a membrane, a fin or a spine; a plate on the back; the same on
// a leg; a bird's shank; and the web of a wing or a fin, as against its arm.
constexpr float kSheet = 0.12F, kPlate = 0.2F, kSheetOnLeg = 0.05F, kShank = 0.22F, kWeb = 0.25F;
// In the skull's radius: a horn, a comb or a whisker is thinner than this, and a nose reaches this far.
constexpr float kHorn = 0.3F, kNose = 0.4F;
// In the skull's radius: the neighbourhood that an eye stands out from, the bare ring round it, and the gap of an open
// mouth.
constexpr float kAroundEye = 0.55F, kEyeRing = 0.1F, kGape = 0.9F;
// Distances in sRGB: colours nearer than the first are one, and those farther than the second clearly differ.
constexpr float kSameColour = 0.13F, kOtherColour = 0.22F;
// Of the skin: a separate piece smaller than this is an eye, a tooth or a claw.
constexpr float kSmallPiece = 0.004F;
// Of the head: a separate piece smaller than this is no part of its skin, nor a patch of colour larger a beak or nose.
constexpr float kOnHead = 0.3F;
// Of a limb's length over its skin: toes and hooves; a bird's foot; and the most that a foot of another colour takes.
constexpr float kToes = 0.08F, kBirdFoot = 0.4F, kColouredFoot = 0.3F;
constexpr int kSmallestIsland = 30;  // samples

bool names_bare_thing(const std::string& name) {
  static const std::vector<std::string> words{"eye",   "eyeball", "iris",     "pupil",  "cornea", "eyelash", "tooth",
                                              "teeth", "fang",    "tusk",     "tongue", "gum",    "mouth",   "nose",
                                              "beak",  "bill",    "horn",     "antler", "claw",   "nail",    "talon",
                                              "hoof",  "hooves",  "membrane", "hair",   "hat",    "helmet",  "shoe",
                                              "boot",  "saddle",  "collar",   "sword",  "weapon", "shield",  "prop"};
  std::string word;
  const auto is_bare = [&] {
    return contains(words, word) || (word.ends_with('s') && contains(words, word.substr(0, word.size() - 1)));
  };
  bool after_small = false;
  for (const unsigned char letter : name) {
    if (std::isalpha(letter) == 0 || (after_small && std::isupper(letter) != 0)) {
      if (is_bare()) return true;
      word.clear();
    }
    if (std::isalpha(letter) != 0) word += static_cast<char>(std::tolower(letter));
    after_small = std::islower(letter) != 0;
  }
  return is_bare();
}

class BareSkinFinder {
 public:
  BareSkinFinder(const GrowthSurface& growth, const SkinSurvey& survey, const ModelledAnatomy& anatomy)
      : growth_(growth),
        survey_(survey),
        samples_(survey.samples),
        anatomy_(anatomy),
        is_bird_(anatomy.nature == Nature::bird),
        has_legs_(std::ranges::count(anatomy.parts, PartKind::leg, &Part::kind) > 0) {
    bare.triangles.resize(survey.triangle_pieces.size());
    bare.samples.resize(samples_.size());
  }

  void mark_hidden() {
    bare.hidden = by_majority([&](int s) { return samples_[s].openness == 0; });
  }

  // A name that covers most of the creature is that of the creature, such as "Horn lizard".
  void mark_named() {
    for (const GrowthSurface::Skin& skin : growth_.skins()) {
      for (int slot = 0; slot <= count(skin.item->materials); ++slot) {
        if (!names_bare_thing(skin.item->name) &&
            !(slot < count(skin.item->materials) && names_bare_thing(skin.item->materials[slot].name)))
          continue;
        const auto has = [&](int triangle) {
          const int own = triangle - skin.first_triangle;
          return own >= 0 && own < count(skin.slots) && skin.slots[own] == slot;
        };
        if (2 * std::ranges::count_if(samples_, [&](const SkinSample& each) { return has(each.point.triangle); }) <
            count(samples_))
          mark_triangles(has);
      }
    }
  }

  void mark_small_pieces(const std::optional<HeadShape>& head) {
    std::vector<float> sizes(survey_.inside_out.size());
    std::vector<float> on_head(sizes.size());
    for (const SkinSample& sample : samples_) ++sizes[sample.piece];
    for (const int s : head ? head->samples : std::vector<int>())
      on_head[samples_[s].piece] += samples_[s].on_head ? 1 : 0;
    const auto is_small = [&](int piece) {
      if (head && piece != head->piece && 2 * on_head[piece] > sizes[piece] &&
          (anatomy_.nature == Nature::person || sizes[piece] < kOnHead * on_head[head->piece]))
        return true;
      return sizes[piece] < kSmallPiece * static_cast<float>(count(samples_));
    };
    // A skin of loose faces or of plates is nothing but small pieces.
    if (2 * std::ranges::count_if(samples_, [&](const SkinSample& each) { return is_small(each.piece); }) <
        count(samples_))
      mark_triangles([&](int triangle) { return is_small(survey_.triangle_pieces[triangle]); });
  }

  void mark_thin() {
    mark(by_majority(
        [&](int s) { return samples_[s].thickness <= least_thickness(samples_[s]) * survey_.trunk_thickness; }));
  }

  void mark_feet() {
    for (int p = 0; p < count(anatomy_.parts); ++p) {
      if (anatomy_.parts[p].kind == PartKind::leg || anatomy_.parts[p].kind == PartKind::arm) mark_foot(p);
    }
  }

  void mark_face(const HeadShape& head) {
    const float reach = is_bird_ ? head.snout : kNose * head.radius;
    std::vector<int> tip;
    std::vector<bool> on_head(samples_.size());
    for (const int s : head.samples) {
      const SkinSample& sample = samples_[s];
      on_head[s] = true;
      const float from_tip = distance(sample.place, head.tip);
      if (from_tip < reach / 2 + survey_.spacing) tip.push_back(s);
      const bool is_flesh = is_flesh_coloured(sample.colour) && !is_flesh_coloured(head.colour) &&
                            distance(sample.colour, head.colour) > kOtherColour;
      const bool is_in_mouth =
          sample.clearance < kGape * head.radius && from_tip < head.snout + head.radius && sample.openness < 0.5F;
      const bool is_persons_face =
          anatomy_.nature == Nature::person && dot(sample.normal, head.ahead) > 0.3F && sample.on_head;
      // Its head is mostly eyes, feelers and jaws.
      const bool is_arthropods = anatomy_.nature == Nature::arthropod;
      if (from_tip < reach || is_flesh || is_in_mouth || is_persons_face || is_arthropods) bare.samples[s] = true;
    }
    mark_coloured_end(tip, head.colour, on_head, kOnHead * static_cast<float>(count(head.samples)));
    mark(by_majority([&](int s) {
      const bool is_furry_ear = samples_[s].role == PartKind::ear && anatomy_.nature == Nature::beast;
      return on_head[s] && !is_furry_ear && samples_[s].thickness < kHorn * head.radius;
    }));
    mark_eyes(head);
  }

  // Scraps of coat amid bare skin look like dirt.
  void clear_islands() {
    Groups groups(count(samples_));
    for (int s = 0; s < count(samples_); ++s) {
      for (const int other : survey_.neighbours.of(s)) {
        if (!bare.samples[s] && !bare.samples[other]) groups.join(s, other);
      }
    }
    std::vector<int> sizes(samples_.size());
    for (int s = 0; s < count(samples_); ++s) sizes[groups.leader(s)] += bare.hidden[s] ? 0 : 1;
    for (int s = 0; s < count(samples_); ++s) {
      if (sizes[groups.leader(s)] < kSmallestIsland && !bare.hidden[s]) bare.samples[s] = true;
    }
  }

  BareSkin bare;

 private:
  bool is_see_through(const SurfacePoint& point) const {
    const GrowthSurface::Skin& skin = growth_.skins()[growth_.skin_of(point)];
    const int slot = skin.slots[growth_.on_skin(point).triangle];
    return slot < count(skin.item->materials) && skin.item->materials[slot].alpha == AlphaMode::blend;
  }

  // In the trunk's thickness.
  float least_thickness(const SkinSample& sample) const {
    // A card with plumes painted on it, most of which may be clear.
    if (is_see_through(sample.point) && sample.role != PartKind::eye) return kPlate;
    switch (sample.role) {
      case PartKind::eye:
      case PartKind::antenna:
        return kInfinity;
      case PartKind::prop:
      case PartKind::fin:
        return kWeb;
      case PartKind::wing:
        return is_bird_ ? 0 : kWeb;
      case PartKind::tail:
        return is_bird_ ? 0 : kSheet;
      case PartKind::leg:
        return is_bird_ ? kShank : kSheetOnLeg;
      case PartKind::arm:
      case PartKind::ear:
        return kSheetOnLeg;
      default:
        if (sample.on_head) return kSheet;
        if (!is_bird_) return sample.role == PartKind::spine ? kPlate : kSheet;
        // A bird that only flies may have no bones in its legs.
        return sample.role == PartKind::spine && !has_legs_ ? kShank : 0;
    }
  }

  // Where a test holds for most of the skin around, so that its edge is smooth.
  template <class Test>
  std::vector<bool> by_majority(Test test) const {
    std::vector<float> shares(samples_.size());
    for (int s = 0; s < count(shares); ++s) shares[s] = test(s) ? 1 : 0;
    survey_.blur(shares, 2);
    std::vector<bool> flags;
    flags.reserve(shares.size());
    for (const float share : shares) flags.push_back(share > 0.5F);
    return flags;
  }

  void mark(const std::vector<bool>& flags) {
    for (int s = 0; s < count(flags); ++s) bare.samples[s] = bare.samples[s] || flags[s];
  }

  template <class Test>
  void mark_triangles(Test test) {
    for (int t = 0; t < count(bare.triangles); ++t) bare.triangles[t] = bare.triangles[t] || test(t);
    for (int s = 0; s < count(samples_); ++s)
      bare.samples[s] = bare.samples[s] || bare.triangles[samples_[s].point.triangle];
  }

  // A beak, a muzzle or a hoof that has a colour of its own is bare as far as that colour goes, unless that is more
  // than `most` samples.
  void mark_coloured_end(const std::vector<int>& end, Vec3 usual, const std::vector<bool>& allowed, float most) {
    const Vec3 colour = median_colour(survey_, end);
    if (end.empty() || distance(colour, usual) < kOtherColour) return;
    std::vector<bool> reached(samples_.size());
    std::vector<int> patch;
    const auto reach = [&](int s) {
      const float gap = distance(samples_[s].colour, colour);
      if (reached[s] || !allowed[s] || gap > std::max(kSameColour, distance(samples_[s].colour, usual) / 2)) return;
      reached[s] = true;
      patch.push_back(s);
    };
    std::ranges::for_each(end, reach);
    for (int next = 0; next < count(patch); ++next) std::ranges::for_each(survey_.neighbours.of(patch[next]), reach);
    if (static_cast<float>(count(patch)) <= most) mark(reached);
  }

  void mark_foot(int limb) {
    const Part& part = anatomy_.parts[limb];
    std::vector<int> own;
    std::vector<bool> is_own(samples_.size());
    for (int s = 0; s < count(samples_); ++s) {
      const int p = samples_[s].part;
      is_own[s] = p == limb || (samples_[s].on_digit && anatomy_.parts[p].parent == part.id);
      if (is_own[s]) own.push_back(s);
    }
    if (own.empty()) return;
    // A leg that stands ends in a level sole; any other limb ends where it is farthest from its root.
    const Vec3 run = unit_or(part.guides.back() - part.guides.front(), kY);
    const Vec3 down = anatomy_.axes * -kY;
    const Vec3 way = part.kind == PartKind::leg && dot(run, down) > 0.7F ? down : run;
    const auto depth = [&](int s) { return dot(samples_[s].place - part.guides.front(), way); };
    const float deepest = depth(std::ranges::max(own, {}, depth));
    std::vector<int> end;
    std::vector<int> above;
    float lower = 0;
    for (const int s : own) {
      const float from_end = 1 - depth(s) / std::max(deepest, survey_.spacing);
      if (from_end < kToes) end.push_back(s);
      if (from_end > kColouredFoot) above.push_back(s);
      lower += from_end < kColouredFoot ? 1 : 0;
      if (from_end < (is_bird_ ? kBirdFoot : kToes) || samples_[s].on_digit) bare.samples[s] = true;
    }
    if (!above.empty()) mark_coloured_end(end, median_colour(survey_, above), is_own, is_bird_ ? kInfinity : lower);
  }

  // Painted eyes, nostrils and lips: small spots that stand out from what is around them, as markings do not.
  void mark_eyes(const HeadShape& head) {
    const float reach = std::max(kAroundEye * head.radius, 2 * survey_.spacing);
    std::vector<int> around;
    std::vector<Vec3> eyes;
    for (const int s : head.samples) {
      if (distance(samples_[s].colour, head.colour) < kSameColour) continue;
      around.clear();
      survey_.grid->each_near(samples_[s].place, reach, [&](int other, float /*squared*/) {
        if (samples_[other].openness > 0) around.push_back(other);
      });
      const auto alike = std::ranges::count_if(
          around, [&](int other) { return distance(samples_[other].colour, samples_[s].colour) < kOtherColour; });
      if (4 * alike < count(around)) eyes.push_back(samples_[s].place);
    }
    // Eyeballs may be too small for any sample to fall on them.
    const TriangleMesh& mesh = growth_.surface().mesh();
    for (int t = 0; t < count(mesh.triangles); ++t) {
      const Vec3 place = growth_.place({t, Vec3(1.F / 3)});
      if (bare.triangles[t] && distance(place, head.tip) < head.snout + 2 * head.radius) eyes.push_back(place);
    }
    for (const Vec3 eye : eyes)
      survey_.grid->each_near(eye, std::max(kEyeRing * head.radius, survey_.spacing),
                              [&](int s, float /*squared*/) { bare.samples[s] = true; });
  }

  const GrowthSurface& growth_;
  const SkinSurvey& survey_;
  const std::vector<SkinSample>& samples_;
  const ModelledAnatomy& anatomy_;
  bool is_bird_;
  bool has_legs_;
};

}  // namespace

BareSkin find_bare_skin(const GrowthSurface& growth, const SkinSurvey& survey, const ModelledAnatomy& anatomy,
                        const std::optional<HeadShape>& head) {
  BareSkinFinder finder(growth, survey, anatomy);
  finder.mark_hidden();
  finder.mark_named();
  finder.mark_small_pieces(head);
  finder.mark_thin();
  finder.mark_feet();
  if (head) finder.mark_face(*head);
  finder.clear_islands();
  return std::move(finder.bare);
}

}  // namespace pinion
