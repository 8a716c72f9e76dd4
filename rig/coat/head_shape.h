#pragma once

#include "rig/coat/skin_survey.h"

namespace pinion {

// A head as its skin shows it, since a head's bone may end anywhere.
struct HeadShape {
  Vec3 tip;      // of the beak or the nose
  Vec3 ahead;    // the way that it points
  Vec3 colour;   // the usual one, in sRGB
  float radius;  // of the skull
  float snout;   // how far from the tip it widens into the skull
  int piece;     // of the surface, that most of it is in
  std::vector<int> samples;
};

// Nothing if the survey has no head.
std::optional<HeadShape> find_head(const SkinSurvey& survey, const ModelledAnatomy& anatomy);

// Pink or red in sRGB, as against the orange and brown of fur.
bool is_flesh_coloured(Vec3 colour);
// Channel by channel, in sRGB.
Vec3 median_colour(const SkinSurvey& survey, std::span<const int> samples);

}  // namespace pinion
