#pragma once

#include "rig/coat/body_map.h"

// Where a coat's feathers grow, and what has been painted there.
namespace pinion {

// What a coat's settings make of the anatomy. One that does not follow the anatomy is the same everywhere.
class CoatLayout {
 public:
  // Throws if there is no skin.
  CoatLayout(const Groom& groom, const BuildContext& context, const GrowthSurface& surface);

  const BodyMap* map() const { return map_.get(); }
  BodyMap::Place at(const SurfacePoint& point) const { return map_ ? map_->at(surface_, point) : BodyMap::Place(); }
  // -1 where the mesh is wound inside out, and otherwise 1.
  float outwards(int triangle) const { return map_ && map_->is_inside_out(triangle) ? -1 : 1; }
  // Of the size on the flank.
  float size(const BodyMap::Place& place) const;
  bool covers(const BodyMap::Place& place) const;

 private:
  const GrowthSurface& surface_;
  std::shared_ptr<const BodyMap> map_;
  std::string cover_;
  float face_size_;
  float limb_size_;
};

struct Root {
  SurfacePoint point;         // on the growth surface
  const Mark* own = nullptr;  // for one that was put there by hand
  Vec3 heading{0};            // of the row that it is in
  int key = 0;                // as in `Coat::Feather`
  bool cleared = false;       // by a stroke of density; it keeps its number, so that no other's changes
};

struct Roots {
  std::vector<Root> all;               // those put by hand first, so that a change of count leaves their numbers alone
  float spacing;                       // on the flank
  std::map<std::string, int> numbers;  // from 1, of the roles that have a place
};

// Throws, naming the coat, if it is to be scattered over a region with no area.
Roots find_roots(const Groom& coat, const GrowthSurface& surface, const CoatLayout& layout, Notes& notes);

struct Painted {
  float density, length = 1, width = 1, lift = 0, response = 1;
  Vec3 colour;
  Vec3 flow;
};
// `below`, with the coat's first `marks` over it in their order.
Painted painted_at(const Groom& coat, int marks, bool mirrored, Vec3 place, Vec3 normal, Painted below);

}  // namespace pinion
