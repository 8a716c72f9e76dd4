#pragma once

#include "rig/coat/bare_skin.h"

namespace pinion {

// What the anatomy says of each place on the skin: whether a coat grows there, how large, and which way it lies.
class BodyMap {
 public:
  // The shares run from 0 to 1.
  struct Place {
    bool bare = false;
    bool on_vane = false;  // a bird's wing or tail
    bool on_neck = false;
    bool on_back = false;
    float bulk = 1;       // 0 on the thinnest limbs, and 1 on the trunk
    float past_face = 1;  // 0 on the face, and 1 from the shoulders on
    float inland = 1;     // 0 at the edge of bare skin
    float tail = 0;
    float from_edge = kInfinity;  // metres over the skin
    float thickness = kInfinity;  // of the limb beneath, in metres; on a vane, the trunk's
    Vec3 flow{0};
  };

  // Making one takes a good part of a second, and every dab of a brush builds the coat again, so the last few are kept.
  static std::shared_ptr<const BodyMap> of(const Groom& groom, const BuildContext& context,
                                           const GrowthSurface& growth);
  BodyMap(const GrowthSurface& growth, const ModelledAnatomy& anatomy);

  Place at(const GrowthSurface& growth, const SurfacePoint& point) const;
  // Whether the triangle is wound so that it faces into the body.
  bool is_inside_out(int triangle) const { return survey_.inside_out[survey_.triangle_pieces[triangle]]; }
  bool has_limbs() const { return has_limbs_; }

 private:
  void map_sizes(const BareSkin& bare, const ModelledAnatomy& anatomy, const std::optional<HeadShape>& head);
  void map_flow(const ModelledAnatomy& anatomy, const std::optional<HeadShape>& head);
  void map_zones(const ModelledAnatomy& anatomy, const std::optional<HeadShape>& head);

  SkinSurvey survey_;
  std::vector<bool> bare_triangles_;
  std::vector<Place> places_;  // for each sample
  bool has_limbs_;
};

}  // namespace pinion
