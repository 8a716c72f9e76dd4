#include "viewport/instance_renderer.h"

#include "core/parallel.h"
#include "rig/common/instances/instance_set.h"
#include "viewport/expression_fit.h"

namespace pinion {

// Laid over the attributes that a coat's feathers use.
struct MemberInstance {
  Vec3 starts;  // its first matrix, the number of its shape, and its first dye
  Vec4 unused_rotation;
  Vec3 unused_size;
  Vec2 unused_bend;
  Vec3 tint;
};

namespace {

enum MemberAttribute { kMemberUv = 2, kMemberColour = 3, kMemberInstance = 5, kMemberJoints = 10, kMemberWeights = 11 };
constexpr float kErrorPixels = 1.5F;
constexpr int kPaletteUnit = Material::kMaps + 2, kShapeUnit = kPaletteUnit + 1;
constexpr int kDyeUnit = kShapeUnit + 1, kShadeUnit = kDyeUnit + 1, kFieldUnit = kShadeUnit + 1;
constexpr std::size_t kMostShapeTexels = 1 << 23;

bool is_in_view(const Mat4& view_projection, Vec3 centre, float radius) {
  const Mat4 rows = transpose(view_projection);
  for (int side = 0; side < 4; ++side) {
    const Vec4 plane = rows[3] + rows[side / 2] * (side % 2 == 0 ? 1.F : -1.F);
    if (dot(plane, Vec4(centre, 1)) < -radius * length(Vec3(plane))) return false;
  }
  return true;
}

void filter_smoothly(const gl::Texture& texture) {
  constexpr int kCoarsestLevel = 3;  // coarser ones would mix the islands of an atlas
  texture.bind(0);
  glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, kCoarsestLevel);
}

}  // namespace

struct InstanceRenderer::DyeTextures {
  explicit DyeTextures(std::shared_ptr<const DyeMap> source)
      : map(std::move(source)), shades(map->shades), fields(map->fields) {
    filter_smoothly(shades);
    filter_smoothly(fields);
  }
  std::shared_ptr<const DyeMap> map;
  gl::Texture shades;
  gl::Texture fields;
};

struct InstanceRenderer::Seen {
  int member;
  bool in_view;
  float allowed_error;
  MemberPose pose;
  std::vector<Dye> dyes;
};

// One level of one mesh, with the shapes of the members that have shown at it.
struct InstanceRenderer::Batch {
  struct Shape {
    int slot;
    std::vector<float> shares;
    ExpressionFit fit;
  };
  struct Draw {
    int slot;
    Material material;
    std::vector<MemberInstance> instances;
    std::shared_ptr<const DyeTextures> dyed;
  };
  std::shared_ptr<const InstanceSet> instances;
  std::shared_ptr<const Deformer> deformer;
  gl::Vertices vertices;
  gl::BufferTexture shapes, palettes, dyes;
  std::vector<Draw> draws;   // of this picture
  std::vector<Vec4> texels;  // for each shape and vertex, a position and a normal
  std::map<int, Shape> by_member;
  std::vector<std::shared_ptr<const DyeTextures>> textures;  // for each slot
  int idle_frames = 0;
};

InstanceRenderer::InstanceRenderer() = default;
InstanceRenderer::~InstanceRenderer() = default;

std::shared_ptr<const InstanceRenderer::DyeTextures> InstanceRenderer::textures_of(
    const std::shared_ptr<const DyeMap>& map) {
  if (!map) return nullptr;
  std::shared_ptr<const DyeTextures>& textures = dye_textures_[map.get()];
  if (!textures) textures = std::make_shared<DyeTextures>(map);
  return textures;
}

InstanceRenderer::Batch& InstanceRenderer::batch_for(const std::shared_ptr<const InstanceSet>& instances, int variants,
                                                     int mesh, int level) {
  std::unique_ptr<Batch>& batch = batches_[{instances.get(), variants, mesh, level}];
  if (!batch) {
    batch = std::make_unique<Batch>();
    batch->instances = instances;
    batch->deformer = instances->variant_sets[variants]->levels[mesh][level].deformer;
    const SplitMesh& split = batch->deformer->split();
    std::vector<Vec4> joints(split.positions.size()), weights(split.positions.size());
    for (int v = 0; v < count(joints); ++v) {
      for (int k = 0; k < 4; ++k) {
        joints[v][k] = static_cast<float>(batch->deformer->weights_of(v)[k].joint);
        weights[v][k] = batch->deformer->weights_of(v)[k].weight;
      }
      weights[v] /= dot(weights[v], Vec4(1));
    }
    gl::Vertices& vertices = batch->vertices;
    vertices.set(kMemberUv, split.uvs);
    vertices.set(kMemberColour, split.colours);
    vertices.set(kMemberJoints, joints);
    vertices.set(kMemberWeights, weights);
    vertices.set_triangles(split.triangles);
    for (const Variants::Paint& paint : instances->variant_sets[variants]->paints[mesh])
      batch->textures.push_back(textures_of(paint.map));
  }
  batch->idle_frames = 0;
  return *batch;
}

