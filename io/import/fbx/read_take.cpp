#include <set>

#include "io/import/fbx/fbx_parts.h"
#include "io/limits.h"

namespace pinion::fbx {
namespace {

struct Animated {
  int owner;  // a model, or the node of a mesh
  int part;   // of the model, or the mesh's morph
  int axis;   // -1 for a morph
  AnimationCurve curve;
};

std::set<const Object*> curve_nodes_of(const Object& stack, Notes& notes) {
  std::set<const Object*> nodes;
  for (const Object* layer : stack.children_of("AnimationLayer")) {
    const std::vector<const Object*> own = layer->children_of("AnimationCurveNode");
    if (nodes.empty())
      nodes.insert(own.begin(), own.end());
    else if (!own.empty())
      notes.push_back(fmt::format("the layer '{}' of the take '{}' is not read; merge the layers before saving",
                                  layer->name, stack.name));
  }
  return nodes;
}

std::vector<Animated> animated_in(const Object& stack, std::span<const ModelNode> models, const MorphChannels& channels,
                                  Notes& notes) {
  const std::set<const Object*> in_take = curve_nodes_of(stack, notes);
  std::vector<Animated> all;
  const auto add = [&](const Object& curve_node, int owner, int part, bool is_morph) {
    if (!in_take.contains(&curve_node)) return;
    for (const auto& [curve, component] : curve_node.children) {
      const int axis = is_morph ? -1 : index_of(std::array{"d|X", "d|Y", "d|Z"}, component);
      if (curve->type() != "AnimationCurve" || (axis < 0 && !is_morph)) continue;
      if (AnimationCurve keys(*curve->record); !keys.empty()) all.push_back({owner, part, axis, std::move(keys)});
      const std::string beyond = curve->record->child("Post-Extrapolation").child("Type").text(0),
                        note =
                            fmt::format("the take '{}' has curves that repeat past their keys; bake them before saving",
                                        stack.name);
      if (!beyond.empty() && beyond != "C" && !contains(notes, note)) notes.push_back(note);
    }
  };
  for (int m = 0; m < count(models); ++m) {
    for (const auto& [child, property] : models[m].object->children) {
      if (const int part = index_of(ModelNode::kProperties, property); part >= 0) add(*child, m, part, false);
    }
  }
  for (const auto& [channel, place] : channels) {
    for (const Object::Link& link : channel->children) add(*link.object, place.first, place.second, true);
  }
  return all;
}

// The keys within the take, and every frame between them: four times a frame where curves are sparse.
std::vector<double> moments_of(const Object& stack, const std::vector<Animated>& animated, const RawScene& raw) {
  double step = 1.0 / raw.frames_per_second;
  if (std::ranges::any_of(animated, [&](const Animated& each) { return each.curve.curves_between(step); })) step /= 4;
  std::vector<double> moments;
  for (const Animated& each : animated) each.curve.add_moments(moments);
  std::ranges::sort(moments);
  double first = moments.front(), last = moments.back();
  const double start = stack.number("LocalStart", 0) / kTicksPerSecond,
               stop = stack.number("LocalStop", 0) / kTicksPerSecond;
  if (stop > start && stop >= first && start <= last) {
    first = std::max(first, start);
    last = std::min(last, stop);
  }
  std::erase_if(moments, [&](double moment) { return moment < first || moment > last; });
  limits::require((last - first) / step * static_cast<double>(animated.size() + raw.nodes.size()), limits::kKeys,
                  "keys");
  for (int frame = 0; first + frame * step < last; ++frame) moments.push_back(first + frame * step);
  moments.push_back(last);
  std::ranges::sort(moments);
  moments.erase(std::unique(moments.begin(), moments.end(), [](double a, double b) { return b - a < 2 * kSameTime; }),
                moments.end());
  limits::require(static_cast<double>(moments.size()) * static_cast<double>(animated.size() + raw.nodes.size()),
                  limits::kKeys, "keys");
  return moments;
}

std::vector<int> moving_nodes(std::span<const ModelNode> models, const std::vector<Animated>& animated) {
  std::vector<bool> moves(models.size()), scales(models.size());
  for (const Animated& each : animated) {
    if (each.axis >= 0) {
      moves[each.owner] = true;
      scales[each.owner] = scales[each.owner] || each.part == ModelNode::scale;
    }
  }
  std::vector<int> nodes;
  for (int m = 0; m < count(models); ++m) {
    if (models[m].inheritance != ModelNode::whole && models[m].parent >= 0 && scales[models[m].parent])
      moves[m] = scales[m] = true;
    if (moves[m] && models[m].unscaler >= 0) nodes.push_back(models[m].unscaler);
    if (moves[m]) nodes.push_back(models[m].node);
  }
  return nodes;
}

}  // namespace

RawScene::Clip read_take(const Object& stack, std::span<const ModelNode> models, const MorphChannels& channels,
                         const RawScene& raw, Notes& notes) {
  using Track = RawScene::Track;
  RawScene::Clip clip{stack.name};
  // Blender calls its takes "object|action".
  if (const std::size_t bar = clip.name.find('|');
      bar != std::string::npos && find_by_name(raw.nodes, clip.name.substr(0, bar)) != nullptr)
    clip.name.erase(0, bar + 1);
  const std::vector<Animated> animated = animated_in(stack, models, channels, notes);
  if (animated.empty()) return clip;
  const std::vector<double> moments = moments_of(stack, animated, raw);
  clip.start_seconds = static_cast<float>(moments.front());
  std::vector<float> times(moments.size());
  std::ranges::transform(moments, times.begin(),
                         [&](double moment) { return static_cast<float>(moment - moments.front()); });

  const std::vector<int> nodes = moving_nodes(models, animated);
  for (const int node : nodes) {
    for (const Track::Path path : {Track::Path::translation, Track::Path::rotation, Track::Path::scale})
      clip.tracks.push_back({.path = path, .node = node, .times = times});
  }
  std::vector<ModelNode::Parts> parts(models.size());
  std::ranges::transform(models, parts.begin(), &ModelNode::parts);
  std::vector<Transform> locals(raw.nodes.size());
  for (const double moment : moments) {
    for (const Animated& each : animated) {
      if (each.axis >= 0) parts[each.owner][each.part][each.axis] = each.curve.at(moment);
    }
    place_models(models, parts, locals);
    for (int i = 0; i < count(nodes); ++i) {
      const auto& [translation, turn, scale] = locals[nodes[i]];
      clip.tracks[3 * i].values.emplace_back(translation, 0);
      clip.tracks[3 * i + 1].values.emplace_back(turn.x, turn.y, turn.z, turn.w);
      clip.tracks[3 * i + 2].values.emplace_back(scale, 0);
    }
  }
  for (const Animated& each : animated) {
    if (each.axis >= 0) continue;
    clip.tracks.push_back({.path = Track::Path::morph, .node = each.owner, .morph = each.part, .times = times});
    for (const double moment : moments) clip.tracks.back().values.emplace_back(each.curve.at(moment) / 100);
  }
  return clip;
}

}  // namespace pinion::fbx
