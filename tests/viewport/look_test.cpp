#include <numeric>

#include "rig/coat/coat_edits.h"
#include "rig/examples/new_feature.h"
#include "rig/framework/authoring/document_edits.h"
#include "rig/stage/stage_edits.h"
#include "tests/support/testing.h"
#include "tests/support/walk_measures.h"
#include "viewport/photograph.h"

namespace {

constexpr Vec2 kStudioSize{200, 150};
// On the set below.
constexpr Vec3 kInShadow{0.75F, 0, 0}, kInLight{-0.9F, 0, 0.5F}, kOnBlock{0, 0.6F, 0}, kAtFoot{0, 0, 0.32F};

Mesh sharp_box(Vec3 low, Vec3 high) {
  Mesh box = box_mesh(low, high);
  for (int p = 0; p < box.polygon_count(); ++p) {
    const std::span<const int> corners = box.polygon(p);
    box.corner_normals.insert(box.corner_normals.end(), corners.size(),
                              normalize(area_normal(box.positions, {corners[0], corners[1], corners[2]})));
  }
  return box;
}

// A block on a floor, with a sun from the left and a sky.
const Snapshot& studio() {
  static const Snapshot made = [] {
    Document document = document_of(sharp_box({-3, -0.1F, -3}, {3, 0, 3}));
    document.setup.nodes.edit().push_back({"block_carrier", "block"});
    document.setup.meshes.push_back(
        {"block", "block", "block_carrier", sharp_box({-0.3F, 0, -0.3F}, {0.3F, 0.6F, 0.3F})});
    add_new<StageCamera>(
        document, "camera", "camera",
        {{"camera.place", Numbers{0, 3, 3}}, {"camera.target", Numbers{0, 0.3, 0}}, {"camera.focal_length", 45.0}});
    add_new<StageLight>(document, "sun", "sun",
                        {{"light.kind", "sun"}, {"light.place", Numbers{-3, 2, 0}}, {"light.softness", 0.0}});
    add_new<StageLight>(document, "sky", "sky", {{"light.kind", "sky"}, {"light.intensity", 0.2}});
    document.clips = {
        {"slide", 1, false,
         Curves{{{"block_carrier", "tx"}, Curve({{0, -4, Interpolation::linear}, {1, 4, Interpolation::linear}})}}}};
    document.settings = {{"render.shadow_size", 512.0}, {"render.occlusion", 0.0}};
    return Snapshot{document};
  }();
  return made;
}

struct OwnSetting {
  const char* owner;
  std::string assignment;
};
using Tweaks = std::initializer_list<OwnSetting>;

// The set, changed by a function and by settings, with the block in the middle of its slide.
class Shoot {
 public:
  explicit Shoot(
      Tweaks settings = {}, const std::function<void(Document&)>& change = [](Document&) {})
      : set_(studio().edited([&](Document& document, const Scene&) {
          change(document);
          for (const auto& [owner, assignment] : settings) {
            const auto [key, value] = parse_setting(assignment);
            set_setting(document, key, value, owner);
          }
        })) {}

  FloatImage light(const std::string& layer = "", Pass pass = Pass::full) { return photograph_.light(layer, pass); }
  Pixels pixels() { return photograph_.pixels(); }

  int pixel_of(Vec3 place) const {
    Camera camera{.size = kStudioSize};
    camera.look_through(lens_at(*take_.camera, *set_.scene, playback_.pose_at(0.5F)));
    const glm::ivec2 at = camera.to_screen(place);
    return at.y * static_cast<int>(kStudioSize.x) + at.x;
  }
  Vec4 at(Vec3 place, const std::string& layer = "", Pass pass = Pass::full) {
    return light(layer, pass).pixels.at(pixel_of(place));
  }

  // How many pixels of the row through two places are well between the values at those places.
  int edge_width(Vec3 from, Vec3 to) {
    const std::vector<Vec4> pixels = light().pixels;
    const float a = pixels[pixel_of(from)].g, b = pixels[pixel_of(to)].g;
    return static_cast<int>(std::count_if(&pixels[pixel_of(from)], &pixels[pixel_of(to)], [&](Vec4 pixel) {
      return std::abs((pixel.g - a) / (b - a) - 0.5F) < 0.42F;
    }));
  }

 private:
  static OffscreenRenderer& renderer() {
    static auto& shared = *new OffscreenRenderer;  // never destroyed, because the driver is gone by then
    return shared;
  }

