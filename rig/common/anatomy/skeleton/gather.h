#pragma once

#include "rig/common/anatomy/skeleton/evidence.h"
#include "rig/framework/scene/scene.h"

namespace pinion {

// The authored joints of one creature, which may hang from several tops, and the meshes that they move.
struct ImportedSkeleton {
  std::vector<int> joints;  // the scene's nodes, each after its parent in the document
  std::vector<Id> meshes;   // skinned to them, or carried by them
};

// Of that creature, or of all. The one that moves the most vertices comes first. Joints that move no mesh count only if
// no others do.
std::vector<ImportedSkeleton> find_skeletons(const Document& document, const Scene& scene, const Id& creature = "");

// Its first mesh's, or else its first joint's.
std::string skeleton_name(const Scene& scene, const ImportedSkeleton& skeleton);

// At rest, with the document's own clips.
SkeletonEvidence gather_evidence(const Document& document, const Scene& scene, const ImportedSkeleton& skeleton);

}  // namespace pinion
