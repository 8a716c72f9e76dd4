#include "rig/common/anatomy/fit.h"

#include "core/progress.h"
#include "rig/common/anatomy/chains.h"

namespace pinion {
namespace {

using Piece = BodyTemplate::Piece;

constexpr float kDoubtfulCost = 0.3F;
constexpr int kTrunkSamples = 100;

class Fitter {
 public:
  Fitter(Stance stance, const BodyTemplate& shape)
      : shape_(shape), stance_(std::move(stance)), pieces_(both_sides(shape)) {
    std::erase_if(pieces_, [&](const Piece& piece) { return stance_.symmetric && piece.part.side == Side::right; });
    trace_trunk();
    for (const Piece& piece : pieces_) {
      if (is_appendage(piece)) fit_appendage(piece);
    }
    fit_trunk();
    report_progress(0.5F);
    for (const Piece& piece : pieces_) {
      if (piece.part.kind == PartKind::jaw || piece.part.kind == PartKind::eye) fit_in_head(piece);
      if (is_appendage(piece) && fitted_.contains(piece.part.id)) fit_digits(fitted_[piece.part.id], piece.part);
    }
  }

  BodyFit result() {
    BodyFit fit{stance_.frame, {}, stance_.symmetric, shape_.name};
    const auto add = [&](Part part) {
      for (Vec3& guide : part.guides) guide = transform_point(to_matrix(stance_.frame), guide);
      if (part.parent.empty() || find_by_id(fit.parts, part.parent) != nullptr) fit.parts.push_back(std::move(part));
    };
    for (const Piece& piece : pieces_) {
      if (!fitted_.contains(piece.part.id)) continue;
      Part& part = fitted_[piece.part.id];
      for (Vec3& guide : part.guides) guide.x *= stance_.symmetric && part.side == Side::centre ? 0 : 1;
      add(part);
      if (stance_.symmetric && part.side == Side::left) add(mirrored_part(part, {}));
    }
    const Vec3 foot(0, bounds_of(stance_.surface->mesh().positions).low.y,
                    Path(fitted_.at(shape_.pieces[0].part.id).guides).at_share(0.5F).z);
    fit.frame.translation = transform_point(to_matrix(stance_.frame), foot);
    return fit;
  }

 private:
  bool on_trunk(const Piece& piece) const {
    return piece.part.parent.empty() || piece.part.id == shape_.first(PartKind::neck)->part.id ||
           (shape_.first(PartKind::tail) != nullptr && piece.part.id == shape_.first(PartKind::tail)->part.id);
  }
  bool is_appendage(const Piece& piece) const {
    return !on_trunk(piece) && piece.part.kind != PartKind::digit && piece.part.kind != PartKind::jaw &&
           piece.part.kind != PartKind::eye;
  }
  const Interior& interior() const { return *stance_.interior; }
  float size() const { return stance_.box.diagonal(); }

  std::vector<Vec3> placed(const Part& part) const {
    std::vector<Vec3> guides = part.guides;
    for (Vec3& guide : guides) guide = stance_.placed(guide);
    return guides;
  }
  // In the typical creature's own proportions.
  std::vector<Vec3> typical(const Part& part) const {
    std::vector<Vec3> guides = part.guides;
    for (Vec3& guide : guides) guide *= shape_.proportions * Vec3(0.5F, 1, 0.5F);
    return guides;
  }
  int end_voxel(const Piece* piece, Vec3 otherwise) const {
    return piece != nullptr && stance_.tips.contains(piece->part.id) ? stance_.tips.at(piece->part.id).voxel
                                                                     : interior().nearest(otherwise);
  }

