#include "rig/crowd/rolling.h"

#include <numeric>

#include "core/random.h"

namespace pinion {
namespace {

constexpr int kLookBack = 48, kAttempts = 12;

// Nearly a standard normal number, and never beyond three.
float hashed_normal(std::uint64_t seed) {
  const std::uint64_t bits = stirred(seed);
  return static_cast<float>((bits & 0x1fffff) + (bits >> 21 & 0x1fffff) + (bits >> 42 & 0x1fffff)) / (1 << 20) - 3;
}

std::uint64_t name_seed(std::string_view name) { return static_cast<std::uint64_t>(hashed_unit(0, name) * (1 << 24)); }

// How much of a trait comes from being stout, and from being tall: its correlation with each.
Vec2 loadings_of(const std::string& name) {
  if (name.ends_with("_girth") || contains(std::array{"belly", "seat", "cheeks", "jaw_width"}, name)) return {0.78F, 0};
  if (name.starts_with("hip_") || name.starts_with("waist_") || name.starts_with("chest_")) return {0.75F, 0};
  if (name == "size" || name == "leg_length" || name == "arm_length") return {0, 0.7F};
  if (name == "hand_size" || name == "foot_size") return {0.45F, 0.4F};
  if (name == "head_size") return {0.2F, -0.45F};
  return name == "neck_length" ? Vec2(-0.4F, 0.3F) : Vec2(0);
}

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
    for (const Trait& trait : variants.traits) {
      Dial& dial = dials_.emplace_back(bounds_in(trait, variation, type), name_seed(trait.name),
                                       loadings_of(trait.name) * settings.number("crowd.correlation"));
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
      trials.push_back(point_of(values(seed_for(0, trial))));
      for (int other = 0; other < trial; ++other) gaps.push_back(gap(trials[other], trials[trial]));
    }
    std::ranges::sort(gaps);
    too_near_ = gaps[gaps.size() / 100];
  }

  // The first roll that is no near-twin of those just before it; failing that, the least alike.
  std::vector<float> distinct_values(std::uint64_t seed, int before, bool remembers) {
    std::vector<float> best, best_point;
    float widest = -1;
    for (int attempt = 0; attempt < kAttempts && widest < too_near_; ++attempt) {
      std::vector<float> own = values(seed_for(seed, attempt));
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
    Vec2 loadings;
    std::optional<float> mean;  // if it was learnt
    std::vector<float> factors;
  };

  std::vector<float> values(std::uint64_t seed) const {
    const Vec2 build(hashed_normal(seed_for(seed, -2)), hashed_normal(seed_for(seed, -3)));
    std::vector<float> result;
    result.reserve(dials_.size());
    for (const Dial& dial : dials_) {
      if (dial.mean) {
        float value = *dial.mean;
        for (int f = 0; f < factors_; ++f) value += variety_ * dial.factors[f] * hashed_normal(seed_for(seed, -4 - f));
        result.push_back(std::clamp(value, dial.bounds.low, dial.bounds.high));
        continue;
      }
      const float normal = dot(dial.loadings, build) + std::sqrt(std::max(1 - dot(dial.loadings, dial.loadings), 0.F)) *
                                                           hashed_normal(seed_for(seed, static_cast<int>(dial.seed)));
      const float signed_share =
          is_uniform_ ? std::erf(normal / std::numbers::sqrt2_v<float>) : std::clamp(normal / 2.5F, -1.F, 1.F);
      result.push_back(
          (dial.bounds.low + dial.bounds.high + variety_ * signed_share * (dial.bounds.high - dial.bounds.low)) / 2);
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
  int size = wanted;
  for (const auto& [number, individual] : crowd.individuals)
    size = std::max(size, number <= wanted ? individual.like : 0);
  std::vector<Member> members(size);
  std::vector<int> earlier(size);
  for (int m = 0; m < size; ++m) {
    const std::uint64_t seed = seed_for(crowd_seed, m + 1);
    const int type = type_by_share(variation.types, seed);
    earlier[m] = rollers[type].rolled();
    members[m] = {
        .number = m + 1, .type = type, .seed = seed, .values = rollers[type].distinct_values(seed, earlier[m], true)};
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
    if (individual.roll != 0 || member.type != members[source].type)
      member.values = rollers[member.type].distinct_values(
          member.seed, member.type == members[source].type ? earlier[source] : 0, false);
    const std::vector<Trait>& traits = variant_sets[type_variants[member.type]]->traits;
    for (int t = 0; t < count(traits); ++t) {
      if (individual.values.contains(traits[t].name)) member.values[t] = individual.values.at(traits[t].name);
    }
  }
  members.resize(wanted);
  for (auto& [number, member] : edited) members[number - 1] = std::move(member);
  for (Member& member : members) {
    member.variants = type_variants[member.type];
    member.size = variant_sets[member.variants]->prototype->scale * std::max(1 + member.values.front(), 0.05F);
    member.worn = accessories_of(variation.accessories, member.seed);
  }
  return members;
}

}  // namespace pinion
