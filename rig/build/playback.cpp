#include "rig/build/playback.h"

#include "core/schedule/evaluate.h"
#include "rig/document/names.h"

namespace pinion {

std::vector<Clip> all_clips(const Document& document, const Scene& scene, Notes* notes) {
  UniqueNames names;
  std::vector<Clip> generated, clips;
  for (const Clip& made : scene.clips) {
    // Modules of several creatures each add their curves to the one clip of that name.
    Clip* clip = find_by_name(generated, made.name);
    if (clip == nullptr) {
      generated.push_back(made);
      names.claim(made.name);
    } else {
      clip->curves.edit().insert(made.curves->begin(), made.curves->end());
      clip->seconds = std::max(clip->seconds, made.seconds);
    }
  }
  for (const Clip& authored : document.clips) {
    if (authored.generated.empty()) {
      clips.push_back(authored);
      clips.back().name = names.claim(authored.name);
      if (notes != nullptr && clips.back().name != authored.name) {
        notes->push_back(
            fmt::format("the clip '{}' is now '{}', because another has its name", authored.name, clips.back().name));
      }
      continue;
    }
    for (Clip& clip : generated) {
      if (clip.generated != authored.generated) continue;
      for (const auto& [key, curve] : *authored.curves) clip.curves.edit()[key] = curve;
      clip.layers = authored.layers;
      clip.loops = authored.loops;
      if (authored.seconds > 0) clip.seconds = authored.seconds;
    }
  }
  append(clips, generated);
  return clips;
}

Clip clip_named(const Document& document, const Scene& scene, const std::string& name) {
  const std::vector<Clip> clips = all_clips(document, scene);
  if (const Clip* found = find_by_name(clips, name)) return *found;
  std::string known;
  for (const Clip& clip : clips) known += (known.empty() ? "the clips are " : ", ") + clip.name;
  throw Error("there is no clip '{}'; {}", name, known.empty() ? "there are no clips" : known);
}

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

void Playback::pose_at(float seconds, Pose& pose) const {
  channels_at(seconds, pose.channels);
  evaluate(scene_->rig(), scene_->instance.identity, pose.channels, pose);
}

Pose Playback::pose_at(float seconds) const {
  Pose pose;
  pose_at(seconds, pose);
  return pose;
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