  Snapshot set_;
  Playback playback_{set_.document, *set_.scene, set_.document.clips[0]};
  Take take_{set_.document, *set_.scene, playback_, &first<StageCamera>(set_.document), {}, kStudioSize};
  Photograph photograph_{renderer(), take_, 0.5F};
};

int changed_pixels(Shoot& a, Shoot& b, const std::function<bool(int)>& among) {
  const std::vector<Vec4> first = a.light().pixels, second = b.light().pixels;
  int changed = 0;
  for (int i = 0; i < count(first); ++i) changed += among(i) && distance(first[i], second[i]) > 0.004F ? 1 : 0;
  return changed;
}

// Fails unless the two differ within the picture of this box of the world, and nowhere else.
void check_changes_only(Shoot& plain, Shoot& changed, Vec3 low, Vec3 high) {
  const auto place = [](int pixel) {
    return Vec3(pixel % static_cast<int>(kStudioSize.x), pixel / static_cast<int>(kStudioSize.x), 0);
  };
  Box seen;
  for (int c = 0; c < 8; ++c) seen.add(place(plain.pixel_of(mix(low, high, Vec3(c & 1, c >> 1 & 1, c >> 2)))));
  const auto is_inside = [&](int pixel) {
    return distance(clamp(place(pixel), seen.low, seen.high), place(pixel)) < 2;
  };
  CHECK(changed_pixels(plain, changed, is_inside) > 20);
  CHECK(changed_pixels(plain, changed, [&](int pixel) { return !is_inside(pixel); }) == 0);
}

constexpr Vec3 kBlockLow{-0.3F, 0, -0.3F}, kBlockHigh{0.3F, 0.6F, 0.3F}, kShadowLow{-0.3F, 0, -0.4F},
    kShadowHigh{1.35F, 0, 0.4F};

void grow_hair(Document& document) {
  add_coat(document, {"block"}, {}, {{"coat.kind", "hair"}, {"coat.count", 1500.0}});
}

}  // namespace

TEST_CASE("A light of 1 shows a surface's own colour, and shadows fall where they should", "[shots]") {
  const std::string kind = GENERATE("sun", "spot", "point");
  CAPTURE(kind);
  const Tweaks alone{{"sun", "light.kind=" + kind}, {"sky", "light.intensity=0"}, {"sun", "light.cone=100"}};
  Shoot lit(alone);
  CHECK(lit.at(kInShadow).g < 0.001F);
  CHECK(lit.at(kInLight).g > 0.25F);
  Shoot overhead({{"sun", "light.kind=" + kind},
                  {"sky", "light.intensity=0"},
                  {"sun", "light.place=-0.9,3,0.5"},
                  {"sun", "light.target=-0.9,0,0.5"}});
  CHECK(overhead.at(kInLight).g == Approx(0.6).margin(0.05));
}

TEST_CASE("Shadows, their softness and lights that only cast them change nothing else", "[shots]") {
  Shoot hard, unshadowed({{"sun", "light.gives=light_only"}}),
      soft({{"sun", "light.softness=12"}, {"", "render.samples=32"}});
  check_changes_only(unshadowed, hard, kShadowLow, kShadowHigh);
  CHECK(soft.edge_width(kInShadow, {1.5F, 0, 0}) > hard.edge_width(kInShadow, {1.5F, 0, 0}) + 4);
  CHECK(soft.at(kInLight).g == Approx(hard.at(kInLight).g).margin(0.004));

  Shoot off({{"sun", "light.intensity=0"}}),
      darkening({{"sun", "light.gives=shadow_only"}, {"sun", "light.intensity=0.5"}});
  check_changes_only(off, darkening, kShadowLow, kShadowHigh);
  CHECK(darkening.at(kInShadow).g == Approx(off.at(kInShadow).g / 2).epsilon(0.02));
}

TEST_CASE("A gobo darkens its own half of a light, and a linked light reaches only its objects", "[shots]") {
  const Tweaks spot{{"sun", "light.kind=spot"}, {"sun", "light.place=0,4,0.01"}};
  Pixels half{16, 1, std::vector<std::uint8_t>(64, 255)};
  std::fill_n(half.rgba.begin(), 32, 0);
  Shoot plain(spot),
      masked(spot, [&](Document& document) { first<StageLight>(document).gobo = {"half", encode_png(half)}; }),
      off({{"sun", "light.intensity=0"}});
  CHECK(masked.at(kInLight).g == Approx(off.at(kInLight).g).margin(0.004));
  CHECK(plain.at(kInLight).g > 3 * off.at(kInLight).g);
  CHECK(masked.at(kInShadow).g == Approx(plain.at(kInShadow).g).margin(0.004));

  Shoot linked({}, [](Document& document) { first<StageLight>(document).only = {"block"}; });
  check_changes_only(off, linked, kBlockLow, kBlockHigh);
}

