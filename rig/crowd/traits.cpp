#include "rig/crowd/traits.h"

#include "core/mesh/surface_query.h"

namespace pinion {
namespace {

// From a mesh's own space to the world at rest, for one vertex.
class RestMap {
 public:
  explicit RestMap(const Prototype& prototype) : prototype_(&prototype), palettes_(prototype.baked.meshes.size()) {
    for (int m = 0; m < count(palettes_); ++m) {
      for (int j = 0; j < count(prototype.joints_of(m)); ++j)
        palettes_[m].matrices.push_back(prototype.rest_worlds[prototype.joints_of(m)[j]] *
                                        prototype.inverse_bind(m, j));
    }
  }
  Mat4 at(int mesh, int vertex) const {
    return skinning_matrix(palettes_[mesh], prototype_->baked.meshes[mesh].deformer->weights_of(vertex));
  }

  // A field of offsets in the world, as one in each mesh's own space.
  template <class Field>
  auto in_meshes(Field field) const {
    return [*this, field = std::move(field)](int mesh, int vertex, Vec3 place) {
      const Mat4 matrix = at(mesh, vertex);
      const Vec3 offset = field(transform_point(matrix, place));
      return offset == Vec3(0) ? offset : transform_vector(inverse_affine(matrix), offset);
    };
  }

