#include "rig/coat/body_map.h"

#include <mutex>

namespace pinion {
namespace {

constexpr int kMapsKept = 4;
// In the trunk's thickness: limbs from the thinnest to those that count as trunk; how far from the face a coat reaches
// its full size; and how far from bare skin.
constexpr float kThinnest = 0.12F, kThickest = 0.85F, kNeckRun = 0.9F, kEdgeRun = 0.3F;
constexpr float kBulkOfCoverts = 0.65F;
constexpr int kSizeBlurs = 6, kFlowBlurs = 12;

// All that a map is made from.
struct MapInputs {
  std::vector<MeshItem> meshes;
  std::vector<Mat4> placements;
  ModelledAnatomy anatomy;
  bool operator==(const MapInputs&) const = default;
};

// A bird's wing or tail, which is thin and yet has large feathers.
bool is_vane(const SkinSample& sample, const ModelledAnatomy& anatomy) {
  return anatomy.nature == Nature::bird && (sample.role == PartKind::wing || sample.role == PartKind::tail);
}

// From the nose to the tail and out along the limbs; on a bird's wing, as the air goes.
Vec3 flow_of_part(const SkinSample& sample, const ModelledAnatomy& anatomy, Vec3 tailwards) {
  const Vec3 back = anatomy.axes * -kZ;
  const Vec3 down = anatomy.axes * -kY;
  const float droop = anatomy.nature == Nature::beast || anatomy.nature == Nature::person ? 0.45F : 0.15F;
  if (sample.part < 0) return back + droop * down;
  switch (sample.role) {
    case PartKind::spine:
      return (dot(sample.outwards, tailwards) < 0 ? -sample.outwards : sample.outwards) + 0.5F * tailwards +
             droop * down + 0.2F * back;
    case PartKind::neck:
    case PartKind::jaw:
      return -sample.outwards + droop * down + 0.3F * back;
    case PartKind::wing:
      return anatomy.nature == Nature::bird ? back + 0.45F * sample.outwards : sample.outwards + 0.3F * back;
    default:
      return sample.outwards + 0.25F * back;
  }
}

}  // namespace

std::shared_ptr<const BodyMap> BodyMap::of(const Groom& groom, const BuildContext& context,
                                           const GrowthSurface& growth) {
  static std::mutex mutex;
  static std::vector<std::pair<MapInputs, std::shared_ptr<const BodyMap>>> kept;
  MapInputs inputs{context.meshes, {}, modelled_anatomy(groom, context)};
  for (const GrowthSurface::Skin& skin : growth.skins()) inputs.placements.push_back(skin.to_growth);
  {
    const std::scoped_lock lock(mutex);
    for (const auto& [from, map] : kept) {
      if (from == inputs) return map;
    }
  }
  auto map = std::make_shared<const BodyMap>(growth, inputs.anatomy);
  const std::scoped_lock lock(mutex);
  if (count(kept) == kMapsKept) kept.erase(kept.begin());
  kept.emplace_back(std::move(inputs), map);
  return map;
}

BodyMap::BodyMap(const GrowthSurface& growth, const ModelledAnatomy& anatomy)
    : survey_(growth, anatomy),
      places_(survey_.samples.size()),
      has_limbs_(std::ranges::any_of(anatomy.parts, [](const Part& part) {
        return part.kind == PartKind::arm || part.kind == PartKind::leg || part.kind == PartKind::wing ||
               part.kind == PartKind::tentacle;
      })) {
  const std::optional<HeadShape> head = find_head(survey_, anatomy);
  const BareSkin bare = find_bare_skin(growth, survey_, anatomy, head);
  bare_triangles_ = bare.triangles;
  map_sizes(bare, anatomy, head);
  map_flow(anatomy, head);
  map_zones(anatomy, head);
}

void BodyMap::map_sizes(const BareSkin& bare, const ModelledAnatomy& anatomy, const std::optional<HeadShape>& head) {
  const float trunk = survey_.trunk_thickness;
  std::vector<Vec2> shares;  // bulk and tail
  std::vector<float> thicknesses;
  std::vector<bool> edge;
  std::vector<bool> face(places_.size());
  for (int s = 0; const SkinSample& sample : survey_.samples) {
    const float bulk = std::sqrt(saturate((sample.thickness / trunk - kThinnest) / (kThickest - kThinnest)));
    shares.emplace_back(is_vane(sample, anatomy) ? kBulkOfCoverts : bulk, sample.role == PartKind::tail ? 1 : 0);
    thicknesses.push_back(is_vane(sample, anatomy) ? trunk : sample.thickness);
    edge.push_back(bare.samples[s] && !bare.hidden[s]);
    ++s;
  }
  for (const int s : head ? head->samples : std::vector<int>())
    face[s] = distance(survey_.samples[s].place, head->tip) < head->snout + head->radius;
  survey_.blur(shares, kSizeBlurs);
  survey_.blur(thicknesses, 2);
  const std::vector<float> from_edge = survey_.distances_from(edge);
  const std::vector<float> from_face = survey_.distances_from(face);
  for (int s = 0; s < count(places_); ++s) {
    places_[s] = {.bare = bare.samples[s] || bare.hidden[s],
                  .on_vane = is_vane(survey_.samples[s], anatomy),
                  .bulk = shares[s].x,
                  .past_face = saturate(from_face[s] / (kNeckRun * trunk)),
                  .inland = saturate(from_edge[s] / (kEdgeRun * trunk)),
                  .tail = shares[s].y,
                  .from_edge = from_edge[s],
                  .thickness = thicknesses[s]};
  }
}

void BodyMap::map_flow(const ModelledAnatomy& anatomy, const std::optional<HeadShape>& head) {
  const Vec3 back = anatomy.axes * -kZ;
  const Vec3 tailwards =
      anatomy.parts.empty() ? back
                            : unit_or(anatomy.parts.front().guides.front() - anatomy.parts.front().guides.back(), back);
  std::vector<Vec3> flows;
  flows.reserve(places_.size());
  for (const SkinSample& sample : survey_.samples)
    flows.push_back(unit_or(flow_of_part(sample, anatomy, tailwards), back));
  for (const int s : head ? head->samples : std::vector<int>()) {
    const SkinSample& sample = survey_.samples[s];
    if (sample.role != PartKind::ear)
      flows[s] =
          unit_or(unit_or(sample.place - head->tip, back) - 0.5F * head->ahead + anatomy.axes * kY * -0.3F, back);
  }
  survey_.blur(flows, kFlowBlurs);
  for (int s = 0; s < count(places_); ++s) places_[s].flow = flows[s];
}

void BodyMap::map_zones(const ModelledAnatomy& anatomy, const std::optional<HeadShape>& head) {
  const Vec3 dorsal = anatomy.axes * (anatomy.nature == Nature::person ? -kZ : kY);
  std::vector<Vec2> shares;  // neck and back
  for (const SkinSample& sample : survey_.samples) {
    const bool is_past_face = !head || distance(sample.place, head->tip) > head->snout + 1.5F * head->radius;
    const bool is_neck = sample.role == PartKind::neck && is_past_face;
    const float upwards = dot(sample.normal, dorsal);
    const bool is_trunk = is_neck || sample.role == PartKind::spine || sample.role == PartKind::tail;
    shares.emplace_back(is_neck ? 1 : 0, is_trunk && is_past_face && upwards > 0.1F ? 1 : 0);
  }
  survey_.blur(shares, kSizeBlurs);
  for (int s = 0; s < count(places_); ++s) {
    places_[s].on_neck = shares[s].x > 0.4F;
    places_[s].on_back = shares[s].y > 0.4F;
  }
}

BodyMap::Place BodyMap::at(const GrowthSurface& growth, const SurfacePoint& point) const {
  const Vec3 normal = growth.face_normal(point) * (is_inside_out(point.triangle) ? -1.F : 1.F);
  const int sample = survey_.nearest(growth.place(point), normal);
  Place place = sample < 0 ? Place{.bare = true, .inland = 0, .from_edge = 0} : places_[sample];
  place.bare = place.bare || bare_triangles_[point.triangle];
  return place;
}

}  // namespace pinion
