#include "core/mesh/surface_query.h"

#include <embree3/rtcore.h>

namespace pinion {
namespace {

// Triangles. With more, building the best tree takes longer than it saves.
constexpr int kMostFinelySorted = 500'000;

RTCDevice device() {
  static RTCDevice shared = rtcNewDevice(nullptr);
  if (shared == nullptr) throw Error("the ray tracing library does not support this processor");
  return shared;
}

struct NearestSearch {
  const TriangleMesh* mesh;
  Vec3 place;
  SurfaceHit best;
  const std::function<bool(int)>& counts;
};

// Most triangles that a search meets are ruled out by their box, for a small part of the cost of the nearest point.
bool box_is_beyond(Vec3 place, float reach, std::span<const Vec3> positions, const Triangle& corners) {
  const Vec3 &a = positions[corners[0]], &b = positions[corners[1]], &c = positions[corners[2]];
  const auto gap = [](float at, float p, float q, float r) {
    return square(at - std::min(std::max(at, std::min(std::min(p, q), r)), std::max(std::max(p, q), r)));
  };
  return gap(place.x, a.x, b.x, c.x) + gap(place.y, a.y, b.y, c.y) + gap(place.z, a.z, b.z, c.z) >
         1.0001F * square(reach);
}

[[gnu::flatten]] bool visit_triangle(RTCPointQueryFunctionArguments* arguments) {
  auto& search = *static_cast<NearestSearch*>(arguments->userPtr);
  if (box_is_beyond(search.place, search.best.distance, search.mesh->positions,
                    search.mesh->triangles[arguments->primID]))
    return false;
  if (search.counts && !search.counts(static_cast<int>(arguments->primID))) return false;
  try_nearer(search.place, search.mesh->positions, search.mesh->triangles, static_cast<int>(arguments->primID),
             search.best);
  return std::exchange(arguments->query->radius, search.best.distance) > search.best.distance;
}

}  // namespace

[[gnu::flatten]] void try_nearer(Vec3 place, std::span<const Vec3> positions, std::span<const Triangle> triangles,
                                 int triangle, SurfaceHit& best) {
  const auto offer = [&](Vec3 barycentric) {
    const SurfacePoint point{triangle, barycentric};
    const Vec3 position = point.interpolate(positions, triangles);
    if (const float gap = distance(position, place); gap < best.distance) best = {point, position, gap};
  };
  const Triangle& corners = triangles[triangle];
  const Vec3 a = positions[corners[0]], b = positions[corners[1]], c = positions[corners[2]];
  const Vec3 normal = unit_or(cross(b - a, c - a), Vec3(0));
  const Vec3 areas(dot(cross(b - place, c - place), normal), dot(cross(c - place, a - place), normal),
                   dot(cross(a - place, b - place), normal));
  if (areas.x > 0 && areas.y > 0 && areas.z > 0) {
    offer(areas / (areas.x + areas.y + areas.z));
    return;
  }
  const float ab = share_along(place, a, b), bc = share_along(place, b, c), ca = share_along(place, c, a);
  offer({1 - ab, ab, 0});
  offer({0, 1 - bc, bc});
  offer({ca, 0, 1 - ca});
}

SurfaceQuery::SurfaceQuery(TriangleMesh mesh) : mesh_(std::move(mesh)), scene_(rtcNewScene(device()), rtcReleaseScene) {
  rtcSetSceneFlags(scene_.get(), RTC_SCENE_FLAG_ROBUST);
  const RTCBuildQuality quality =
      count(mesh_.triangles) > kMostFinelySorted ? RTC_BUILD_QUALITY_LOW : RTC_BUILD_QUALITY_MEDIUM;
  rtcSetSceneBuildQuality(scene_.get(), quality);
  if (!mesh_.triangles.empty()) {
    RTCGeometry geometry = rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_TRIANGLE);
    std::ranges::copy(mesh_.positions,
                      static_cast<Vec3*>(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                                                 sizeof(Vec3), mesh_.positions.size())));
    std::ranges::copy(mesh_.triangles, static_cast<Triangle*>(
                                           rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                                                   sizeof(Triangle), mesh_.triangles.size())));
    rtcSetGeometryBuildQuality(geometry, quality);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene_.get(), geometry);
    rtcReleaseGeometry(geometry);
  }
  rtcCommitScene(scene_.get());
}

std::optional<SurfaceHit> SurfaceQuery::cast(const Ray& ray, float from, float to) const {
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  RTCRayHit query{.ray = {ray.origin.x, ray.origin.y, ray.origin.z, from, ray.direction.x, ray.direction.y,
                          ray.direction.z, 0, to, ~0U}};
  query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
  rtcIntersect1(scene_.get(), &context, &query);
  if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return std::nullopt;
  const Vec3 barycentric(1 - query.hit.u - query.hit.v, query.hit.u, query.hit.v);
  return SurfaceHit{{static_cast<int>(query.hit.primID), barycentric}, ray.at(query.ray.tfar), query.ray.tfar};
}

std::optional<SurfaceHit> SurfaceQuery::nearest(Vec3 place, float within,
                                                const std::function<bool(int)>& counts) const {
  RTCPointQueryContext context;
  rtcInitPointQueryContext(&context);
  RTCPointQuery query{place.x, place.y, place.z, 0, within};
  NearestSearch search{&mesh_, place, {.distance = within}, counts};
  rtcPointQuery(scene_.get(), &query, &context, visit_triangle, &search);
  return search.best.point.triangle < 0 ? std::nullopt : std::optional(search.best);
}

}  // namespace pinion