 private:
  const Prototype* prototype_;
  std::vector<Palette> palettes_;
};

// For the left one of a pair, and a place in the creature's own axes from the feature.
float one_sided_weight(const ShapeFeature& feature, const Transform& frame, Vec3 from_feature) {
  float weight = 1 - smoothstep(0.25F, 1.F, length(from_feature / max(feature.reach, Vec3(1e-9F))));
  const Vec3 place = feature.place + frame.rotation * from_feature;
  for (const ShapeFeature::Dab& dab : feature.dabs) {
    if (length_squared(place - dab.place) < square(dab.radius))
      weight =
          mix(weight, dab.weight, dab.strength * (1 - smoothstep(0.3F, 1.F, distance(place, dab.place) / dab.radius)));
  }
  return weight;
}

template <class Visit>
void each_side(const ShapeFeature& feature, const Transform& frame, Vec3 place, Visit visit) {
  const Plane plane{frame.translation, frame.rotation * kX};
  visit(conjugate(frame.rotation) * (place - feature.place), 1.F);
  if (feature.pair) visit(conjugate(frame.rotation) * (plane.mirror(place) - feature.place), -1.F);
}

// A joint goes as the skin that it moves does, the nearest skin most.
std::vector<Vec3> joints_under_shapes(const Prototype& prototype, const RestMap& rest,
                                      const std::vector<MorphTarget>& shapes) {
  std::vector<Vec4> sums(prototype.parents.size(), Vec4(0));
  const float near = square(0.02F * prototype.bounds.diagonal());
  for (int m = 0; m < count(shapes); ++m) {
    const BakedScene::Mesh& mesh = prototype.baked.meshes[m];
    const std::vector<Vec3>& positions = mesh.deformer->mesh().positions;
    for (int v = 0, i = 0; v < count(positions) && !mesh.joints.empty(); ++v) {
      const Mat4 matrix = rest.at(m, v);
      const Vec3 offset = i < count(shapes[m].vertices) && shapes[m].vertices[i] == v
                              ? transform_vector(matrix, shapes[m].offsets[i++])
                              : Vec3(0);
      for (const auto& [joint, weight] : used(mesh.deformer->weights_of(v))) {
        const int node = mesh.joints[joint];
        sums[node] +=
            Vec4(offset, 1) * (weight / square(near + length_squared(transform_point(matrix, positions[v]) -
                                                                     origin_of(prototype.rest_worlds[node]))));
      }
    }
  }
  std::vector<Vec3> moves(sums.size()), locals(sums.size(), Vec3(0));
  for (int n = 0; n < count(sums); ++n) {
    const int parent = prototype.parents[n];
    moves[n] = sums[n].w > 0 ? Vec3(sums[n]) / sums[n].w : parent < 0 ? Vec3(0) : moves[parent];
    locals[n] = parent < 0 ? moves[n]
                           : transform_vector(inverse_affine(prototype.rest_worlds[parent]), moves[n] - moves[parent]);
  }
  return locals;
}

}  // namespace

std::vector<std::vector<Mat4>> bind_worlds(const Prototype& prototype) {
  std::vector<std::vector<Mat4>> all;
  for (const BakedScene::Mesh& mesh : prototype.baked.meshes) {
    std::vector<Mat4>& worlds = all.emplace_back(prototype.rest_worlds);
    if (mesh.joints.empty()) continue;
    const Mat4 from_world = inverse_affine(prototype.rest_worlds[mesh.joints.front()] * mesh.inverse_binds.front());
    for (int n = 0; n < count(worlds); ++n) {
      const int joint = index_of(mesh.joints, n), parent = prototype.parents[n];
      worlds[n] = joint >= 0 ? inverse_affine(mesh.inverse_binds[joint])
                             : (parent < 0 ? from_world : worlds[parent]) * to_matrix(prototype.baked.nodes[n].local);
    }
  }
  return all;
}

void move_binds(const Prototype& prototype, const std::vector<std::vector<Mat4>>& bound, Trait& trait) {
  trait.binds.assign(bound.size(), {});
  for (int m = 0; m < count(bound); ++m) {
    std::vector<Vec3> moves(trait.joints.size());
    for (int n = 0; n < count(moves); ++n) {
      const int parent = prototype.parents[n];
      const Mat4 above = parent < 0 ? bound[m][n] * inverse_affine(prototype.rest_worlds[n]) : bound[m][parent];
      moves[n] = (parent < 0 ? Vec3(0) : moves[parent]) + transform_vector(above, trait.joints[n]);
    }
    for (const int node : prototype.joints_of(m))
      trait.binds[m].push_back(prototype.baked.meshes[m].joints.empty() ? Vec3(0) : moves[node]);
  }
}

void sample_field(const Prototype& prototype, Trait& trait) {
  const float least = 1e-6F * prototype.bounds.diagonal();
  trait.shapes.assign(prototype.baked.meshes.size(), {});
  for (int m = 0; m < count(trait.shapes); ++m) {
    const std::vector<Vec3>& positions = prototype.baked.meshes[m].deformer->mesh().positions;
    for (int v = 0; v < count(positions); ++v) {
      const Vec3 offset = trait.field(m, v, positions[v]);
      if (length(offset) > least) {
        trait.shapes[m].vertices.push_back(v);
        trait.shapes[m].offsets.push_back(offset);
      }
    }
  }
}

float feature_weight(const ShapeFeature& feature, const Transform& frame, Vec3 place) {
  float sum = 0;
  each_side(feature, frame, place, [&](Vec3 from, float) { sum += one_sided_weight(feature, frame, from); });
  return saturate(sum);
}

Trait feature_trait(const Prototype& prototype, const ShapeFeature& feature) {
  Trait trait{.name = feature.name, .kind = Trait::Kind::feature, .bounds = {-1, 1}};
  trait.field = RestMap(prototype).in_meshes([feature, frame = prototype.body.frame](Vec3 place) {
    Vec3 offset(0);
    each_side(feature, frame, place, [&](Vec3 from, float sign) {
      offset += (feature.move + feature.grow * from) * Vec3(sign, 1, 1) * one_sided_weight(feature, frame, from);
    });
    return frame.rotation * offset;
  });
  sample_field(prototype, trait);
  return trait;
}

Trait shape_trait(const Prototype& prototype, std::string name, Trait::Kind kind,
                  std::span<const MorphTarget* const> targets) {
  const RestMap rest(prototype);
  TriangleMesh surface;
  auto offsets = std::make_shared<std::vector<Vec3>>();
  for (int m = 0; m < count(targets); ++m) {
    if (targets[m] == nullptr) continue;
    const Mesh& mesh = prototype.baked.meshes[m].deformer->mesh();
    const int first = count(*offsets);
    std::vector<Vec3> places(mesh.positions.size());
    for (int v = 0; v < count(places); ++v) places[v] = transform_point(rest.at(m, v), mesh.positions[v]);
    surface.add(places, vertex_triangles(mesh));
    offsets->resize(surface.positions.size(), Vec3(0));
    for (int i = 0; i < count(targets[m]->vertices); ++i)
      (*offsets)[first + targets[m]->vertices[i]] =
          transform_vector(rest.at(m, targets[m]->vertices[i]), targets[m]->offsets[i]);
  }

  Trait trait{.name = std::move(name), .kind = kind};
  trait.field = rest.in_meshes([offsets, query = std::make_shared<SurfaceQuery>(std::move(surface))](Vec3 place) {
    const std::optional<SurfaceHit> near = query->nearest(place);
    return near ? near->point.interpolate(*offsets, query->mesh().triangles) : Vec3(0);
  });
  sample_field(prototype, trait);
  for (int m = 0; m < count(targets); ++m) {
    if (targets[m] != nullptr) trait.shapes[m] = {1, targets[m]->vertices, targets[m]->offsets};
  }
  trait.joints = joints_under_shapes(prototype, rest, trait.shapes);
  move_binds(prototype, bind_worlds(prototype), trait);
  return trait;
}

}  // namespace pinion
