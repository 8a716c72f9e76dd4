#include "rig/wing/feather_atlas.h"

#include <mutex>

#include "core/parallel.h"
#include "core/random.h"
#include "rig/wing/pattern.h"

namespace pinion {
namespace {

// In pixels: the texture's width, and that of a flight feather's cell where each feather has its own.
constexpr int kAtlasWidth = 1024, kCellWidth = 32;
// Of a cell's width and height: the margin that keeps its neighbours from bleeding in.
constexpr Vec2 kCellMargin{0.04F, 0.015F};
// Frayed feathers with no pattern take turns among this many cells.
constexpr int kFrayedVariants = 3;
// In a feather's length: how far a barb runs towards the tip on its way from the shaft to the edge.
constexpr float kBarbSlant = 0.16F;
// In the spacing of its row: how far a vane reaches from the shaft.
constexpr float kVaneReach = 0.85F;

struct FeatherColours {
  Vec3 flight, tip, covert, under, tail;
  bool operator==(const FeatherColours&) const = default;

  static FeatherColours of(const Settings& settings) {
    return {settings.vector("wing.colour.flight"), settings.vector("wing.colour.tip"),
            settings.vector("wing.colour.covert"), settings.vector("wing.colour.under"),
            settings.vector("wing.colour.tail")};
  }
  Vec3 at(FeatherKind kind, float along) const {
    switch (kind) {
      case FeatherKind::primary:
        return mix(flight, tip, smoothstep(0.5F, 0.85F, along));
      case FeatherKind::secondary:
        return flight;
      case FeatherKind::covert:
        return mix(covert, flight, 0.3F);
      case FeatherKind::small:
        return covert;
      case FeatherKind::under:
        return under;
      default:
        return tail;
    }
  }
};

// All that the texture depends on.
struct AtlasRecipe {
  struct Row {
    int count;
    bool numbered_outwards;
    bool operator==(const Row&) const = default;
  };

