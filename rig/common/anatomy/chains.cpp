#include "rig/common/anatomy/chains.h"

namespace pinion {
namespace {

constexpr float kUsualShareWeight = 0.012F;  // a joint moves a tenth of the way to mend an error of 1% of the length
constexpr int kPlacesTried = 41;
constexpr float kBoneLength = 0.17F;  // sizes
constexpr float kBendPerBone = 0.7F;  // radians
constexpr int kBendSamples = 10;
constexpr int kMostBones = 16;

// The mean squared distance from the way to the straight bone between two shares of it.
float straightness_error(const Path& way, float from, float to) {
  constexpr int kSamples = 12;
  float sum = 0;
  for (int i = 1; i < kSamples; ++i) {
    const Vec3 point = way.at_share(mix(from, to, static_cast<float>(i) / kSamples));
    sum += length_squared(point - nearest_on_segment(point, way.at_share(from), way.at_share(to)));
  }
  return sum / kSamples * (to - from) / square(way.length());
}

}  // namespace

std::vector<float> shares_along(std::span<const Vec3> points) {
  std::vector<float> shares{0};
  for (int i = 1; i < count(points); ++i) shares.push_back(shares.back() + distance(points[i - 1], points[i]));
  for (float& share : shares) share /= std::max(shares.back(), 1e-20F);
  return shares;
}

std::vector<Vec3> guides_along(const Path& way, std::vector<float> shares) {
  const std::vector<float> usual = shares;
  for (int round = 0; round < 3 && way.length() > 0; ++round) {
    for (int g = 1; g + 1 < count(shares); ++g) {
      const auto share_at = [&](int step) {
        return mix(shares[g - 1], shares[g + 1], mix(0.1F, 0.9F, static_cast<float>(step) / (kPlacesTried - 1)));
      };
      shares[g] = share_at(best_index(kPlacesTried, [&](int step) {
        const float share = share_at(step);
        return -straightness_error(way, shares[g - 1], share) - straightness_error(way, share, shares[g + 1]) -
               kUsualShareWeight * square(share - usual[g]);
      }));
    }
  }
  std::vector<Vec3> guides(shares.size());
  std::ranges::transform(shares, guides.begin(), [&](float share) { return way.at_share(share); });
  return guides;
}

int bones_for(const Path& way, float size, float shortest) {
  const auto at = [&](int sample) { return way.at_share(static_cast<float>(sample) / kBendSamples); };
  float bend = 0;
  for (int i = 1; i < kBendSamples; ++i) bend += angle_between(at(i) - at(i - 1), at(i + 1) - at(i));
  const float wanted = way.length() / (kBoneLength * size) + bend / kBendPerBone;
  const float most = std::min(way.length() / std::max(shortest, 1e-20F), static_cast<float>(kMostBones));
  return std::max(static_cast<int>(std::lround(std::min(wanted, most))), 1);
}

std::vector<std::string> labels_for(const Part& part, int guides) {
  const int kept = std::min(1 + fixed_end_bones(part.kind), count(part.labels));
  std::vector<std::string> labels(part.labels.begin(), part.labels.end() - kept);
  std::string stem = part.id.substr(0, part.id.size() - std::string_view(suffix_of(part.side)).size());
  if (const std::string last = labels.empty() ? "" : labels.back();
      last.contains('_') && std::isdigit(last.back()) != 0)
    stem = last.substr(0, last.rfind('_'));
  labels.resize(std::min(count(labels), std::max(guides - kept, 0)));
  // A spine's numbers start after the hips.
  for (int number = count(labels) + (part.kind == PartKind::spine ? 0 : 1); count(labels) + kept < guides; ++number) {
    const std::string label = fmt::format("{}_{}", stem, number);
    if (!contains(labels, label)) labels.push_back(label);
  }
  labels.insert(labels.end(), part.labels.end() - kept, part.labels.end());
  return labels;
}

}  // namespace pinion
