#pragma once

#include "rig/framework/scene/steps.h"
#include "rig/wing/feather_atlas.h"
#include "rig/wing/plumage.h"
#include "rig/wing/wing.h"

namespace pinion {

// Turns the layout of one wing, or of the tail, into a fan with its controls, joints and mesh.
class FanBuilder {
 public:
  // With no `wing` and no `fold`, the tail.
  FanBuilder(const BuildContext& context, const WingAnatomy& anatomy, const WingAnatomy::Wing* wing,
             const Layout& layout, const Fold* fold, const FeatherAtlas& atlas);

  // Its node and channel numbers are not set yet.
  Fan& fan() { return fan_; }
  const std::vector<Id>& bones() const { return bones_; }

  // Gives a function that fills those numbers in, once there is a scene.
  std::function<Fan(const Scene&)> add_to(Assembly& out, std::span<const Blade> at_rest);

 private:
  struct Piece {
    const LaidFeather* laid;
    MeshItem item;  // in the feather's own frame
  };
  struct HandleItem {
    std::string name;
    bool main;
    float size;
  };

  void add_feather(LaidFeather laid, const LaidFeather* original);
  void add_handle(const std::string& name, const LaidFeather& near, bool main);
  Transform in_world(const Transform& in_wing_space) const;
  void add_main_control(Assembly& out) const;
  void drive_shapes(Assembly& out, const MeshItem& mesh) const;
  void add_to_mesh(MeshItem& mesh, int feather, const Mat4& placement) const;

  const Wings& feature_;
  const Body& body_;
  const WingAnatomy& anatomy_;
  const Layout& layout_;
  const Fold* fold_;
  const FeatherAtlas& atlas_;
  Side side_;
  Id control_;
  Fan fan_;
  std::vector<Id> bones_;
  std::vector<Piece> pieces_;
  std::vector<HandleItem> handles_;
};

}  // namespace pinion