TEST_CASE("Occlusion darkens where things meet, and nowhere else", "[shots]") {
  Shoot plain, occluded({{"", "render.occlusion=1"}});
  check_changes_only(plain, occluded, kBlockLow - Vec3(0.15F, 0, 0.15F), kBlockHigh + Vec3(0.15F, 0, 0.15F));
  CHECK(occluded.at(kAtFoot).g < 0.85F * plain.at(kAtFoot).g);
  CHECK(occluded.at(kOnBlock).g == Approx(plain.at(kOnBlock).g).margin(0.004));
}

TEST_CASE("Edges are smoothed, and blur only when they move or are out of focus", "[shots]") {
  const auto dark_block = [](Document& document) {
    change_materials(document, {"block"}, [](Material& material) { material.colour = {0, 0, 0, 1}; });
    first<StageLight>(document).settings["light.gives"] = "light_only";
  };
  const auto width = [](Shoot& shoot) { return shoot.edge_width({-0.8F, 0.6F, 0}, kOnBlock); };
  Shoot sharp({}, dark_block), jagged({{"", "render.samples=1"}}, dark_block),
      moving({{"", "render.shutter=1"}}, dark_block);
  check_changes_only(jagged, sharp, kBlockLow, kBlockHigh);
  CHECK(width(jagged) == 0);
  CHECK(width(sharp) <= 2);
  CHECK(width(moving) > 8);
  check_changes_only(sharp, moving, kBlockLow - 0.14F * kX, kBlockHigh + 0.14F * kX);

  Shoot focused({{"camera", "camera.f_stop=0.5"}, {"camera", "camera.focus_distance=3.85"}}, dark_block);
  Shoot unfocused({{"camera", "camera.f_stop=0.5"}, {"camera", "camera.focus_distance=1.2"}}, dark_block);
  CHECK(width(focused) <= 2);
  CHECK(width(unfocused) > 5);
}

TEST_CASE("Dirt, bumps, metal and cut-outs change only their own mesh", "[shots]") {
  const Image stripes{"stripes", encode_png({4, 1, {0, 0, 0, 0, 255, 255, 255, 255, 90, 90, 90, 255, 0, 0, 0, 0}})};
  const std::array<std::function<void(Material&)>, 5> changes{
      [](Material& material) { material.dirt = 1; }, [](Material& material) { material.bump = 1; },
      [](Material& material) { material.metallic = 1; },
      [&](Material& material) { material.maps[Material::normal_map] = normals_from_bumps(stripes); },
      [&](Material& material) {
        material.maps[Material::colour_map] = stripes;
        material.alpha = AlphaMode::cut_out;
      }};
  const auto card = [](Document& document) {
    document.setup.meshes[1].mesh = sheet(2, 0.6F);
    first<StageLight>(document).settings.insert_or_assign("light.gives", "light_only");
    first<StageLight>(document).settings.insert_or_assign("light.place", Numbers{-3, 2, 2});
  };
  const int change = GENERATE(range(0, 5));
  CAPTURE(change);
  Shoot plain({}, card), changed({}, [&](Document& document) {
    card(document);
    change_materials(document, {"block"}, changes[change]);
  });
  check_changes_only(plain, changed, {-0.3F, 0, 0}, {0.3F, 0.6F, 0});
}

TEST_CASE("The night grade turns dim areas blue and leaves bright ones", "[shots]") {
  const Tweaks dim{{"sky", "light.intensity=0.03"}, {"sun", "light.intensity=2.5"}};
  Shoot day(dim), night({dim.begin()[0], dim.begin()[1], {"", "render.night=1"}});
  const auto colour = [](Shoot& shoot, Vec3 place) {
    const Pixels pixels = shoot.pixels();
    const std::uint8_t* own = &pixels.rgba[4 * shoot.pixel_of(place)];
    return Vec3(own[0], own[1], own[2]);
  };
  CHECK(colour(day, kInShadow).b == colour(day, kInShadow).r);
  CHECK(colour(night, kInShadow).b > 1.3F * colour(night, kInShadow).r);
  CHECK(distance(colour(night, kInLight), colour(day, kInLight)) < 3);
}