  // With no tail, the trunk ends just above where the legs part.
  Vec3 pelvis() const {
    Vec3 place = stance_.placed(shape_.pieces[0].part.guides[0]);
    if (!shape_.upright) return place;
    float crotch = kInfinity;
    for (const int v : interior().region(interior().core(),
                                         [&](Vec3 at) { return std::abs(at.x) < 0.6F * interior().cell_size(); })) {
      if (interior().voxels()[v].depth > 1.5F * interior().cell_size())
        crotch = std::min(crotch, stance_.position(v).y);
    }
    const float height = stance_.box.extent().y;
    if (std::abs(crotch + 0.04F * height - place.y) < 0.22F * height) place.y = crotch + 0.04F * height;
    return stance_.position(best_index(count(interior().voxels()), [&](int v) {
      return interior().voxels()[v].depth - 3 * std::abs(stance_.position(v).y - place.y) -
             3 * std::abs(stance_.position(v).x);
    }));
  }

  // From the tip of the tail, through the core, to the tip of the head.
  void trace_trunk() {
    const Piece *neck = shape_.first(PartKind::neck), *tail = shape_.first(PartKind::tail);
    std::vector<Vec3> back =
        interior().way_to_core(end_voxel(tail, tail != nullptr ? stance_.placed(tail->part.guides.back()) : pelvis()));
    std::vector<Vec3> front = interior().way_to_core(end_voxel(neck, stance_.placed(neck->part.guides.back())));
    while (count(back) > 1 && count(front) > 1 &&
           distance(back.end()[-2], front.end()[-2]) < 3 * interior().cell_size())
      back.pop_back(), front.pop_back();
    back.insert(back.end(), front.rbegin(), front.rend());
    const Path rough(back);
    std::vector<Vec3> points;
    for (int i = 0; i <= kTrunkSamples; ++i) points.push_back(rough.at_share(static_cast<float>(i) / kTrunkSamples));
    for (const Vec3 point : points)
      radii_.push_back(interior().voxels()[interior().nearest(point)].depth + interior().cell_size());
    for (int round = 0; round < 12; ++round) {
      const std::vector<Vec3> before = points;
      for (int i = 1; i < kTrunkSamples; ++i) points[i] = (before[i - 1] + before[i] + before[i + 1]) / 3.F;
    }
    trunk_points_ = points;
    trunk_ = Path(points);
  }

  int trunk_sample(Vec3 place) const {
    return best_index(count(radii_), [&](int i) { return -distance(place, trunk_points_[i]); });
  }
  bool in_trunk(Vec3 place) const {
    for (int i = 0; i < count(radii_); ++i) {
      if (distance(place, trunk_points_[i]) < 1.3F * radii_[i]) return true;
    }
    return false;
  }

  std::vector<Vec3> limb_guides(const Piece& piece, const Stance::Match& match) const {
    std::vector<Vec3> way = match.way;
    const int tip = match.voxel;
    while (count(way) > 1 && in_trunk(way.back())) way.pop_back();
    const Vec3 exit = way.back(), spine = trunk_points_[trunk_sample(exit)];
    if (piece.fan) return wing_arm(stance_, tip, 1.15F * radii_[trunk_sample(exit)], piece.part.guides);
    const Vec3 root = mix(exit, spine, piece.inset);
    // Near the trunk the way already bends towards the core; the limb itself does not.
    const float skipped = std::min(piece.inset.x < 0 ? distance(root, exit) : 0.6F * radii_[trunk_sample(exit)],
                                   0.25F * Path(way).length());
    while (count(way) > 1 && distance(way.back(), exit) < skipped) way.pop_back();
    way.push_back(root);
    std::ranges::reverse(way);
    const int first = std::min(piece.part.ik_first, count(piece.part.guides) - 2);
    const std::vector<Vec3> usual = typical(piece.part);
    std::vector<Vec3> guides = guides_along(Path(way), shares_along(std::span(usual).subspan(first)));
    for (int g = first; g > 0; --g)
      guides.insert(guides.begin(), mix(Vec3(0, root.y, spine.z), root, 0.2F * static_cast<float>(g)));
    return guides;
  }

  void fit_appendage(const Piece& piece) {
    Part part = piece.part;
    const auto match = stance_.tips.find(part.id);
    part.guides = match == stance_.tips.end() ? std::vector<Vec3>() : limb_guides(piece, match->second);
    const bool found = !part.guides.empty() && Path(part.guides).length() > 2 * interior().cell_size();
    if (!found && piece.optional) return;
    part.doubtful = !found || match->second.cost > kDoubtfulCost;
    if (!found) part.guides = placed(piece.part);
    fitted_[part.id] = std::move(part);
  }

