#pragma once

#include "rig/common/anatomy/body.h"
#include "rig/common/anatomy/fit.h"
#include "rig/framework/scene/scene.h"

// Giving a creature a body.
namespace pinion {

// What the artist has said about a creature that is to be fitted. With no template, the fit finds the body plan.
struct FitRequest {
  std::string plan;          // a bundled template's name
  std::string own_template;  // or the text of the artist's
  FitHints hints;
};

// Fits guides to the meshes (all of them, if none are given), builds controls and binds, in place of any skeleton that
// they had. They become one creature, but for a mesh that is only a floor. Gives the body.
// A body that they had keeps its id and all that is built on it; if the new one cannot carry that, this throws and says
// why.
Id rig_from_shape(Document& document, const Scene& scene, FitRequest request, std::vector<Id> meshes,
                  const SettingValues& settings, Notes& notes);
// The same, where `fit_to` chooses the template once it has seen the surface.
Id rig_from_fit(Document& document, const Scene& scene, const std::function<BodyFit(const TriangleMesh&)>& fit_to,
                std::vector<Id> meshes, const SettingValues& settings, Notes& notes);

// Recognises the roles in each imported skeleton that has none yet, of that creature or of all, and puts controls on
// it. Gives the first body.
Id rig_existing(Document& document, const Scene& scene, Notes& notes, const Id& creature = "");
// The subject's body, as `body_of` finds it. An imported skeleton gets one first. Throws if there is no skeleton.
Id required_body(Document& document, const Scene& scene, const Id& subject, Notes& notes);

}  // namespace pinion