TEST_CASE("Hair has its own pass, and variant_sets and takes shadow", "[shots]") {
  Shoot bald, hairy({}, grow_hair), unshadowed({{"sun", "light.gives=light_only"}}, grow_hair);
  check_changes_only(bald, hairy, kBlockLow - Vec3(0.1F, 0, 0.1F), kBlockHigh + Vec3(1.25F, 0.1F, 0.1F));
  const auto sum = [](const FloatImage& image) {
    return std::accumulate(image.pixels.begin(), image.pixels.end(), Vec4(0));
  };
  CHECK(sum(bald.light("", Pass::fur)).a == 0);
  CHECK(sum(hairy.light("", Pass::fur)).a > 100);
  CHECK(sum(hairy.light("", Pass::fur)).g < 0.97F * sum(unshadowed.light("", Pass::fur)).g);
  CHECK(sum(hairy.light("", Pass::shadow)).g < sum(bald.light("", Pass::shadow)).g - 10);
}

TEST_CASE("The passes composite back to the full picture within 1%", "[shots]") {
  const Tweaks effects{{"", "render.occlusion=1"},
                       {"", "render.shutter=0.5"},
                       {"camera", "camera.f_stop=1"},
                       {"sun", "light.softness=5"}};
  const bool by_layers = GENERATE(false, true);
  Shoot whole(effects, grow_hair), stacked(effects, [&](Document& document) {
    using enum CompositeStep::Kind;
    grow_hair(document);
    document.film.layers = {{"floor", {"mesh"}, {"block"}}, {"block", {"block"}, {"mesh"}}};
    document.film.composite =
        by_layers ? std::vector<CompositeStep>{{over, "floor"}, {add, "block"}} : plain_composite();
    if (by_layers) document.settings["render.occlusion"] = 1.0;
  });
  const std::vector<Vec4> expected = whole.light().pixels, made = stacked.light().pixels;
  for (int i = 0; i < count(made); ++i)
    REQUIRE(distance(Vec3(made[i]), Vec3(expected[i])) <= 0.01F * length(Vec3(expected[i])) + 1e-5F);
}

TEST_CASE("Layers leave out and hold out, and the data passes hold the scene's own numbers", "[shots]") {
  Shoot shoot({},
              [](Document& document) { document.film.layers = {{"floor", {"mesh"}}, {"holed", {"mesh"}, {"block"}}}; });
  CHECK(shoot.at(kOnBlock, "floor").a == 1);
  CHECK(shoot.at(kOnBlock, "holed").a == 0);
  CHECK(shoot.at(kInShadow, "floor") == shoot.at(kInShadow));
  CHECK(shoot.at(kOnBlock, "", Pass::depth).r ==
        Approx(dot(kOnBlock - Vec3(0, 3, 3), normalize(Vec3(0, -2.7F, -3)))).margin(0.03));
  CHECK(distance(Vec3(shoot.at({0, 0.3F, 0.3F}, "", Pass::normal)), kZ) < 0.01F);
  CHECK(shoot.at(kInLight, "", Pass::id) == shoot.at(kInShadow, "", Pass::id));
  CHECK(shoot.at(kInLight, "", Pass::id) != shoot.at(kOnBlock, "", Pass::id));
}

TEST_CASE("The stack grades and blurs by depth, over a plate", "[shots]") {
  using enum CompositeStep::Kind;
  Shoot plain,
      graded({}, [](Document& document) { document.film.composite = {{over}, {.kind = grade, .gain = {2, 1, 0.5F}}}; });
  CHECK(distance(graded.at(kInLight), plain.at(kInLight) * Vec4(2, 1, 0.5F, 1)) < 1e-4F);
  const auto blurred_width = [](const char* focus) {
    return Shoot({{"camera", focus}},
                 [](Document& document) { document.film.composite = {{over}, {.kind = depth_blur, .amount = 4}}; })
        .edge_width(kInShadow, {1.5F, 0, 0});
  };
  CHECK(blurred_width("camera.focus_distance=4.25") <= 3);
  CHECK(blurred_width("camera.focus_distance=1") > 6);

  Shoot plated({}, [](Document& document) {
    document.hidden = {"mesh"};
    document.film.plate = {"plate", encode_png({1, 1, {10, 200, 30, 255}})};
  });
  const Pixels pixels = plated.pixels();
  CHECK(pixels.rgba[4 * plated.pixel_of(kInLight) + 1] == 200);
  CHECK(pixels.rgba[4 * plated.pixel_of(kOnBlock)] > 100);
}