// Gives the number of each member's shape.
std::vector<int> InstanceRenderer::upload_shapes(Batch& batch, int mesh, std::span<const Seen* const> members) {
  const InstanceSet& instances = *batch.instances;
  const Variants& variants = instances.variants_of(members.front()->member);
  const SplitMesh& split = batch.deformer->split();
  const int vertices = count(split.positions), joints = count(variants.prototype->joints_of(mesh));

  if (batch.texels.size() > kMostShapeTexels && count(batch.by_member) > 2 * count(members)) {
    batch.texels.clear();
    batch.by_member.clear();
  }
  std::vector<int> slots(members.size()), stale;
  for (int i = 0; i < count(members); ++i) {
    const std::vector<float>& shares = members[i]->pose.shares[mesh];
    const bool is_plain = variants.traits.empty() && shares.empty();
    const auto [entry, is_new] =
        batch.by_member.try_emplace(is_plain ? -1 : members[i]->member, Batch::Shape{count(batch.by_member), shares});
    if (is_new || std::exchange(entry->second.shares, shares) != shares) stale.push_back(i);
    slots[i] = entry->second.slot;
  }
  batch.texels.resize(std::size_t{2} * vertices * batch.by_member.size());
  parallel_ranges(count(stale), 4, [&](int begin, int end) {
    const Palette unmoved{.matrices = std::vector(joints, Mat4(1))};
    DeformedMesh shape;
    for (const int i : std::span(stale).subspan(begin, end - begin)) {
      const Member& member = instances.members[members[i]->member];
      const std::vector<float>& expression = members[i]->pose.shares[mesh];
      std::vector<float> shares = expression;
      append(shares, member.values);
      batch.deformer->deform(unmoved, shares, shape);
      // At any coarser level, the fit is too small to see.
      if (!expression.empty() && batch.deformer == variants.levels[mesh].front().deformer)
        batch.by_member.at(members[i]->member).fit.apply(variants, member, mesh, expression, shape.positions);
      Vec4* texel = &batch.texels[std::size_t{2} * vertices * slots[i]];
      for (int v = 0; v < vertices; ++v) {
        *texel++ = {shape.positions[v], 1};
        *texel++ = {shape.normals[v], 0};
      }
    }
  });
  if (!stale.empty()) batch.shapes.set(batch.texels);
  return slots;
}

void InstanceRenderer::upload_palettes(Batch& batch, int mesh, std::span<const Seen* const> members) {
  const InstanceSet& instances = *batch.instances;
  const Variants& variants = instances.variants_of(members.front()->member);
  const int joints = count(variants.prototype->joints_of(mesh));
  std::vector<Vec4> rows(std::size_t{3} * joints * members.size());
  parallel_ranges(count(members), 32, [&](int begin, int end) {
    Palette palette;
    for (int i = begin; i < end; ++i) {
      member_palette(variants, instances.members[members[i]->member], mesh, members[i]->pose, palette);
      for (int j = 0; j < joints; ++j)
        std::copy_n(&std::as_const(palette.matrices[j] = transpose(palette.matrices[j]))[0], 3,
                    &rows[3 * (i * joints + j)]);
    }
  });
  batch.palettes.set(rows);
}

void InstanceRenderer::fill_batch(Batch& batch, int chosen, int mesh, std::span<const Seen* const> members) {
  constexpr Vec3 kChosenColour{1, 0.45F, 0.08F};
  const InstanceSet& instances = *batch.instances;
  const Variants& variants = instances.variants_of(members.front()->member);
  const int joints = count(variants.prototype->joints_of(mesh));
  const std::vector<int> shapes = upload_shapes(batch, mesh, members);
  upload_palettes(batch, mesh, members);

  for (int slot = 0; slot < batch.deformer->split().slot_count(); ++slot) {
    // By the material's variant, and whether it is dyed through its map.
    std::map<std::pair<int, bool>, std::vector<MemberInstance>> groups;
    for (int i = 0; i < count(members); ++i) {
      const Member& member = instances.members[members[i]->member];
      const Look look = look_of(variants, member, members[i]->dyes, mesh, slot);
      groups[{look.variant, look.map != nullptr}].push_back(
          {.starts = Vec3(i * joints, shapes[i], i * count(variants.regions)),
           .tint = member.number == chosen ? mix(look.colour, kChosenColour, 0.5F) : look.colour});
    }
    for (auto& [key, group] : groups) {
      Material material = variants.paints[mesh][slot].variants[key.first];
      material.colour = {1, 1, 1, material.colour.a};
      batch.draws.push_back({slot, std::move(material), std::move(group), key.second ? batch.textures[slot] : nullptr});
    }
  }
  if (std::ranges::none_of(batch.draws, [](const Batch::Draw& draw) { return draw.dyed != nullptr; })) return;
  std::vector<Vec4> rows;
  for (const Seen* one : members) {
    for (const Dye& dye : one->dyes)
      append(rows,
             std::array{Vec4(dye.colour, dye.mark_bias), Vec4(dye.mark_colour, dye.mark_strength), dye.mark_weights});
  }
  batch.dyes.set(rows);
}

