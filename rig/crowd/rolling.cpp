#include "rig/crowd/rolling.h"

#include <numeric>

#include "core/random.h"
#include "rig/crowd/builds.h"

namespace pinion {
namespace {

constexpr int kLookBack = 48, kAttempts = 12;
// In standard deviations: how far a member strays from its build.
constexpr float kBuildSpread = 0.38F;

// Nearly a standard normal number, and never beyond three.
float hashed_normal(std::uint64_t seed) {
  const std::uint64_t bits = stirred(seed);
  return static_cast<float>((bits & 0x1fffff) + (bits >> 21 & 0x1fffff) + (bits >> 42 & 0x1fffff)) / (1 << 20) - 3;
}

std::uint64_t name_seed(std::string_view name) { return static_cast<std::uint64_t>(hashed_unit(0, name) * (1 << 24)); }

// Rows that turn trait values into a point whose distance from another is how unlike the two shapes look, apart from
// their place and size.
std::vector<std::vector<float>> shape_space(const Variants& variants) {
  constexpr int kSamples = 1500;
  const std::vector<BakedScene::Mesh>& meshes = variants.prototype->baked.meshes;
  int vertices = 0;
  for (const BakedScene::Mesh& mesh : meshes) vertices += count(mesh.deformer->mesh().positions);
  // The first four columns are what does not count: moving along each axis, and growing.
  std::vector<std::vector<float>> columns(4 + variants.traits.size());
  for (int m = 0; m < count(meshes); ++m) {
    const std::vector<Vec3>& positions = meshes[m].deformer->mesh().positions;
    for (int v = 0; v < count(positions); v += 1 + vertices / kSamples) {
      for (int c = 0; c < count(columns); ++c) {
        Vec3 value = c < 3 ? Mat3(1)[c] : c == 3 ? positions[v] : Vec3(0);
        if (c > 3 && !variants.traits[c - 4].shapes.empty()) {
          const MorphTarget& shape = variants.traits[c - 4].shapes[m];
          const auto found = std::ranges::lower_bound(shape.vertices, v);
          if (found != shape.vertices.end() && *found == v) value = shape.offsets[found - shape.vertices.begin()];
        }
        append(columns[c], std::array{value.x, value.y, value.z});
      }
    }
  }
  std::vector<std::vector<float>> rows;
  const auto product = [](const std::vector<float>& a, const std::vector<float>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.F);
  };
  for (int c = 0; c < count(columns); ++c) {
    const float size = std::sqrt(product(columns[c], columns[c]));
    if (size < 1e-6F * variants.prototype->bounds.diagonal()) continue;
    std::vector<float> row(variants.traits.size(), 0);
    for (int later = count(columns) - 1; later >= c; --later) {
      const float along = product(columns[c], columns[later]) / size;
      if (c > 3) row[later - 4] = along;
      for (int i = 0; i < count(columns[c]) && later > c; ++i) columns[later][i] -= columns[c][i] * along / size;
    }
    if (c > 3) rows.push_back(std::move(row));
  }
  return rows;
}

// The distribution of one type.
class MemberTypeRoller {
 public:
  MemberTypeRoller(const Crowd& crowd, const Variants& variants, const MemberType* type)
      : space_(shape_space(variants)), factors_(count(crowd.variation->learnt.factors)) {
    const Settings settings(crowd.settings);
    const Variation& variation = *crowd.variation;
    is_uniform_ = settings.choice("crowd.distribution") == "uniform";
    variety_ = settings.number("crowd.variety");
    has_builds_ = settings.on("crowd.builds");
    for (const Trait& trait : variants.traits) {
      Dial& dial = dials_.emplace_back(bounds_in(trait, variation, type), name_seed(trait.name),
                                       loadings_of(trait.name, has_builds_) * settings.number("crowd.correlation"));
      dial.centres_on_base = has_builds_ && trait.kind <= Trait::Kind::proportion && dial.bounds == trait.bounds;
      if (!variation.learnt.means.contains(trait.name)) continue;
      dial.mean = variation.learnt.means.at(trait.name);
      for (const TraitValues& factor : variation.learnt.factors)
        dial.factors.push_back(factor.contains(trait.name) ? factor.at(trait.name) : 0);
      if (!variation.bounds.contains(trait.name) && (type == nullptr || !type->bounds.contains(trait.name)))
        dial.bounds = {trait.kind == Trait::Kind::learnt ? -kInfinity : -2, 2};
    }
    // Too near is nearer than all but one pair in a hundred: rare enough that avoiding it leaves the spread as it is.
    constexpr int kTrials = 64;
    std::vector<std::vector<float>> trials;
    std::vector<float> gaps;
    for (int trial = 0; trial < kTrials; ++trial) {
      trials.push_back(point_of(values(seed_for(0, trial), has_builds_ ? trial % count(kBuilds) : -1)));
      for (int other = 0; other < trial; ++other) gaps.push_back(gap(trials[other], trials[trial]));
    }
    std::ranges::sort(gaps);
    // With builds, the nearest sixth of the pairs are those of one build, and a third of those are too near.
    too_near_ = gaps[gaps.size() / (has_builds_ && factors_ == 0 ? 18 : 100)];
  }

