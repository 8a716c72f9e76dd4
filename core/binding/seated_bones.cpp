#include "core/binding/seated_bones.h"

#include <map>

namespace pinion {
namespace {

constexpr float kSideBoneShare = 0.3F;
constexpr float kOutsideBy = 0.03F;  // of the model's size
constexpr float kJustOutside = 0.002F;
constexpr int kGirthRays = 24;

void close_open_ends(const SkinVolume& volume, std::vector<Bone>& bones) {
  for (Bone& bone : bones) {
    if (!bone.open_ended) continue;
    const float longest = distance(bone.start, bone.end);
    const float step = volume.solid.cell_size() / 2;
    const Ray ray{bone.start, unit_or(bone.end - bone.start, kY)};
    float reach = 0;
    while (reach < longest && volume.solid.fill_at(ray.at(reach + step)) != Solid::Fill::outside) reach += step;
    bone.end = ray.at(0.8F * reach);
  }
}

void drop_outside_bones(const SkinVolume& volume, std::vector<Bone>& bones) {
  const auto far_out = [&](Vec3 place, float margin) {
    return volume.in_air(place) && !volume.surface.nearest(place, margin * volume.size);
  };
  // A root may happen to lie just inside a tail or a belly, but its bones to targets and loose limbs run through the
  // air.
  std::map<int, float> inside_over_outside;
  for (const Bone& bone : bones) {
    for (const float share : {0.2F, 0.4F, 0.6F, 0.8F}) {
      const float length = bone.is_top ? distance(bone.start, bone.end) : 0;
      inside_over_outside[bone.joint] +=
          length > 0 && far_out(mix(bone.start, bone.end, share), kJustOutside) ? -length : length;
    }
  }
  std::vector<Bone> kept = bones;
  std::erase_if(kept, [&](const Bone& bone) {
    if (bone.is_top) {
      const bool is_shallow = volume.surface.nearest(bone.start, kOutsideBy * volume.size).has_value();
      return far_out(bone.start, kJustOutside) || (is_shallow && inside_over_outside[bone.joint] < 0);
    }
    return far_out(bone.start, kOutsideBy) && far_out(bone.end, kOutsideBy) &&
           far_out((bone.start + bone.end) / 2.F, kOutsideBy);
  });
  if (!kept.empty()) bones = std::move(kept);
}

// A joint with several children mostly moves what lies along the way to the one straight ahead; the bones to the
// others, such as from the hips to each thigh, stop short.
void shorten_side_bones(std::vector<Bone>& bones) {
  std::map<int, std::pair<Vec3, int>> sums;
  for (const Bone& bone : bones) {
    sums[bone.joint].first += bone.end - bone.start;
    ++sums[bone.joint].second;
  }
  for (Bone& bone : bones) {
    const auto& [sum, children] = sums[bone.joint];
    if (children > 1 && !bone.is_prop && std::abs(dot(unit_or(sum, kY), unit_or(bone.end - bone.start, kY))) < 0.6F)
      bone.end = mix(bone.start, bone.end, kSideBoneShare);
  }
}

SeatedBone seated(const SkinVolume& volume, const Bone& bone) {
  const Quat frame = look_along(bone.end - bone.start, kY);
  std::array<float, kGirthRays> widths{};
  std::map<int, int> hits;  // by piece
  for (int i = 0; i < kGirthRays; ++i) {
    const float share = (static_cast<float>(i) + 0.5F) / kGirthRays;
    const Vec3 across = frame * angleAxis(5 * kPi * share, kZ) * kX;
    const Vec3 start = mix(bone.start, bone.end, 0.2F + 0.6F * share);
    const std::optional<SurfaceHit> one = volume.surface.cast({start, across});
    const std::optional<SurfaceHit> other = volume.surface.cast({start, -across});
    // A ray that leaves by a hole goes as far as its partner.
    if (one || other) widths[i] = (one ? one : other)->distance + (other ? other : one)->distance;
    if (one) ++hits[volume.piece_of_triangle(one->point.triangle)];
    if (other) ++hits[volume.piece_of_triangle(other->point.triangle)];
  }
  std::ranges::sort(widths);
  SeatedBone result{bone, widths[kGirthRays / 3] / 2};
  const auto most = std::ranges::max_element(hits, {}, [](const auto& piece) { return piece.second; });
  if (most != hits.end() && most->second > 2 * kGirthRays / 3) result.piece = most->first;
  return result;
}

}  // namespace

std::vector<SeatedBone> seat_bones(const SkinVolume& volume, std::vector<Bone> bones) {
  close_open_ends(volume, bones);
  drop_outside_bones(volume, bones);
  shorten_side_bones(bones);
  std::vector<SeatedBone> result;
  result.reserve(bones.size());
  for (const Bone& bone : bones) result.push_back(seated(volume, bone));
  return result;
}

}  // namespace pinion
