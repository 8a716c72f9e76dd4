#pragma once

#include "rig/framework/authoring/key_edits.h"

// Keys that make one scene move as another did.
namespace pinion {

// Keys all nine channels of a node so that it makes these changes from its rest, in place of the keys that it had in
// the clip and its layers. A channel that only holds its value in the still pose, `still`, is left out.
void replace_keys(const Node& node, std::span<const float> times, std::span<const Transform> changes,
                  const ChannelValues& still, Clip& clip);

// Keys the joints, props and blendshapes of `scene` so that they go as they did in `source`. A joint is keyed through
// its FK control, and whatever solved it is switched off in that clip. With no clip, the still pose is matched.
// `source_id` gives an item's id in the source's scene. Gives the name of a node that could not be matched, if any.
std::string match_motion(Document& document, const Scene& scene, const std::string& clip, const Scene& source_scene,
                         const Playback& source, const std::function<Id(const Id&)>& source_id);

}  // namespace pinion
