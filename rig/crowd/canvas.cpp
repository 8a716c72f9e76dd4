#include "rig/crowd/canvas.h"

#include <numeric>
#include <set>

#include "rig/common/instances/dye.h"
#include "rig/crowd/oklab.h"

namespace pinion {
namespace {

constexpr int kLargestCanvas = 1024;
constexpr float kDistinctColours = 0.055F;  // in Oklab: two that an artist would call different
constexpr int kMostClusters = 48;
// Two colours are shading of one if the steps between their texels are below this share of their difference,
constexpr float kSoftBorder = 0.45F;
// so long as all that is joined stays within this difference.
constexpr float kWidestShading = 0.3F;

int wrapped_texel(glm::ivec2 at, int size) { return (at.y % size + size) % size * size + (at.x % size + size) % size; }

// Each texel is the mean of those that it covers.
void resample(const Pixels& picture, Canvas& canvas) {
  std::array<float, 256> linear{};
  for (int byte = 0; byte < count(linear); ++byte) linear[byte] = linear_from_srgb(Vec3(byte) / 255.F).r;
  const int size = canvas.size = std::min(std::max(picture.width, picture.height), kLargestCanvas);
  canvas.colours.resize(size * size);
  for (int texel = 0; texel < size * size; ++texel) {
    const glm::ivec2 at(texel % size, texel / size);
    const glm::ivec2 whole(picture.width, picture.height);
    const glm::ivec2 first = at * whole / size;
    const glm::ivec2 end = max((at + 1) * whole / size, first + 1);
    Vec4 sum(0);
    for (int y = first.y; y < end.y; ++y) {
      for (int x = first.x; x < end.x; ++x) {
        const std::uint8_t* bytes = &picture.rgba[4 * (y * picture.width + x)];
        sum += Vec4(linear[bytes[0]], linear[bytes[1]], linear[bytes[2]], bytes[3] / 255.F);
      }
    }
    canvas.colours[texel] =
        sum * Vec4(Vec3(canvas.material->colour), 1) / static_cast<float>((end.x - first.x) * (end.y - first.y));
  }
}

template <class Visit>
void each_neighbour(int texel, int size, Visit visit) {
  if (texel % size > 0) visit(texel - 1);
  if (texel % size + 1 < size) visit(texel + 1);
  if (texel >= size) visit(texel - size);
  if (texel + size < size * size) visit(texel + size);
}

// The colours of the covered texels, gathered about the commonest ones.
struct ColourClusters {
  std::vector<Vec3> labs;   // of each texel
  std::vector<int> labels;  // of each texel, or -1
  std::vector<Vec3> centres;

  ColourClusters(const Canvas& canvas, const std::vector<bool>& covered)
      : labs(covered.size()), labels(covered.size(), -1) {
    constexpr int kLevels = 48;
    struct Bin {
      int texels = 0;
      Vec3 lab{0};
      int cluster = 0;
    };
    std::vector<Bin> bins(kLevels * kLevels * kLevels);
    std::vector<int> used;
    for (int texel = 0; texel < count(covered); ++texel) {
      if (!covered[texel]) continue;
      const glm::ivec3 at(sqrt(clamp(Vec3(canvas.colours[texel]), 0.F, 1.F)) * (kLevels - 0.5F));
      labels[texel] = (at.x * kLevels + at.y) * kLevels + at.z;
      Bin& bin = bins[labels[texel]];
      if (bin.texels++ == 0) {
        bin.lab = oklab_from_linear(canvas.colours[texel]);
        used.push_back(labels[texel]);
      }
      labs[texel] = bin.lab;
    }
    std::ranges::stable_sort(used, {}, [&](int bin) { return -bins[bin].texels; });
    const auto nearest = [&](Vec3 lab) {
      return best_index(count(centres), [&](int c) { return -distance(centres[c], lab); });
    };
    for (const int bin : used) {
      const Vec3 lab = bins[bin].lab;
      if (centres.empty() ||
          (count(centres) < kMostClusters && distance(centres[nearest(lab)], lab) > kDistinctColours))
        centres.push_back(lab);
    }
    for (const int bin : used) bins[bin].cluster = nearest(bins[bin].lab);
    for (int& label : labels) label = label < 0 ? -1 : bins[label].cluster;
  }

  // Clusters that fade into each other are the light and dark of one thing.
  void join_shading(int size) {
    struct Border {
      int texels = 0;
      float steps = 0;
    };
    std::map<std::array<int, 2>, Border> borders;
    for (int texel = 0; texel < count(labels); ++texel) {
      each_neighbour(texel, size, [&](int other) {
        if (labels[texel] < 0 || labels[other] <= labels[texel]) return;
        Border& border = borders[{labels[texel], labels[other]}];
        ++border.texels;
        border.steps += distance(labs[texel], labs[other]);
      });
    }
    std::vector<std::pair<std::array<int, 2>, Border>> longest_first(borders.begin(), borders.end());
    std::ranges::stable_sort(longest_first, {}, [](const auto& entry) { return -entry.second.texels; });
    std::vector<int> families(centres.size());
    std::iota(families.begin(), families.end(), 0);
    for (const auto& [pair, border] : longest_first) {
      const int kept = families[pair[0]];
      const int joined = families[pair[1]];
      const float difference = distance(centres[pair[0]], centres[pair[1]]);
      if (border.steps < kSoftBorder * difference * border.texels && span_of(families, kept, joined) < kWidestShading)
        std::ranges::replace(families, joined, kept);
    }
    for (int& label : labels) label = label < 0 ? -1 : families[label];
  }

