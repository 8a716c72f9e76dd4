#pragma once

#include "rig/framework/scene/clips.h"

namespace pinion {

class SimulatedFrames;

inline float blend_layer(float below, float own, float weight, bool additive) {
  return (additive ? below : below * (1 - weight)) + weight * own;
}

// One clip, with its layers, bound to a scene's channels. An empty clip gives the document's still pose.
class Playback {
 public:
  Playback(const Document& document, const Scene& scene, Clip clip = {});

  const Clip& clip() const { return clip_; }
  const Scene& scene() const { return *scene_; }
  // What the keys say.
  void channels_at(float seconds, std::vector<float>& channels) const;
  std::vector<float> channels_at(float seconds) const;
  // With what the scene simulates over the keys, such as follow-through.
  void pose_at(float seconds, Pose& pose) const;
  Pose pose_at(float seconds) const;
  // With only those steps of the rig's schedule.
  void pose_at(float seconds, std::span<const Step> steps, Pose& pose) const;

  // Sets the channels that the scene's simulated layers write, as `pose_at` does.
  void add_simulated(float seconds, std::vector<float>& channels) const;
  // The same clip with nothing simulated over it, for turning poses back into keys.
  Playback keys_alone() const;
  // Null if nothing is simulated over this clip.
  SimulatedFrames* simulated() const { return simulated_.get(); }

 private:
  struct Bound {
    int channel;
    const Curve* curve;
    float weight;
    bool additive;
  };
  const Scene* scene_;
  Clip clip_;
  std::vector<float> still_;
  std::vector<Bound> curves_;
  std::shared_ptr<SimulatedFrames> simulated_;  // filled in as moments are asked for
};

// Whole frames from 0, and the clip's end even if it falls between two.
std::vector<float> frame_times(float seconds, float frames_per_second);

std::vector<DeformedMesh> deform_all(const Scene& scene, Pose& pose);
void deform_all(const Scene& scene, Pose& pose, std::vector<DeformedMesh>& meshes);

// The posed meshes end to end.
TriangleMesh posed_surface(const Scene& scene, std::span<const DeformedMesh> meshes);

}  // namespace pinion
