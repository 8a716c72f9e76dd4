#include "rig/coat/head_shape.h"

namespace pinion {
namespace {

constexpr int kFewestOnHead = 12;
// Of the skull's width: a beak or a muzzle is narrower than this.
constexpr float kSnoutWidth = 0.62F;
// A head points away from its joint this many times as much as where the body faces.
constexpr float kHeadOverBody = 1;
// What a distance from the head's axis counts against one along it, in finding the tip.
constexpr float kOffAxis = 0.5F;
// In the skull's radii from the snout: skin nearer than this is the head's, whatever moves it.
constexpr float kSkullLength = 1.6F;

template <class Measure>
float percentile_over(const SkinSurvey& survey, std::span<const int> samples, float share, Measure measure) {
  std::vector<float> values;
  for (const int s : samples) values.push_back(measure(survey.samples[s]));
  return percentile(std::move(values), share);
}

template <class Test>
std::vector<int> samples_where(const SkinSurvey& survey, Test test) {
  std::vector<int> found;
  for (int s = 0; s < count(survey.samples); ++s) {
    if (test(survey.samples[s])) found.push_back(s);
  }
  return found;
}

// The piece of most of the eighth of these samples that is nearest to a place. Antlers and hats are farther out.
int piece_around(const SkinSurvey& survey, std::vector<int> samples, Vec3 place) {
  std::ranges::sort(samples, {}, [&](int s) { return length_squared(survey.samples[s].place - place); });
  std::vector<int> votes(survey.inside_out.size());
  for (const int s : std::span(samples).first(samples.size() / 8)) ++votes[survey.samples[s].piece];
  return best_index(count(votes), [&](int piece) { return votes[piece]; });
}

// The distance from the tip at which a slice of the head is first as wide as a skull.
float snout_length(const SkinSurvey& survey, std::span<const int> samples, const HeadShape& head, Vec3 left) {
  const float step = std::max(0.15F * head.radius, survey.spacing / 2);
  std::map<int, Vec2> slices;  // the least and the most to the left
  for (const int s : samples) {
    const Vec3 offset = survey.samples[s].place - head.tip;
    Vec2& slice = slices.try_emplace(static_cast<int>(length(offset) / step), kInfinity, -kInfinity).first->second;
    slice = {std::min(slice.x, dot(offset, left)), std::max(slice.y, dot(offset, left))};
  }
  for (const auto& [index, slice] : slices) {
    if (slice.y - slice.x > kSnoutWidth * 2 * head.radius) return (static_cast<float>(index) + 0.5F) * step;
  }
  return head.radius;
}

}  // namespace

Vec3 median_colour(const SkinSurvey& survey, std::span<const int> samples) {
  Vec3 colour;
  for (int k = 0; k < 3; ++k)
    colour[k] = percentile_over(survey, samples, 0.5F, [&](const SkinSample& each) { return each.colour[k]; });
  return colour;
}

bool is_flesh_coloured(Vec3 colour) {
  return colour.r > 0.3F && colour.r > 1.25F * colour.g && colour.r > colour.b &&
         colour.g - colour.b < 0.25F * (colour.r - colour.g);
}

std::optional<HeadShape> find_head(const SkinSurvey& survey, const ModelledAnatomy& anatomy) {
  const auto neck = std::ranges::find(anatomy.parts, PartKind::neck, &Part::kind);
  const std::vector<int> with_neck = samples_where(survey, [](const SkinSample& each) {
    return each.openness > 0 && (each.on_head || each.role == PartKind::neck);
  });
  if (neck == anatomy.parts.end() || count(with_neck) < kFewestOnHead) return std::nullopt;
  std::vector<int> skull =
      samples_where(survey, [](const SkinSample& each) { return each.openness > 0 && each.on_head; });
  if (count(skull) < kFewestOnHead) skull = with_neck;
  const Vec3 joint = neck->guides.end()[-2];
  HeadShape head{.piece = piece_around(survey, skull, joint)};
  std::erase_if(skull, [&](int s) { return survey.samples[s].piece != head.piece; });

  const Vec3 left = anatomy.axes * kX;
  Vec3 centre;
  for (int k = 0; k < 3; ++k)
    centre[k] = percentile_over(survey, skull, 0.5F, [&](const SkinSample& each) { return each.place[k]; });
  const auto aside = [&](const SkinSample& each) { return std::abs(dot(each.place - centre, left)); };
  // Ears and horns make a head seem wider than it is, and a long muzzle makes it seem thicker.
  const float thickness = percentile_over(survey, skull, 0.8F, [](const SkinSample& each) { return each.thickness; });
  head.radius = std::max(std::min(percentile_over(survey, skull, 0.9F, aside), 0.6F * thickness), survey.spacing);
  // A comb or a horn may reach farther forwards, but not along the middle of the head.
  const auto foremost = [&](int s) {
    const SkinSample& sample = survey.samples[s];
    const Vec3 offset = sample.place - centre;
    const bool may_be_comb = anatomy.nature == Nature::bird && is_flesh_coloured(sample.colour);
    if (anatomy.nature == Nature::person && sample.piece != head.piece) return -kInfinity;  // a hat
    return dot(offset, head.ahead) - kOffAxis * (length(flattened(offset, head.ahead)) + aside(sample)) -
           (may_be_comb ? head.radius : 0);
  };
  // An upright head rises from its joint, which says nothing of where the nose is.
  const Vec3 up = anatomy.axes * kY;
  const Vec3 from_joint = unit_or(centre - joint, Vec3(0));
  const Vec3 level = from_joint - up * std::max(dot(from_joint, up), 0.F);
  head.ahead = unit_or(anatomy.axes * kZ + kHeadOverBody * level, anatomy.axes * kZ);
  head.tip = survey.samples[std::ranges::max(with_neck, {}, foremost)].place;
  head.snout = snout_length(survey, with_neck, head, left);

  head.samples = samples_where(survey, [&](const SkinSample& each) {
    const bool is_near = distance(each.place, head.tip) < head.snout + kSkullLength * head.radius;
    return each.on_head || (is_near && (each.role == PartKind::neck || each.role == PartKind::spine));
  });
  std::erase_if(skull, [&](int s) { return distance(survey.samples[s].place, head.tip) < head.snout; });
  head.colour = median_colour(survey, skull.empty() ? head.samples : skull);
  return head;
}

}  // namespace pinion