  // A change of hue counts for more than one of lightness.
  float span_of(std::span<const int> families, int first, int second) const {
    Box box;
    for (int c = 0; c < count(centres); ++c) {
      if (families[c] == first || families[c] == second) box.add(centres[c] * Vec3(1, 2.5F, 2.5F));
    }
    return box.diagonal();
  }

  // A line of texels between two colours is only the blur of their edge, and goes to the more like.
  void absorb_fringes(int size) {
    std::vector<bool> is_inner(labels.size());
    for (int texel = 0; texel < count(labels); ++texel) {
      bool is_surrounded = labels[texel] >= 0;
      each_neighbour(texel, size,
                     [&](int other) { is_surrounded &= labels[other] < 0 || labels[other] == labels[texel]; });
      is_inner[texel] = is_surrounded;
    }
    constexpr int kWidestFringe = 3;
    for (int pass = 0; pass < kWidestFringe; ++pass) {
      std::vector<std::array<int, 2>> changes;
      for (int texel = 0; texel < count(labels); ++texel) {
        if (labels[texel] < 0 || is_inner[texel]) continue;
        int best = -1;
        each_neighbour(texel, size, [&](int other) {
          if (is_inner[other] && (best < 0 || distance(labs[other], labs[texel]) < distance(labs[best], labs[texel])))
            best = other;
        });
        if (best >= 0) changes.push_back({texel, labels[best]});
      }
      for (const auto [texel, label] : changes) {
        labels[texel] = label;
        is_inner[texel] = true;
      }
    }
  }
};

void cut_into_patches(Canvas& canvas) {
  std::vector<bool> covered(canvas.colours.size());
  for (const Facet& facet : canvas.facets)
    each_texel(facet, canvas.size, [&](int texel, Vec3) { covered[texel] = true; });
  ColourClusters clusters(canvas, covered);
  clusters.join_shading(canvas.size);
  clusters.absorb_fringes(canvas.size);
  const std::vector<int>& labels = clusters.labels;
  std::vector<glm::dvec4> sums(clusters.centres.size(), glm::dvec4(0));
  for (int texel = 0; texel < count(labels); ++texel) {
    if (labels[texel] >= 0) sums[labels[texel]] += glm::dvec4(Vec3(canvas.colours[texel]), 1);
  }

  canvas.patches.assign(labels.size(), -1);
  std::set<std::array<int, 2>> borders;
  for (int start = 0; start < count(labels); ++start) {
    if (labels[start] < 0 || canvas.patches[start] >= 0) continue;
    const int patch = canvas.patches[start] = count(canvas.patch_colours);
    canvas.patch_colours.emplace_back(sums[labels[start]] / sums[labels[start]].w);
    for (std::vector<int> open{start}; !open.empty();) {
      const int texel = open.back();
      open.pop_back();
      each_neighbour(texel, canvas.size, [&](int other) {
        if (canvas.patches[other] >= 0 && canvas.patches[other] != patch)
          borders.insert({canvas.patches[other], patch});
        if (canvas.patches[other] >= 0 || labels[other] != labels[start]) return;
        canvas.patches[other] = patch;
        open.push_back(other);
      });
    }
  }
  canvas.borders.assign(borders.begin(), borders.end());
}

bool has_room_for_marks(const Canvas& canvas, float whole_area) {
  constexpr int kSize = 256;
  constexpr float kMostLayers = 2.6F;    // a mirrored half, and a little more
  constexpr float kLeastFilled = 0.08F;  // of the picture, were the whole creature mapped at this scale
  std::vector<bool> covered(kSize * kSize);
  float area = 0;
  float mapped = 0;
  for (const Facet& facet : canvas.facets) {
    const std::vector<Vec2>& uvs = facet.skin->split->uvs;
    if (uvs.empty()) return false;
    const Vec2 u = uvs[facet.corners[1]] - uvs[facet.corners[0]];
    const Vec2 v = uvs[facet.corners[2]] - uvs[facet.corners[0]];
    mapped += std::abs(u.x * v.y - u.y * v.x) / 2;
    area += facet.area();
    each_texel(facet, kSize, [&](int texel, Vec3) { covered[texel] = true; });
  }
  const float filled = static_cast<float>(std::ranges::count(covered, true)) / static_cast<float>(count(covered));
  return mapped < kMostLayers * filled && mapped * whole_area > kLeastFilled * area;
}

bool is_coloured_by_vertices(const SplitMesh& split) {
  constexpr float kGreyChroma = 0.03F;
  float chroma = 0;
  for (const Vec4 colour : split.colours) chroma += Oklch::of(colour).chroma;
  return chroma > kGreyChroma * static_cast<float>(count(split.colours));
}

// Gives false if its picture cannot be read.
bool paint_canvas(Canvas& canvas) {
  if (!canvas.has_picture) {
    canvas.colours = {Vec4(Vec3(canvas.material->colour), 1)};
    canvas.patches = {0};
    canvas.patch_colours = {canvas.material->colour};
    return true;
  }
  const Image& image = canvas.material->maps[Material::colour_map];
  try {
    resample(decode_image(*image.bytes, image.name), canvas);
  } catch (const Error&) {
    return false;
  }
  cut_into_patches(canvas);
  return true;
}

}  // namespace

int Canvas::texel_at(const Facet& facet, Vec3 shares) const {
  if (size == 1) return 0;
  const Vec2 uv = fract(facet.blend(facet.skin->split->uvs, shares));
  return wrapped_texel(glm::ivec2(uv * static_cast<float>(size)), size);
}

void each_texel(const Facet& facet, int size, const std::function<void(int, Vec3)>& visit) {
  constexpr float kMostRepeats = 2;  // of the picture across one facet, beyond which its middle stands for it
  const std::vector<Vec2>& uvs = facet.skin->split->uvs;
  const Vec2 tile = floor(uvs[facet.corners[0]]);
  const auto corner = [&](int k) { return (uvs[facet.corners[k]] - tile) * static_cast<float>(size); };
  const Vec2 a = corner(0);
  const Vec2 u = corner(1) - a;
  const Vec2 v = corner(2) - a;
  const Vec2 low = a + min(min(u, v), Vec2(0));
  const Vec2 high = a + max(max(u, v), Vec2(0));
  const float area = u.x * v.y - u.y * v.x;
  bool covers_any = false;
  if (std::abs(area) > 1e-6F && all(lessThanEqual(high - low, Vec2(kMostRepeats * size)))) {
    for (int y = static_cast<int>(std::ceil(low.y - 0.5F)); y + 0.5F <= high.y; ++y) {
      for (int x = static_cast<int>(std::ceil(low.x - 0.5F)); x + 0.5F <= high.x; ++x) {
        const Vec2 from = Vec2(x, y) + 0.5F - a;
        const float along_u = (from.x * v.y - from.y * v.x) / area;
        const float along_v = (u.x * from.y - u.y * from.x) / area;
        if (along_u < 0 || along_v < 0 || along_u + along_v > 1) continue;
        visit(wrapped_texel({x, y}, size), {1 - along_u - along_v, along_u, along_v});
        covers_any = true;
      }
    }
  }
  const Vec3 middle(1.F / 3);
  if (!covers_any)
    visit(wrapped_texel(glm::ivec2(fract(facet.blend(uvs, middle)) * static_cast<float>(size)), size), middle);
}

std::vector<int> nearest_set_texels(int size, const std::function<bool(int)>& is_set) {
  std::vector<int> nearest(size * size, -1);
  std::vector<int> queue;
  for (int texel = 0; texel < count(nearest); ++texel) {
    if (!is_set(texel)) continue;
    nearest[texel] = texel;
    queue.push_back(texel);
  }
  for (int next = 0; next < count(queue); ++next) {
    const int texel = queue[next];
    each_neighbour(texel, size, [&](int other) {
      if (nearest[other] >= 0) return;
      nearest[other] = nearest[texel];
      queue.push_back(other);
    });
  }
  return nearest;
}

std::vector<Canvas> make_canvases(const Prototype& prototype, std::span<const RestSkin> skins) {
  std::vector<Canvas> canvases;
  float whole_area = 0;
  for (int m = 0; m < count(skins); ++m) {
    const SplitMesh& split = *skins[m].split;
    const std::vector<Material>& materials = prototype.baked.meshes[m].materials;
    if (is_coloured_by_vertices(split)) continue;
    for (int slot = 0; slot < std::min(split.slot_count(), count(materials)); ++slot) {
      const Material& material = materials[slot];
      const bool has_picture = !material.maps[Material::colour_map].empty();
      if (split.slot_triangles(slot).empty() || (has_picture && split.uvs.empty())) continue;
      const auto same = std::ranges::find_if(
          canvases, [&](const Canvas& other) { return has_picture && *other.material == material; });
      Canvas& canvas = same != canvases.end()
                           ? *same
                           : canvases.emplace_back(Canvas{.material = &material, .has_picture = has_picture});
      canvas.slots.push_back({m, slot});
      for (const Triangle& triangle : split.slot_triangles(slot))
        whole_area += canvas.facets.emplace_back(&skins[m], triangle).area();
    }
  }
  std::vector<Canvas> painted;
  for (Canvas& canvas : canvases) {
    canvas.has_room = has_room_for_marks(canvas, whole_area);
    if (paint_canvas(canvas)) painted.push_back(std::move(canvas));
  }
  return painted;
}

}  // namespace pinion