  FeatherColours colours;
  float bars, fringe, fray, pattern_share;
  PatternImages pattern;
  std::vector<Row> rows;  // for each group
  bool operator==(const AtlasRecipe&) const = default;
};

// Whether the barbs have parted here. They split in wedges that open towards the edge, and their ends are ragged.
bool is_frayed_away(float fray, std::uint64_t seed, float across, float along) {
  constexpr float kSplits = 7, kWidestSplit = 0.3F, kBarbs = 60, kRaggedDepth = 0.22F;
  const float aside = std::abs(across), barb = along - kBarbSlant * aside + 1;
  const std::uint64_t side = seed_for(seed, across < 0 ? 1 : 0),
                      split = seed_for(side, static_cast<int>(barb * kSplits));
  const float opening = aside - mix(0.75F, 0.15F, fray * hashed_unit(split, "depth"));
  const float from_split = std::abs(glm::fract(barb * kSplits) - mix(0.3F, 0.7F, hashed_unit(split, "place")));
  if (hashed_unit(split, "chance") < std::sqrt(fray) && from_split < kWidestSplit * opening) return true;
  return aside > 1 - kRaggedDepth * fray * hashed_unit(seed_for(side, static_cast<int>(barb * kBarbs)), "end");
}

// The bars, pale fringe, barbs and shaft over a colour, at `across` from -1 to 1 and `along` from the quill to the tip.
Vec3 marked(const AtlasRecipe& recipe, FeatherKind kind, Vec3 colour, float across, float along) {
  using enum FeatherKind;
  const float aside = std::abs(across), chevron = along - 0.035F * aside;
  const bool flight = is_long(kind);
  if (flight) {
    const float bar = smoothstep(0.35F, 0.75F, std::sin(chevron * (kind == tail ? 60 : 46)));
    const float band = smoothstep(0.85F, 0.88F, chevron) * (1 - smoothstep(0.93F, 0.95F, chevron));
    const float on_pale = kind == primary ? 1 - smoothstep(0.5F, 0.85F, along) : 1;
    colour *= 1 - recipe.bars * on_pale * std::max((kind == tail ? 0.2F : 0.6F) * bar, band);
  } else {
    colour *= mix(0.88F, 1.03F, smoothstep(0.2F, 0.9F, along)) *
              (1 - 0.45F * recipe.bars * (1 - smoothstep(0.F, 0.55F, aside)));
  }
  const float edge =
      std::max(smoothstep(0.72F, 1.F, aside) * smoothstep(0.3F, 0.9F, along), smoothstep(0.955F, 0.99F, along));
  colour = mix(colour, mix(colour, recipe.colours.under, 0.75F), recipe.fringe * edge * (kind == primary ? 0.3F : 1));
  colour *= 1 - 0.16F * smoothstep(0.8F, 1.F, aside) * (1 - recipe.fringe);
  const auto barb = static_cast<std::uint64_t>((along - kBarbSlant * aside + 1) * 80) * 2 + (across < 0 ? 1 : 0);
  colour *= 0.95F + 0.09F * hashed_unit(barb, "barb");
  const float shaft = 1 - smoothstep(0.02F, 0.07F, aside / mix(1.2F, 0.5F, along));
  return mix(colour, mix(colour, flight ? recipe.colours.under : Vec3(0), 0.35F), shaft);
}

class AtlasPainter {
 public:
  explicit AtlasPainter(const AtlasRecipe& recipe)
      : recipe_(recipe), pattern_(recipe.pattern), pattern_means_(FeatherColours::of(Settings(pattern_.colours()))) {
    for (int g = 0; g < count(recipe.rows); ++g) plan_row(g);
    std::ranges::stable_sort(jobs_, std::greater(), [](const Job& job) { return job.size.y; });
    glm::ivec2 next(0);
    for (Job& job : jobs_) {
      if (next.x + job.size.x > kAtlasWidth) next = {0, pixels_.height};
      job.corner = next;
      next.x += job.size.x;
      pixels_.height = std::max(pixels_.height, next.y + job.size.y);
    }
    // Smaller mipmaps mix in what lies between the cells.
    const Vec4 between = 255.F * clamp(Vec4(recipe.colours.covert, 1), 0.F, 1.F);
    for (int i = 0; i < 4 * pixels_.width * pixels_.height; ++i)
      pixels_.rgba.push_back(static_cast<std::uint8_t>(between[i % 4]));
    parallel_each(count(jobs_), 4, [&](int j) { paint(jobs_[j]); });
  }

  FeatherAtlas atlas() const {
    FeatherAtlas made{{.name = "feathers",
                       .colour = Vec4(1),
                       .roughness = 0.75F,
                       .alpha = recipe_.fray > 0 ? AlphaMode::cut_out : AlphaMode::opaque,
                       .two_sided = true,
                       .maps = {Image{"feathers", encode_png(pixels_)}}}};
    const Vec2 whole(pixels_.width, pixels_.height);
    for (const Job& job : jobs_) {
      FeatherAtlas::Row& row = made.rows[feather_groups()[job.group].name];
      const Vec2 corner(job.corner), size(job.size);
      (job.underside ? row.lower : row.upper)
          .push_back({(corner + size * kCellMargin) / whole, (corner + size * (1.F - kCellMargin)) / whole});
    }
    return made;
  }

 private:
  struct Job {
    int group;
    int feather;
    bool underside;
    glm::ivec2 size;
    glm::ivec2 corner{0};
  };

