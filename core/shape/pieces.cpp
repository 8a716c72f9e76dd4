#include "core/shape/pieces.h"

#include "core/mesh/thinned_surface.h"
#include "core/mesh/topology.h"

namespace pinion {
namespace {

constexpr float kThickestFloor = 0.35F;     // of its lesser width: a plinth, but not a body
constexpr float kFloorSink = 0.04F;         // of the model's height: how far feet may go into a floor
constexpr float kLeastFloorSpan = 0.4F;     // of the model's width and length: more than a shoe or a belly plate
constexpr float kFarthestPiece = 0.15F;     // of the model's size: the widest gap to a floating hand or head
constexpr float kTwinPieceLikeness = 0.8F;  // the least ratio of twins' areas, which a pose stretches, and triangles

constexpr int kMostPieces = 3000;  // more is a soup of triangles, whose pieces mean nothing
constexpr float kSoupCells = 250;  // along the model's diagonal, in the grid that joins a soup up

PiecedSurface joined_soup(PiecedSurface soup) {
  const float cell = bounds_of(soup.mesh.positions).diagonal() / kSoupCells;
  for (Vec3& position : soup.mesh.positions) position = round(position / cell) * cell;
  soup = find_pieces(weld(soup.mesh.positions, soup.mesh.triangles).mesh);
  if (count(soup.pieces) <= kMostPieces) return soup;
  std::vector<SurfacePiece> by_area = soup.pieces;
  std::ranges::sort(by_area, std::greater(), &SurfacePiece::area);
  std::vector<bool> dropped;
  dropped.reserve(soup.pieces.size());
  for (const SurfacePiece& piece : soup.pieces) dropped.push_back(piece.area <= by_area[kMostPieces].area);
  return without_pieces(soup, dropped);
}

float gap_between(const Box& a, const Box& b) {
  return length(glm::max(glm::max(a.low - b.high, b.low - a.high), Vec3(0)));
}

// Grows outwards from the largest piece that is not `dropped`, and gives the pieces that it never reached.
std::vector<bool> with_strays(std::span<const SurfacePiece> pieces, const std::vector<bool>& dropped, Box& reached) {
  std::vector<bool> stray(pieces.size(), true);
  reached = pieces[best_index(count(pieces), [&](int p) { return dropped[p] ? -1 : pieces[p].area; })].box;
  for (bool grew = true; std::exchange(grew, false);) {
    for (int p = 0; p < count(pieces); ++p) {
      if (!stray[p] || dropped[p] || gap_between(reached, pieces[p].box) > kFarthestPiece * reached.diagonal())
        continue;
      stray[p] = false;
      reached.add(pieces[p].box.low);
      reached.add(pieces[p].box.high);
      grew = true;
    }
  }
  return stray;
}

bool is_slab(const SurfacePiece& piece) {
  const Vec3 extent = piece.box.extent();
  return extent.y < kThickestFloor * std::min(extent.x, extent.z);
}

bool carries(const Box& floor, const Box& model) {
  const Vec3 span = glm::min(floor.high, model.high) - glm::max(floor.low, model.low);
  return floor.high.y < model.low.y + kFloorSink * model.extent().y && span.x > kLeastFloorSpan * model.extent().x &&
         span.z > kLeastFloorSpan * model.extent().z;
}

}  // namespace

PiecedSurface find_pieces(const TriangleMesh& mesh) {
  PiecedSurface surface;
  std::vector<int> kept(mesh.positions.size(), -1);
  for (Triangle triangle : mesh.triangles) {
    for (int& vertex : triangle) {
      if (kept[vertex] < 0) {
        kept[vertex] = count(surface.mesh.positions);
        surface.mesh.positions.push_back(mesh.positions[vertex]);
      }
      vertex = kept[vertex];
    }
    surface.mesh.triangles.push_back(triangle);
  }
  Groups groups(count(surface.mesh.positions));
  for (const auto& [a, b, c] : surface.mesh.triangles) {
    groups.join(a, b);
    groups.join(a, c);
  }
  surface.piece_of = groups.labels();
  surface.pieces.resize(label_count(surface.piece_of));
  std::vector<glm::dvec4> sums(surface.pieces.size(), glm::dvec4(0));
  for (const Triangle& triangle : surface.mesh.triangles) {
    const int index = surface.piece_of[triangle[0]];
    const double third = length(area_normal(surface.mesh.positions, triangle)) / 3;
    ++surface.pieces[index].triangles;
    for (const int vertex : triangle) {
      surface.pieces[index].box.add(surface.mesh.positions[vertex]);
      sums[index] += glm::dvec4(surface.mesh.positions[vertex], 1) * third;
    }
  }
  for (int p = 0; p < count(sums); ++p) {
    SurfacePiece& piece = surface.pieces[p];
    piece.area = static_cast<float>(sums[p].w);
    piece.centre = piece.area > 0 ? Vec3(sums[p] / sums[p].w) : piece.box.centre();
  }
  return surface;
}

Subject find_subject(const TriangleMesh& mesh) {
  // Loose vertices go first, since a far one would coarsen the weld.
  const TriangleMesh used = find_pieces(mesh).mesh;
  PiecedSurface whole =
      find_pieces(ThinnedSurface(weld(used.positions, used.triangles).mesh, kMostStudiedVertices).mesh);
  if (count(whole.pieces) > kMostPieces) whole = joined_soup(std::move(whole));
  std::vector<bool> dropped(whole.pieces.size());
  std::vector<int> slabs;
  for (int p = 0; p < count(dropped); ++p) {
    dropped[p] = !(whole.pieces[p].area > 0);
    if (!dropped[p] && is_slab(whole.pieces[p])) slabs.push_back(p);
  }
  if (!contains(dropped, false)) return {};
  Subject subject;
  Box model;
  // A floor lies under everything else, so only the lowest slabs need be tried.
  std::ranges::sort(slabs, {}, [&](int p) { return whole.pieces[p].box.high.y; });
  slabs.resize(std::min(count(slabs), 8));
  for (const int slab : slabs) {
    dropped[slab] = true;
    const bool is_alone = !contains(dropped, false);
    if (!is_alone) with_strays(whole.pieces, dropped, model);
    dropped[slab] = !is_alone && carries(whole.pieces[slab].box, model) && !has_twin_piece(whole.pieces, slab);
    if (dropped[slab]) subject.floors.push_back(whole.pieces[slab].box);
  }
  dropped = with_strays(whole.pieces, dropped, model);
  subject.surface = contains(dropped, true) ? without_pieces(whole, dropped) : std::move(whole);
  return subject;
}

PiecedSurface without_pieces(const PiecedSurface& surface, const std::vector<bool>& dropped) {
  TriangleMesh mesh = surface.mesh;
  std::erase_if(mesh.triangles, [&](const Triangle& triangle) { return dropped[surface.piece_of[triangle[0]]]; });
  return find_pieces(mesh);
}

bool has_twin_piece(std::span<const SurfacePiece> pieces, int piece) {
  const auto alike = [](float a, float b) { return std::min(a, b) > kTwinPieceLikeness * std::max(a, b); };
  return std::ranges::any_of(pieces, [&](const SurfacePiece& other) {
    return &other != &pieces[piece] && alike(other.area, pieces[piece].area) &&
           alike(static_cast<float>(other.triangles), static_cast<float>(pieces[piece].triangles));
  });
}

}  // namespace pinion