void InstanceRenderer::draw(const UseMaterial& use_material) const {
  for (const auto& [key, batch] : batches_) {
    const SplitMesh& split = batch->deformer->split();
    for (const auto& [slot, material, instances, dyed] : batch->draws) {
      const gl::Program* program = use_material(*batch->instances, material, dyed ? "MEMBER DYED" : "MEMBER");
      if (program == nullptr) break;
      batch->palettes.bind(kPaletteUnit);
      batch->shapes.bind(kShapeUnit);
      program->set("palettes", kPaletteUnit);
      program->set("shapes", kShapeUnit);
      program->set("member_vertices", count(split.positions));
      if (dyed) {
        batch->dyes.bind(kDyeUnit);
        dyed->shades.bind(kShadeUnit);
        dyed->fields.bind(kFieldUnit);
        program->set("dyes", kDyeUnit);
        program->set("dye_shades", kShadeUnit);
        program->set("dye_fields", kFieldUnit);
      }
      batch->vertices.set_instances(kMemberInstance, instances, {3, 4, 3, 2, 3});
      batch->vertices.draw(split.slot_starts[slot], count(split.slot_triangles(slot)), count(instances));
    }
  }
}

void InstanceRenderer::lay_out(const Picture& picture, bool shadows) {
  counts_ = {};
  for (auto& [key, batch] : batches_) {
    ++batch->idle_frames;
    batch->draws.clear();
  }
  const Mat4 view_projection = picture.camera.projection() * picture.camera.view();
  for (const Picture::PlacedInstanceSet& placed : picture.instance_sets) {
    const InstanceSet& instances = *placed.instances;
    std::vector<Seen> seen;
    for (int m = 0; m < count(instances.members); ++m) {
      if (instances.left_out[m]) continue;
      // A pose may reach beyond the ball that holds the rest pose.
      const auto [centre, radius] = member_ball(instances, m, placed.seconds);
      if (is_in_view(view_projection, centre, 1.6F * radius))
        seen.push_back({m, true,
                        picture.camera.in_front(centre)
                            ? kErrorPixels * picture.camera.metres_per_pixel(centre) / instances.members[m].size
                            : 0});
      else if (shadows && is_in_view(view_projection, centre, 6 * radius))
        seen.push_back({m, false, kInfinity});
    }
    parallel_each(count(seen), 16, [&](int i) {
      pose_member(instances, seen[i].member, placed.seconds, seen[i].pose);
      seen[i].dyes = instances.variants_of(seen[i].member).dyes_of(instances.members[seen[i].member]);
    });
    counts_.members += static_cast<int>(std::ranges::count(seen, true, &Seen::in_view));

    std::map<std::array<int, 3>, std::vector<const Seen*>> groups;
    for (const Seen& one : seen) {
      const Variants& variants = instances.variants_of(one.member);
      for (int mesh = 0; mesh < count(variants.levels); ++mesh) {
        int level = count(variants.levels[mesh]) - 1;
        while (level > 0 && variants.levels[mesh][level].error > one.allowed_error) --level;
        if (!instances.wears(one.member, mesh)) continue;
        groups[{instances.members[one.member].variants, mesh, level}].push_back(&one);
        if (one.in_view) counts_.triangles += count(variants.levels[mesh][level].deformer->split().triangles);
      }
    }
    for (const auto& [key, members] : groups)
      fill_batch(batch_for(placed.instances, key[0], key[1], key[2]), placed.chosen, key[1], members);
  }
  std::erase_if(batches_, [](const auto& entry) { return entry.second->idle_frames > 8; });
  std::erase_if(dye_textures_, [](const auto& entry) { return entry.second.use_count() == 1; });
}

}  // namespace pinion