  void plan_row(int g) {
    const FeatherGroup& group = feather_groups()[g];
    const bool patterned = pattern_.has(group.name), long_feather = is_long(group.kind);
    const int cells = patterned ? std::max(recipe_.rows[g].count, 1) : recipe_.fray > 0 ? kFrayedVariants : 1;
    const int width = kCellWidth * (patterned && recipe_.fray == 0 ? 1 : 2) / (long_feather ? 1 : 2);
    const glm::ivec2 size(width, width * (long_feather || group.kind == FeatherKind::covert ? 4 : 2));
    for (int feather = 0; feather < cells; ++feather) {
      jobs_.push_back({g, feather, false, size});
      // Only flight feathers show their undersides; the others have more feathers beneath.
      if (long_feather && group.role != FeatherGroup::Role::covert && pattern_.differs_beneath(group.name))
        jobs_.push_back({g, feather, true, size});
    }
  }

  // The pattern is laid over the settings' colours as its difference from its own means, so those still count.
  Vec3 ground_colour(const Job& job, float across, float along) const {
    const FeatherGroup& group = feather_groups()[job.group];
    const Vec3 plain = recipe_.colours.at(group.kind, along);
    if (!pattern_.has(group.name)) return plain;
    const AtlasRecipe::Row& row = recipe_.rows[job.group];
    const float index = static_cast<float>(job.feather) + kVaneReach * (row.numbered_outwards ? -across : across);
    const Vec2 place(index / static_cast<float>(std::max(row.count - 1, 1)), along);
    const Vec3 modelled = pattern_.at(group.name, job.underside || group.kind == FeatherKind::under, place);
    return plain + (modelled - pattern_means_.at(group.kind, along)) * recipe_.pattern_share;
  }

  void paint(const Job& job) {
    const FeatherKind kind = feather_groups()[job.group].kind;
    for (int y = 0; y < job.size.y; ++y) {
      for (int x = 0; x < job.size.x; ++x) {
        const Vec2 place = ((Vec2(x, y) + 0.5F) / Vec2(job.size) - kCellMargin) / (1.F - 2.F * kCellMargin);
        const float across = 2 * place.x - 1;
        const Vec3 colour = marked(recipe_, kind, ground_colour(job, across, place.y), across, place.y);
        const bool gone =
            recipe_.fray > 0 && is_frayed_away(recipe_.fray, seed_for(job.group, job.feather), across, place.y);
        const int first = 4 * ((job.corner.y + y) * pixels_.width + job.corner.x + x);
        for (int k = 0; k < 4; ++k)
          pixels_.rgba[first + k] = static_cast<std::uint8_t>(255 * saturate(Vec4(colour, gone ? 0 : 1)[k]));
      }
    }
  }

  const AtlasRecipe& recipe_;
  WingPattern pattern_;
  FeatherColours pattern_means_;
  std::vector<Job> jobs_;
  Pixels pixels_{kAtlasWidth, 0};
};

}  // namespace

std::shared_ptr<const FeatherAtlas> feather_atlas(const Wings& wings, const Settings& settings) {
  AtlasRecipe recipe{FeatherColours::of(settings), settings.number("wing.colour.bars"),
                     settings.number("wing.colour.fringe"), settings.number("wing.feather.fray"),
                     settings.number("wing.colour.pattern")};
  if (recipe.pattern_share > 0) recipe.pattern = wings.pattern;
  for (const FeatherGroup& group : feather_groups()) {
    const FeatherGroup& row = group.covers.empty() ? group : feather_group(group.covers);
    recipe.rows.push_back({recipe.pattern.contains(group.name) ? settings.integer(row.key("count")) : 0,
                           settings.number(row.key("end")) > settings.number(row.key("start"))});
  }
  // Painting takes longer than the rest of a rebuild, and most rebuilds keep the colours.
  static std::mutex guard;
  static AtlasRecipe last_recipe;
  static std::shared_ptr<const FeatherAtlas> last;
  if (const std::scoped_lock lock(guard); last != nullptr && recipe == last_recipe) return last;
  auto made = std::make_shared<const FeatherAtlas>(AtlasPainter(recipe).atlas());
  const std::scoped_lock lock(guard);
  last_recipe = std::move(recipe);
  last = made;
  return made;
}

}  // namespace pinion