  // The first roll that is no near-twin of those just before it; failing that, the least alike.
  std::vector<float> distinct_values(std::uint64_t seed, int build, int before, bool remembers) {
    std::vector<float> best, best_point;
    float widest = -1;
    for (int attempt = 0; attempt < kAttempts && widest < too_near_; ++attempt) {
      std::vector<float> own = values(seed_for(seed, attempt), build);
      std::vector<float> point = point_of(own);
      float nearest = kInfinity;
      for (int other = std::max(before - kLookBack, 0); other < before && nearest > widest; ++other)
        nearest = std::min(nearest, gap(point, points_[other]));
      if (nearest > widest) {
        widest = nearest;
        best = std::move(own);
        best_point = std::move(point);
      }
    }
    if (remembers) points_.push_back(std::move(best_point));
    return best;
  }
  int rolled() const { return count(points_); }

 private:
  struct Dial {
    Bounds bounds;
    std::uint64_t seed;
    Tendencies loadings;
    bool centres_on_base = false;  // half of the members are on either side of 0, though its bounds are lopsided
    std::optional<float> mean;     // if it was learnt
    std::vector<float> factors;
  };

  std::vector<float> values(std::uint64_t seed, int build) const {
    Tendencies tendencies(hashed_normal(seed_for(seed, -2)), hashed_normal(seed_for(seed, -3)),
                          hashed_normal(seed_for(seed, -1)), hashed_normal(seed));
    if (build >= 0) tendencies = kBuilds[build].tendencies + kBuildSpread * tendencies;
    std::vector<float> result;
    result.reserve(dials_.size());
    for (const Dial& dial : dials_) {
      if (dial.mean) {
        float value = *dial.mean;
        for (int f = 0; f < factors_; ++f) value += variety_ * dial.factors[f] * hashed_normal(seed_for(seed, -4 - f));
        result.push_back(std::clamp(value, dial.bounds.low, dial.bounds.high));
        continue;
      }
      const float normal =
          dot(dial.loadings, tendencies) + std::sqrt(std::max(1 - dot(dial.loadings, dial.loadings), 0.F)) *
                                               hashed_normal(seed_for(seed, static_cast<int>(dial.seed)));
      const float signed_share =
          is_uniform_ ? std::erf(normal / std::numbers::sqrt2_v<float>) : std::clamp(normal / 2.5F, -1.F, 1.F);
      const auto [low, high] = dial.bounds;
      result.push_back(dial.centres_on_base ? variety_ * signed_share * (signed_share > 0 ? high : -low)
                                            : (low + high + variety_ * signed_share * (high - low)) / 2);
    }
    return result;
  }
  std::vector<float> point_of(const std::vector<float>& own) const {
    std::vector<float> point(space_.size());
    std::ranges::transform(space_, point.begin(), [&](const std::vector<float>& row) {
      return std::transform_reduce(row.begin(), row.end(), own.begin(), 0.F);
    });
    return point;
  }
  static float gap(const std::vector<float>& a, const std::vector<float>& b) {
    return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.F, std::plus(),
                                 [](float x, float y) { return square(x - y); });
  }

  std::vector<std::vector<float>> space_;
  std::vector<Dial> dials_;
  int factors_;
  bool is_uniform_;
  bool has_builds_;
  float variety_;
  float too_near_ = 0;
  std::vector<std::vector<float>> points_;
};

int type_by_share(const std::vector<MemberType>& types, std::uint64_t seed) {
  float total = 0;
  for (const MemberType& type : types) total += type.share;
  float left = total * hashed_unit(seed, "type");
  int type = 0;
  while (type + 1 < count(types) && (left -= types[type].share) >= 0) ++type;
  return type;
}

