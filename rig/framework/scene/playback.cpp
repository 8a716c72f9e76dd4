#include "rig/framework/scene/playback.h"

#include "core/schedule/evaluate.h"
#include "rig/framework/scene/simulated_layer.h"

namespace pinion {

Playback::Playback(const Document& document, const Scene& scene, Clip clip)
    : scene_(&scene), clip_(std::move(clip)), still_(initial_channels(scene.rig())) {
  for (const auto& [key, value] : document.values) {
    if (const int channel = scene.channel(key); channel >= 0) still_[channel] = value;
  }
  const auto bind = [&](const Curves& curves, float weight, bool additive) {
    for (const auto& [key, curve] : curves) {
      const int channel = scene.channel(key);
      if (channel >= 0 && !curve.empty()) curves_.push_back({channel, &curve, weight, additive});
    }
  };
  bind(*clip_.curves, 1, false);
  for (const Layer& layer : clip_.layers) {
    if (!layer.muted) bind(*layer.curves, layer.weight, layer.additive);
  }
  simulated_ = SimulatedFrames::over(*this, Settings(document.settings).number("export.fps"));
}

void Playback::channels_at(float seconds, std::vector<float>& channels) const {
  channels = still_;
  for (const auto& [channel, curve, weight, additive] : curves_) {
    channels[channel] = blend_layer(channels[channel], curve->at(seconds), weight, additive);
  }
}

std::vector<float> Playback::channels_at(float seconds) const {
  std::vector<float> channels;
  channels_at(seconds, channels);
  return channels;
}

void Playback::pose_at(float seconds, Pose& pose) const { pose_at(seconds, scene_->rig().steps, pose); }

void Playback::pose_at(float seconds, std::span<const Step> steps, Pose& pose) const {
  channels_at(seconds, pose.channels);
  add_simulated(seconds, pose.channels);
  evaluate(scene_->rig(), scene_->instance.identity, pose.channels, steps, pose);
}

Pose Playback::pose_at(float seconds) const {
  Pose pose;
  pose_at(seconds, pose);
  return pose;
}

void Playback::add_simulated(float seconds, std::vector<float>& channels) const {
  if (simulated_ != nullptr) simulated_->set_channels(seconds, channels);
}

Playback Playback::keys_alone() const {
  Playback keys = *this;
  keys.simulated_ = nullptr;
  return keys;
}

std::vector<float> frame_times(float seconds, float frames_per_second) {
  std::vector<float> times{0};
  for (int frame = 1; static_cast<float>(frame) < seconds * frames_per_second + 0.01F; ++frame) {
    times.push_back(static_cast<float>(frame) / frames_per_second);
  }
  if ((seconds - times.back()) * frames_per_second > 0.01F) times.push_back(seconds);
  return times;
}

void deform_all(const Scene& scene, Pose& pose, std::vector<DeformedMesh>& meshes) {
  meshes.resize(scene.meshes.size());
  for (int m = 0; m < count(meshes); ++m) deform({scene.rig(), scene.instance.identity, pose}, m, meshes[m]);
}

std::vector<DeformedMesh> deform_all(const Scene& scene, Pose& pose) {
  std::vector<DeformedMesh> meshes;
  deform_all(scene, pose, meshes);
  return meshes;
}

TriangleMesh posed_surface(const Scene& scene, std::span<const DeformedMesh> meshes) {
  TriangleMesh surface;
  for (int m = 0; m < count(meshes); ++m)
    surface.add(meshes[m].positions, scene.rig().meshes[m].deformer->split().triangles);
  return surface;
}

}  // namespace pinion