  // The skull is the last thick place before the snout or beak, however long that is.
  float head_start(float neck_start) const {
    const int first = static_cast<int>(mix(neck_start, 1.F, 0.45F) * kTrunkSamples);
    const float thickest = std::ranges::max(std::span(radii_).subspan(first));
    int skull = kTrunkSamples;
    while (radii_[skull] < 0.85F * thickest) --skull;
    return static_cast<float>(skull) / kTrunkSamples - 1.1F * thickest / trunk_.length();
  }

  void put_on_trunk(const Piece& piece, float from, float to) {
    Part& part = fitted_[piece.part.id] = piece.part;
    std::vector<float> shares = shares_along(typical(piece.part));
    if (piece.part.kind == PartKind::neck && count(shares) > 2) {
      const float usual = shares.end()[-2],
                  head = std::clamp((head_start(from) - from) / (to - from), usual - 0.3F, usual + 0.15F);
      for (int g = 0; g + 1 < count(shares); ++g) shares[g] *= std::max(head, 0.1F) / usual;
    }
    for (int g = 0; g < count(shares); ++g) {
      const float share = mix(from, to, shares[g]);
      const Vec3 up = shape_.upright ? Vec3(0) : flattened(kY, trunk_.tangent(share * trunk_.length()));
      const bool at_end = share <= 0 || share >= 1;
      part.guides[g] = trunk_.at_share(share) +
                       up * (at_end ? 0 : piece.lift * radii_[static_cast<int>(saturate(share) * kTrunkSamples)]);
    }
    part.doubtful = piece.part.kind != PartKind::spine &&
                    (!stance_.tips.contains(part.id) || stance_.tips.at(part.id).cost > kDoubtfulCost);
  }

  // The spine runs between the limbs that grow on it; the template has a say where they are few or bunched.
  void fit_trunk() {
    const Piece &spine = pieces_[0], *neck = shape_.first(PartKind::neck), *tail = shape_.first(PartKind::tail);
    const auto length_of = [&](const Piece* piece) {
      return piece == nullptr ? 0 : Path(typical(piece->part)).length();
    };
    const float gap = tail == nullptr ? 0 : distance(typical(tail->part)[0], typical(spine.part)[0]);
    const float whole = length_of(tail) + gap + length_of(&spine) + length_of(neck);
    const float usual_hips = (length_of(tail) + gap) / whole, usual_neck = 1 - length_of(neck) / whole;
    float hips = kInfinity, chest = -kInfinity;
    for (const auto& [id, part] : fitted_) {
      if (part.parent != spine.part.id || part.doubtful) continue;
      const float share =
          static_cast<float>(trunk_sample(part.guides[std::min(part.ik_first, count(part.guides) - 1)])) /
          kTrunkSamples;
      if (part.kind == PartKind::leg) hips = std::min(hips, share);
      if (part.kind != PartKind::leg || part.attach > 0)
        chest = std::max(chest, share + 0.1F * (usual_neck - usual_hips));
    }
    hips = tail == nullptr ? 0 : hips < kInfinity ? std::clamp(hips, 0.05F, 0.75F) : usual_hips;
    chest = std::clamp(chest > 0 ? chest : usual_neck, hips + 0.4F * (usual_neck - usual_hips), 0.93F + 0.06F * hips);
    put_on_trunk(spine, hips, chest);
    put_on_trunk(*neck, chest, 1);
    fitted_[neck->part.id].guides.front() = fitted_[spine.part.id].guides.back();
    if (tail != nullptr) put_on_trunk(*tail, hips * length_of(tail) / (length_of(tail) + gap), 0);
  }

  // The template's guides, carried as its parent's bone was carried onto the mesh.
  std::vector<Vec3> carried(const Part& part, const Part& usual_parent, const Part& parent) const {
    const int from = std::min(part.attach, count(parent.guides) - 2);
    const std::vector<Vec3> before = typical(usual_parent);
    const Vec3 was = before.back() - before[from], is = parent.guides.back() - parent.guides[from];
    std::vector<Vec3> guides = typical(part);
    for (Vec3& guide : guides)
      guide = parent.guides[from] +
              rotation_between(was, is) * (guide - before[from]) * (length(is) / std::max(length(was), 1e-20F));
    return guides;
  }

