#pragma once

#include "core/image.h"
#include "rig/framework/document/items.h"

namespace pinion {

// Reads the colour that a material gives a mesh.
class MaterialPainter {
 public:
  explicit MaterialPainter(const Material& material);
  // In sRGB, at a point between three of the mesh's corners.
  Vec3 colour_at(const Mesh& mesh, const Triangle& corners, Vec3 barycentric = Vec3(1.F / 3)) const;

 private:
  Vec3 tint_;
  Pixels pixels_;
};

}  // namespace pinion
