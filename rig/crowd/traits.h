#pragma once

#include "rig/common/instances/instance_set.h"

// The ways in which one prototype can vary.
namespace pinion {

// Lengths and girths, by the roles of its skeleton, with bounds that keep it healthy. Feet stay on the floor.
// Builds add a stoop, and the lesser parts.
std::vector<Trait> proportion_traits(const Prototype& prototype, bool has_builds);

Trait feature_trait(const Prototype& prototype, const ShapeFeature& feature);
// From 0 to 1, at a place in the world at rest.
float feature_weight(const ShapeFeature& feature, const Transform& frame, Vec3 place);

// From sculpted shapes: one target for each mesh, or null. The other meshes and the joints follow the nearest of these.
Trait shape_trait(const Prototype& prototype, std::string name, Trait::Kind kind,
                  std::span<const MorphTarget* const> targets);

// For each mesh and node, from the node into the mesh's own space, as the mesh was bound.
std::vector<std::vector<Mat4>> bind_worlds(const Prototype& prototype);
// Fills `binds` from `joints`, and `shapes` from `field`.
void move_binds(const Prototype& prototype, const std::vector<std::vector<Mat4>>& bound, Trait& trait);
void sample_field(const Prototype& prototype, Trait& trait);

// Every trait that a crowd gives the prototype, with levels of detail and colourings. `size` is always the first.
// Throws, naming it, if it has nothing else to vary.
Variants make_variants(std::shared_ptr<const Prototype> prototype, const Variation& variation, bool has_builds,
                       const std::string& name);

struct RegionLayout;
// Has each member take its own colour in each region, and keeps the tints of materials to natural ones.
void add_regions(const RegionLayout& layout, std::span<const RegionRule> rules, Variants& variants);

}  // namespace pinion
