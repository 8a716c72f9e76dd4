#include "viewport/light_rig.h"

#include <glm/ext/matrix_clip_space.hpp>

#include "rig/common/instances/instance_set.h"
#include "rig/stage/composite.h"

namespace pinion {
namespace {

constexpr int kGoboSize = 512;

Box box_around(const Picture& picture) {
  Box box;
  for (const Picture::Item& item : picture.items) {
    for (const Vec3 position : item.deformed->positions) box.add(position);
  }
  for (const Picture::PlacedInstanceSet& placed : picture.instance_sets) {
    for (const Vec3 position : instances_outline(*placed.instances, placed.seconds)) box.add(position);
  }
  return box;
}

// From a point light's own space to that of one of its six maps, as the shader's `on_map` has them.
Mat4 to_face(int face) {
  const Mat3 axes(1);
  const int axis = face / 2;
  const float side = face % 2 == 0 ? -1 : 1;
  return {transpose(Mat3(-side * axes[(axis + 1) % 3], axes[(axis + 2) % 3], -side * axes[axis]))};
}

// Where its shadow map is seen from, and that map's half width, near and far.
std::pair<Vec3, Vec3> map_for(const Light& light, const Camera& camera, const Box& box) {
  const float radius = 0.56F * std::max(box.diagonal(), 1e-6F);
  if (light.kind == LightKind::sun) {
    // Over wide ground, the map goes where the camera looks.
    const float seen = 1.2F * length(camera.size) * camera.metres_per_pixel(camera.target);
    const Vec3 middle = seen < radius ? camera.target : box.centre();
    const float depth = radius + distance(middle, box.centre());
    return {middle, {std::min(seen, radius), -depth, depth}};
  }
  const float near = 0.01F * light.aim.distance;
  return {light.aim.place,
          {light.kind == LightKind::spot ? std::tan(light.half_cone) : 1, near,
           distance(light.aim.place, box.centre()) + radius + 2 * near}};
}

}  // namespace

void LightRig::load_gobos(std::vector<Image> images) {
  if (images == gobo_images_) return;
  std::vector<std::uint8_t> texels;
  for (const Image& image : images) {
    const Pixels pixels = decode_image(*image.bytes, image.name);
    for (int i = 0; i < kGoboSize * kGoboSize; ++i) {
      const Vec4 value =
          sample_pixels(pixels, (Vec2(i % kGoboSize, i / kGoboSize) + 0.5F) / static_cast<float>(kGoboSize));
      for (int k = 0; k < 4; ++k) texels.push_back(static_cast<std::uint8_t>(std::lround(255 * value[k])));
    }
  }
  gobos_.set_colours(kGoboSize, count(images), texels.data());
  gobo_images_ = std::move(images);
}

void LightRig::set_up(const Picture& picture, MeshDrawer& meshes) {
  std::vector<Light> lights = picture.lights.empty() ? studio_lights(picture.camera) : picture.lights;
  lights.resize(std::min(count(lights), kMostLights));
  const Box box = box_around(picture);
  const Mat4 from_view = inverse_affine(picture.camera.view());
  std::vector<MeshPass> maps;
  std::vector<Image> images;
  to_lights_.clear();
  colours_.clear();
  lenses_.clear();
  shapes_.clear();
  gobo_shifts_.clear();
  defines_ = fmt::format("#define LIGHTS {}\n#define ALL_LIGHTS", count(lights));
  for (const Light& light : lights) {
    const bool is_sun = light.kind == LightKind::sun,
               variant_sets = light.kind != LightKind::sky && light.role != LightRole::light_only;
    defines_ += fmt::format(" shine({}, {}, {}, {}, {});", count(colours_), static_cast<int>(light.kind),
                            variant_sets ? count(maps) : -1, light.gobo.empty() ? -1 : count(images),
                            light.role == LightRole::shadow_only);
    if (!light.gobo.empty()) images.push_back(light.gobo);
    const auto [origin, lens] = map_for(light, picture.camera, box);
    const Mat4 to_own = inverse_affine(to_matrix({origin, light.aim.rotation}));
    const float half = is_sun ? lens.x : lens.x * lens.y;
    const Mat4 projection = is_sun ? glm::ortho(-half, half, -half, half, lens.y, lens.z)
                                   : glm::frustum(-half, half, -half, half, lens.y, lens.z);
    if (variant_sets && light.kind != LightKind::point) maps.push_back({MeshPass::Kind::depth, to_own, projection});
    for (int face = 0; face < 6 && variant_sets && light.kind == LightKind::point; ++face)
      maps.push_back({MeshPass::Kind::depth, to_face(face) * to_own, projection});
    to_lights_.push_back(to_own * from_view);
    colours_.emplace_back(light.colour * light.intensity, light.aim.distance);
    lenses_.emplace_back(lens, 0);
    shapes_.emplace_back(std::cos(light.half_cone), std::cos(light.half_cone * (1 - light.edge)), light.softness,
                         is_sun ? light.gobo_width / 2 : lens.x);
    gobo_shifts_.push_back(is_sun ? Vec2(transform_point(to_own, light.aim.place)) * Vec2(-1, 1) / light.gobo_width
                                  : Vec2(0));
  }
  defines_ += "\n";
  load_gobos(std::move(images));
  shadows_.make_depths(picture.shadow_size, std::max(count(maps), 1));
  glViewport(0, 0, picture.shadow_size, picture.shadow_size);
  for (int layer = 0; layer < count(maps); ++layer) {
    framebuffer_.draw_depth_into(shadows_, layer);
    glClear(GL_DEPTH_BUFFER_BIT);
    meshes.draw(picture, maps[layer]);
  }
}

void LightRig::apply(const gl::Program& program, int shadow_unit, int gobo_unit) const {
  shadows_.bind(shadow_unit);
  gobos_.bind(gobo_unit);
  program.set("shadows", shadow_unit);
  program.set("gobos", gobo_unit);
  program.set("to_lights", to_lights_);
  program.set("light_colours", colours_);
  program.set("light_lenses", lenses_);
  program.set("light_shapes", shapes_);
  program.set("gobo_shifts", gobo_shifts_);
}

}  // namespace pinion