  void fit_in_head(const Piece& piece) {
    if (!fitted_.contains(piece.part.parent)) return;
    const Part& head = fitted_[piece.part.parent];
    Part part = piece.part;
    part.guides = carried(
        part, std::ranges::find_if(pieces_, [&](const Piece& other) { return other.part.id == head.id; })->part, head);
    if (part.kind == PartKind::eye) {
      const std::optional<Vec3> ball =
          find_ball(stance_, part.guides[0], 0.6F * distance(head.guides.back(), head.guides.end()[-2]));
      if (!ball && piece.optional) return;
      const Vec3 shift = ball.value_or(part.guides[0]) - part.guides[0];
      for (Vec3& guide : part.guides) guide += shift;
    } else {
      for (Vec3& guide : part.guides) guide = stance_.position(interior().nearest(guide));
    }
    if (part.guides.front() != part.guides.back()) fitted_[part.id] = std::move(part);
  }

  // Ribs of a membrane: from the wrist to the trailing edge, fanned as the template has them.
  void fit_rib(Part rib, const Part& usual_wing, const Part& wing) {
    const std::vector<Vec3> usual = carried(rib, usual_wing, wing);
    const Vec3 heading = normalize(usual.back() - usual.front());
    const Vec3 end = stance_.position(best_index(count(interior().voxels()), [&](int v) {
      const Vec3 offset = stance_.position(v) - usual.front();
      return dot(offset, heading) - 2.5F * length(flattened(offset, heading));
    }));
    const std::vector<float> shares = shares_along(usual);
    for (int g = 0; g < count(shares); ++g)
      rib.guides[g] = stance_.position(interior().nearest(mix(usual.front(), end, shares[g])));
    fitted_[rib.id] = std::move(rib);
  }

  void fit_digits(Part& limb, const Part& usual_limb) {
    std::vector<Part> digits;
    for (const Piece& piece : pieces_) {
      if (piece.part.kind != PartKind::digit || piece.part.parent != limb.id) continue;
      piece.optional ? digits.push_back(piece.part) : fit_rib(piece.part, usual_limb, limb);
    }
    if (digits.empty() || limb.doubtful) return;
    const int wrist = std::min(digits[0].attach, count(limb.guides) - 2);
    std::vector<Path> found = find_digits(stance_, limb.guides[wrist], limb.guides.back());
    if (count(found) < 2) return;  // a mitten or a webbed foot
    found.resize(std::min(found.size(), digits.size()));
    Vec3 across(0), knuckles(0);
    for (const Path& a : found) {
      for (const Path& b : found) across = distance(a.at(0), b.at(0)) > length(across) ? a.at(0) - b.at(0) : across;
      knuckles += a.at(0) / static_cast<float>(count(found));
    }
    if (dot(across, typical(digits[count(found) - 1]).back() - typical(digits[0]).back()) < 0) across = -across;
    std::ranges::sort(found, {}, [&](const Path& way) { return dot(way.points().back() + way.at(0), across); });
    for (int d = 0; d < count(found); ++d) {
      digits[d].guides = guides_along(found[d], shares_along(digits[d].guides));
      fitted_[digits[d].id] = digits[d];
    }
    limb.guides.back() = knuckles;
  }

  const BodyTemplate& shape_;
  Stance stance_;
  std::vector<Piece> pieces_;
  std::vector<Vec3> trunk_points_;
  std::vector<float> radii_;
  Path trunk_;
  std::map<Id, Part> fitted_;
};

}  // namespace

BodyFit fit_template(const TriangleMesh& mesh, const BodyTemplate& shape) {
  return fit_template(find_stance(mesh, shape), shape);
}

BodyFit fit_template(Stance stance, const BodyTemplate& shape) { return Fitter(std::move(stance), shape).result(); }

}  // namespace pinion