// Those of a group share one number, so their chances lie side by side and never overlap.
std::uint64_t accessories_of(const std::vector<Accessory>& accessories, std::uint64_t seed) {
  std::uint64_t worn = 0;
  for (int a = 0; a < count(accessories); ++a) {
    const Accessory& own = accessories[a];
    float start = 0, total = 0;
    for (int other = 0; other < count(accessories) && !own.group.empty(); ++other) {
      if (accessories[other].group == own.group) {
        total += accessories[other].chance;
        start += other < a ? accessories[other].chance : 0;
      }
    }
    const float chance = hashed_unit(seed, own.group.empty() ? own.mesh : own.group) * std::max(total, 1.F);
    if (chance >= start && chance < start + own.chance) worn |= std::uint64_t{1} << a;
  }
  return worn;
}

}  // namespace

Bounds bounds_in(const Trait& trait, const Variation& variation, const MemberType* type) {
  const Bounds bounds = type != nullptr && type->bounds.contains(trait.name) ? type->bounds.at(trait.name)
                        : variation.bounds.contains(trait.name)              ? variation.bounds.at(trait.name)
                                                                             : trait.bounds;
  if (!(bounds.low <= bounds.high))
    throw Error("the lower bound of '{}', {}, is above its upper bound, {}", trait.name, bounds.low, bounds.high);
  return bounds;
}

std::vector<Member> roll_members(const Crowd& crowd, std::span<const std::shared_ptr<const Variants>> variant_sets,
                                 std::span<const int> type_variants) {
  const Settings settings(crowd.settings);
  const Variation& variation = *crowd.variation;
  std::vector<MemberTypeRoller> rollers;
  rollers.reserve(type_variants.size());
  for (int b = 0; b < count(type_variants); ++b)
    rollers.emplace_back(crowd, *variant_sets[type_variants[b]],
                         variation.types.empty() ? nullptr : &variation.types[b]);

  // Members that others are copies of are rolled even if the count no longer reaches them.
  const int wanted = settings.integer("crowd.count"), crowd_seed = settings.integer("crowd.seed");
  const bool has_builds = settings.on("crowd.builds");
  int size = wanted;
  for (const auto& [number, individual] : crowd.individuals)
    size = std::max(size, number <= wanted ? individual.like : 0);
  std::vector<Member> members(size);
  std::vector<int> earlier(size);
  for (int m = 0; m < size; ++m) {
    const std::uint64_t seed = seed_for(crowd_seed, m + 1);
    const int type = type_by_share(variation.types, seed);
    earlier[m] = rollers[type].rolled();
    const int build = has_builds ? dealt_build(crowd_seed, m + 1) : -1;
    members[m] = {.number = m + 1,
                  .type = type,
                  .build = build,
                  .seed = seed,
                  .values = rollers[type].distinct_values(seed, build, earlier[m], true)};
  }

  std::map<int, Member> edited;
  for (const auto& [number, individual] : crowd.individuals) {
    if (number < 1 || number > wanted) continue;
    const int source = (individual.like > 0 ? individual.like : number) - 1;
    Member& member = edited[number] = members[source];
    const MemberType* chosen = find_by_name(variation.types, individual.type);
    member.number = number;
    if (chosen != nullptr) member.type = static_cast<int>(chosen - variation.types.data());
    if (individual.roll != 0) member.seed = seed_for(member.seed, 1000 + individual.roll);
    if (has_builds && individual.roll != 0) member.build = static_cast<int>(member.seed % kBuilds.size());
    if (const int build = index_of(build_names(), individual.build); has_builds && build >= 0) member.build = build;
    if (individual.roll != 0 || member.type != members[source].type || member.build != members[source].build)
      member.values = rollers[member.type].distinct_values(
          member.seed, member.build, member.type == members[source].type ? earlier[source] : 0, false);
    const std::vector<Trait>& traits = variant_sets[type_variants[member.type]]->traits;
    for (int t = 0; t < count(traits); ++t) {
      if (individual.values.contains(traits[t].name)) member.values[t] = individual.values.at(traits[t].name);
    }
  }
  members.resize(wanted);
  for (auto& [number, member] : edited) members[number - 1] = std::move(member);
  const float variety = settings.number("crowd.variety");
  for (Member& member : members) {
    member.age = age_of(member.build, member.seed);
    member.variety = variety;
    member.variants = type_variants[member.type];
    member.size = variant_sets[member.variants]->prototype->scale * std::max(1 + member.values.front(), 0.05F);
    member.worn = accessories_of(variation.accessories, member.seed);
  }
  return members;
}

}  // namespace pinion
