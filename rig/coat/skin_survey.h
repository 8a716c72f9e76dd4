#pragma once

#include "core/anchors/point_grid.h"
#include "core/mesh/topology.h"
#include "rig/coat/growth_surface.h"

namespace pinion {

// A creature's anatomy in the space of its growth surface, where the skin is as it was modelled.
struct ModelledAnatomy {
  Nature nature = Nature::beast;
  std::vector<Part> parts;
  Quat axes{1, 0, 0, 0};
  std::vector<std::vector<int>> parts_of_joints;  // for each skin and each of its joints; -1 if it is not known
  bool operator==(const ModelledAnatomy&) const = default;
};
ModelledAnatomy modelled_anatomy(const Groom& groom, const BuildContext& context);

struct SkinSample {
  SurfacePoint point;
  Vec3 place;
  Vec3 normal;          // out of the body, whichever way its triangle is wound
  Vec3 colour;          // sRGB
  float thickness = 0;  // of the body beneath, in metres; 0 on a single sheet
  float openness = 0;   // the share of the sky that it sees
  float clearance = 0;  // to the skin straight in front of it, in metres
  int piece = 0;        // of the welded surface
  int part = -1;
  PartKind role = PartKind::spine;  // a digit has that of its limb
  bool on_digit = false;
  bool on_head = false;
  Vec3 outwards{0};  // along its bone, away from the hips
};

// Thousands of evenly spread points of the skin, and what is at each. They do not depend on how the mesh is divided,
// so a model of a hundred faces is read as finely as a scan.
struct SkinSurvey {
  SkinSurvey(const GrowthSurface& growth, const ModelledAnatomy& anatomy);

  // The nearest sample on the same side of the skin, or -1 if none is near.
  int nearest(Vec3 place, Vec3 normal) const;
  // For each sample, how far it is over the skin from the nearest of those that are marked.
  std::vector<float> distances_from(const std::vector<bool>& marked) const;
  // Each value becomes the mean of itself and its neighbours, so many times over.
  template <class Value>
  void blur(std::vector<Value>& values, int times) const {
    for (int time = 0; time < times; ++time) {
      const std::vector<Value> old = values;
      for (int s = 0; s < count(values); ++s) {
        for (const int other : neighbours.of(s)) values[s] += old[other];
        values[s] /= static_cast<float>(1 + count(neighbours.of(s)));
      }
    }
  }

  std::vector<SkinSample> samples;
  Adjacency neighbours;
  std::vector<int> triangle_pieces;
  std::vector<bool> inside_out;  // for each piece
  float spacing = 1;
  float trunk_thickness = 1;
  std::optional<PointGrid> grid;
};

// The value that this share of them are below; `otherwise` if there are none.
float percentile(std::vector<float> values, float share, float otherwise = 0);

}  // namespace pinion
