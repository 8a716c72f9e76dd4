#include <set>

#include "core/image.h"
#include "core/mesh/simplify.h"
#include "core/parallel.h"
#include "core/random.h"
#include "rig/crowd/builds.h"
#include "rig/crowd/dye_maps.h"
#include "rig/crowd/palettes.h"
#include "rig/crowd/traits.h"

namespace pinion {
namespace {

// Of a member's size, either way, until the artist chooses: about the range of adults of one kind.
constexpr float kSizeRange = 0.07F;

constexpr int kPatternVariants = 4, kPatternPixels = 256;

void add_sculpted_traits(const Prototype& prototype, const Variation& variation, std::vector<Trait>& traits) {
  const std::vector<BakedScene::Mesh>& meshes = prototype.baked.meshes;
  std::map<std::string, std::vector<const MorphTarget*>> learnt, blendshapes;
  const auto targets_in = [&](auto& named, const std::string& name) -> auto& {
    return named.try_emplace(name, meshes.size(), nullptr).first->second;
  };
  std::set<std::string> bounded;
  for (const auto& [name, bounds] : variation.bounds) bounded.insert(name);
  for (const MemberType& type : variation.types) {
    for (const auto& [name, bounds] : type.bounds) bounded.insert(name);
  }
  for (int m = 0; m < count(meshes); ++m) {
    for (const Learnt::Shape& shape : variation.learnt.shapes) {
      const MorphTarget& target = shape.morph.targets->front();
      const bool fits = target.vertices.empty() || target.vertices.back() < count(meshes[m].deformer->mesh().positions);
      if (shape.mesh == meshes[m].source && fits) targets_in(learnt, shape.morph.name)[m] = &target;
    }
    for (int t = 0; t < count(meshes[m].target_names); ++t) {
      const std::string& name = meshes[m].target_names[t];
      if (bounded.contains(name) && find_by_name(traits, name) == nullptr)
        targets_in(blendshapes, name)[m] = &meshes[m].deformer->target(t);
    }
  }
  for (const auto& [name, targets] : learnt)
    traits.push_back(shape_trait(prototype, name, Trait::Kind::learnt, targets));
  for (const auto& [name, targets] : blendshapes)
    traits.push_back(shape_trait(prototype, name, Trait::Kind::blendshape, targets));
}

std::vector<Variants::Level> levels_of(const Variants& variants, int mesh) {
  const Deformer& fine = *variants.prototype->baked.meshes[mesh].deformer;
  std::vector<Shared<Morph>> morphs = fine.morphs();
  for (const Trait& trait : variants.traits)
    morphs.emplace_back(Morph{trait.shapes.empty() ? MorphTarget() : trait.shapes[mesh]});
  std::vector<Variants::Level> levels{{std::make_shared<Deformer>(fine.mesh(), fine.weights(), morphs)}};
  for (const float share : {0.3F, 0.08F, 0.02F}) {
    if (count(levels.back().deformer->split().triangles) < 200) break;
    const Simplified coarse = simplify(fine, share, share < 0.1F);
    levels.push_back(
        {std::make_shared<Deformer>(coarse.mesh, coarse.weights_from(*fine.weights()), coarse.morphs_from(morphs)),
         std::max(coarse.error, levels.back().error)});
  }
  return levels;
}

// Darker where the pattern is, over the material's own picture.
Material patterned(Material material, Pattern pattern, int variant) {
  Image& map = material.maps[Material::colour_map];
  Pixels pixels = map.empty() ? Pixels{kPatternPixels, kPatternPixels,
                                       std::vector<std::uint8_t>(4 * kPatternPixels * kPatternPixels, 255)}
                              : decode_image(*map.bytes, map.name);
  const auto repeats = static_cast<float>(4 + 3 * variant);
  for (int texel = 0; texel < pixels.width * pixels.height; ++texel) {
    const Vec2 uv = Vec2(glm::ivec2(texel % pixels.width, texel / pixels.width)) / Vec2(pixels.width, pixels.height) *
                    repeats,
               within = fract(uv);
    const std::uint64_t cell = seed_for(variant, static_cast<int>(uv.x) + 64 * static_cast<int>(uv.y));
    const Vec2 spot = Vec2(hashed_unit(cell, "x"), hashed_unit(cell, "y")) * 0.4F + 0.3F,
               bands(greaterThan(within, Vec2(0.5F)));
    const float dark = pattern == Pattern::stripes  ? bands.y
                       : pattern == Pattern::checks ? (bands.x + bands.y) / 2
                                                    : 1 - smoothstep(0.22F, 0.27F, distance(within, spot));
    for (int k = 0; k < 3; ++k)
      pixels.rgba[4 * texel + k] =
          static_cast<std::uint8_t>(static_cast<float>(pixels.rgba[4 * texel + k]) * (1 - 0.5F * dark));
  }
  map = {fmt::format("{}_{}_{}.png", material.name, kPatternNames[static_cast<int>(pattern)], variant),
         encode_png(pixels)};
  return material;
}

void add_colouring(const Colouring& colouring, Variants::Paint& paint) {
  paint.tint = colouring.tint;
  paint.palette = colouring.palette;
  for (Vec3& colour : paint.palette) colour = pow(colour, Vec3(2.2F));
  paint.variants.resize(1);
  for (int variant = 1; variant < kPatternVariants && colouring.pattern != Pattern::plain; ++variant)
    paint.variants.push_back(patterned(paint.variants.front(), colouring.pattern, variant));
}

}  // namespace

Variants make_variants(std::shared_ptr<const Prototype> prototype, const Variation& variation, bool has_builds,
                       const std::string& name) {
  Variants variants = plain_variants(std::move(prototype));
  const Prototype& base = *variants.prototype;
  variants.traits = {{.name = "size", .kind = Trait::Kind::size, .bounds = {-kSizeRange, kSizeRange}}};
  append(variants.traits, proportion_traits(base, has_builds));
  if (has_builds && !base.body.parts.empty()) widen_for_builds(base.body, variants.traits);
  for (const ShapeFeature& feature : variation.features) {
    if (std::ranges::count(base.baked.meshes, feature.mesh, &BakedScene::Mesh::source) > 0)
      variants.traits.push_back(feature_trait(base, feature));
  }
  add_sculpted_traits(base, variation, variants.traits);
  if (count(variants.traits) == 1)
    throw Error(
        "'{}' has nothing to vary: it has no skeleton, no face and no blendshape with bounds; rig it, or give it a "
        "feature",
        name);

  parallel_each(count(variants.levels), 1, [&](int m) { variants.levels[m] = levels_of(variants, m); });
  for (int m = 0; m < count(base.baked.meshes); ++m) {
    const auto worn = std::ranges::find(variation.accessories, base.baked.meshes[m].source, &Accessory::mesh);
    if (worn != variation.accessories.end())
      variants.accessories[m] = static_cast<int>(worn - variation.accessories.begin());
    for (Variants::Paint& paint : variants.paints[m]) {
      for (const Colouring& colouring : variation.colourings) {
        if (colouring.material == paint.variants.front().name) add_colouring(colouring, paint);
      }
    }
  }
  return variants;
}

void add_regions(const RegionLayout& layout, std::span<const RegionRule> rules, Variants& variants) {
  for (std::vector<Variants::Paint>& paints : variants.paints) {
    for (Variants::Paint& paint : paints) paint.tints_hue = false;
  }
  for (const RegionLayout::Slot& slot : layout.slots) {
    variants.paints[slot.mesh][slot.slot].region = slot.region;
    variants.paints[slot.mesh][slot.slot].map = slot.map;
  }
  variants.regions = layout.regions;
  for (const RegionRule& rule : rules) {
    ColourRegion* region = find_by_name(variants.regions, rule.name);
    if (region == nullptr) continue;
    region->marks = rule.marks;
    std::ranges::transform(rule.palette, std::back_inserter(region->palette), linear_from_srgb);
  }
  variants.choose_dyes =
      std::bind_front(choose_dyes, variants.regions, seems_furred(variants.prototype->body, variants.regions));
}

}  // namespace pinion
