#include "tests/support/skeleton_generator.h"

#include "tests/support/fixtures.h"

namespace pinion::test {
namespace {

// Of a bone's skin: half its thickness, and half its width along `wide`.
struct Section {
  float thickness;
  float width = 0;
  Vec3 wide = kZ;
};

class SkeletonMaker {
 public:
  SkeletonMaker(SkeletonPlan plan, int seed) : dice_(seed * kSkeletonPlans + static_cast<int>(plan)) {
    root_ = add_joint(-1, Vec3(0));
    using enum SkeletonPlan;
    if (plan == biped) make_biped();
    if (plan == theropod || plan == bird) make_two_legged(plan == bird);
    if (plan == quadruped || plan == dragon) make_quadruped(plan == dragon);
    if (plan == insect || plan == spider) make_arthropod(plan == insect);
    if (plan == fish || plan == snake) make_legless(plan == fish);
    if (plan == octopus) make_octopus();
    add_joint(add_joint(root_, {0.3F, 0.5F, 1}), {0.3F, 0.6F, 1});  // a pole target
    const Mat4 placement =
        to_matrix({dice_.vector(5), angleAxis(dice_.between(0, 2 * kPi), kY), Vec3(dice_.between(0.1F, 10))});
    for (SkeletonEvidence::Joint& joint : made.evidence.joints) joint.place = transform_point(placement, joint.place);
    for (Vec3& point : made.evidence.skin.positions) point = transform_point(placement, point);
  }

  GeneratedSkeleton made;

 private:
  float about(float value) { return value * dice_.between(0.75F, 1.3F); }
  Vec3 at(int joint) const { return made.evidence.joints[joint].place; }

  int add_joint(int parent, Vec3 place) {
    const int joint = count(made.evidence.joints);
    made.evidence.joints.push_back({fmt::format("joint{}", joint), "", parent, place});
    return joint;
  }

  // A tube whose first ring is shared with the joint before.
  void add_skin(int joint, int before, Vec3 end, const Section& section, float taper) {
    constexpr int kAround = 8;
    constexpr int kRings = 4;
    auto& [positions, triangles] = made.evidence.skin;
    const Quat frame = look_along(end - at(joint), section.wide);
    const int first = count(positions);
    for (int ring = 0; ring < kRings; ++ring) {
      const float share = static_cast<float>(ring) / (kRings - 1);
      for (int k = 0; k < kAround; ++k) {
        const float angle = 2 * kPi * static_cast<float>(k) / kAround;
        const Vec3 out(section.thickness * std::cos(angle),
                       std::max(section.width, section.thickness) * std::sin(angle), 0);
        positions.push_back(mix(at(joint), end, share) + frame * out * mix(1.F, taper, share));
        made.evidence.weights.push_back(ring == 0 && before != root_ ? VertexWeights{{{joint, 0.6F}, {before, 0.4F}}}
                                                                     : VertexWeights{{{joint, 1}}});
        const int own = first + ring * kAround + k;
        const int next = first + ring * kAround + (k + 1) % kAround;
        if (ring > 0)
          append(triangles,
                 std::array{Triangle{own, next, next - kAround}, Triangle{own, next - kAround, own - kAround}});
      }
    }
  }

  // `points` are its joints and its end. Gives the joints.
  std::vector<int> add_chain(int parent, const std::vector<Vec3>& points, Section section, float taper = 1,
                             bool ends_loose = false) {
    std::vector<int> joints;
    for (int i = 0; i + 1 < count(points); ++i) {
      const int joint = add_joint(ends_loose && i + 2 == count(points) ? root_ : parent, points[i]);
      add_skin(joint, parent, points[i + 1], section, taper);
      section.thickness *= taper;
      section.width *= taper;
      joints.push_back(joint);
      parent = joint;
    }
    return joints;
  }

  std::vector<int> add_line(int parent, Vec3 start, Vec3 run, int bones, const Section& section, float taper = 1) {
    std::vector<Vec3> points{start};
    const Vec3 sag = kY * (dice_.between(-0.1F, 0.1F) * length(run));
    for (int i = 1; i <= bones; ++i) {
      const float share = static_cast<float>(i) / static_cast<float>(bones);
      points.push_back(start + run * share + sag * square(share));
    }
    return add_chain(parent, points, section, std::pow(taper, 1 / static_cast<float>(bones)));
  }

  void note_end(int joint, PartKind kind, Side side) {
    made.ends.push_back({made.evidence.joints[joint].id, kind, side});
  }

  // `offsets` are the left one's, from `from`. Each side swings on its own by up to `swing` radians.
  void add_pair(PartKind kind, int parent, Vec3 from, std::vector<Vec3> offsets, const Section& section, float swing) {
    const bool is_leg = kind == PartKind::leg;
    if (has_twists_ && (is_leg || kind == PartKind::arm))
      offsets.insert(offsets.begin() + 1, (offsets[0] + offsets[1]) / 2.F);
    for (const Side side : {Side::left, Side::right}) {
      const Quat turn = angleAxis(dice_.between(-swing, swing), kX);
      std::vector<Vec3> points;
      points.reserve(offsets.size());
      for (const Vec3 offset : offsets)
        points.push_back(from + (offsets[0] + turn * (offset - offsets[0])) * Vec3(sign_of(side), 1, 1));
      const int last = add_chain(parent, points, section, 0.85F, is_leg && has_loose_feet_).back();
      if (has_end_joints_) add_joint(last, points.back());
      if (kind != PartKind::ear) note_end(last, kind, side);
    }
  }

  void add_head(int chest, Vec3 start, Vec3 neck, Vec3 head, float radius) {
    const int top = add_line(chest, start, neck, 1 + dice_.below(3), {0.55F * radius}).back();
    const int skull = add_chain(top, {start + neck, start + neck + head}, {radius}, 0.7F).back();
    note_end(skull, PartKind::neck, Side::centre);
    const float ear = dice_.between(0.7F, 3) * radius;
    if (dice_.below(2) == 0)
      add_pair(PartKind::ear, skull, at(skull) + 0.3F * head,
               {{0.6F * radius, radius, 0}, {radius, radius + ear / 2, 0}, {1.2F * radius, radius + ear, 0}},
               {0.1F * radius, 0.3F * radius, kX}, 0.2F);
  }

  void add_legs(int parent, Vec3 from, float aside, float knee, float radius) {
    const float height = from.y;
    add_pair(PartKind::leg, parent, from,
             {{aside, 0, 0},
              {aside, -0.47F * height, knee * height},
              {aside, -0.92F * height, 0},
              {aside, -0.98F * height, 0.15F * height}},
             {radius}, 0.3F);
  }

  void add_wings(int parent, Vec3 from, float span) {
    const Vec3 out = angleAxis(dice_.between(-0.3F, 0.9F), kZ) * kX * span;
    add_pair(PartKind::wing, parent, from,
             {0.08F * out, 0.35F * out - 0.08F * span * kZ, 0.65F * out + 0.03F * span * kZ, out - 0.15F * span * kZ},
             {0.015F * span, about(0.17F * span)}, 0.1F);
  }

  void make_biped() {
    const Vec3 hips(0, about(0.9F), 0);
    const Vec3 top = hips + Vec3(0, about(0.55F), dice_.between(-0.05F, 0.15F));
    const float radius = about(0.14F);
    const std::vector<int> spine = add_line(root_, hips, top - hips, 2 + dice_.below(3), {radius});
    add_head(spine.back(), top, kY * about(0.1F), kY * about(0.26F), about(0.11F));
    add_legs(spine.front(), hips, 0.7F * radius, dice_.between(0, 0.1F), 0.55F * radius);
    const Vec3 arm = angleAxis(-dice_.between(0, 1.45F), kZ) * kX * about(0.7F);
    const Vec3 shoulder = kX * (1.2F * radius);
    add_pair(PartKind::arm, spine.back(), top - 0.05F * kY,
             {shoulder, shoulder + 0.42F * arm - 0.03F * kZ, shoulder + 0.8F * arm, shoulder + arm}, {0.35F * radius},
             0.5F);
    if (dice_.below(3) == 0) add_line(spine.front(), hips - radius * kZ, {0, -0.3F, -about(0.6F)}, 5, {0.04F}, 0.3F);
  }

  void make_two_legged(bool is_bird) {
    const Vec3 hips(0, about(is_bird ? 0.5F : 0.9F), 0);
    const Vec3 chest = hips + Vec3(0, dice_.between(0, 0.4F), about(0.6F));
    const float radius = about(0.22F);
    const std::vector<int> spine = add_line(root_, hips, chest - hips, 2 + dice_.below(2), {radius});
    add_head(spine.back(), chest, {0, about(0.3F), about(0.2F)}, kZ * about(0.35F), about(0.13F));
    add_legs(spine.front(), hips, 0.7F * radius, dice_.between(0.1F, 0.25F), is_bird ? 0.04F : 0.13F);
    if (is_bird) {
      add_wings(spine.back(), chest + Vec3(0, 0.5F * radius, -0.1F), about(1.3F));
      add_line(spine.front(), hips - 0.1F * kZ, -kZ * about(0.55F), 1 + dice_.below(3), {0.02F, 0.13F, kX}, 1.4F);
      return;
    }
    const float arm = about(0.4F);
    add_pair(PartKind::arm, spine.back(), chest - 0.1F * kZ,
             {{radius, 0, 0},
              {radius, -0.45F * arm, 0},
              {radius, -0.6F * arm, 0.4F * arm},
              {radius, -0.7F * arm, 0.6F * arm}},
             {0.045F}, 0.3F);
    add_line(spine.front(), hips - 0.1F * kZ, -kZ * about(1.5F), 4 + dice_.below(5), {0.7F * radius}, 0.15F);
  }

  void make_quadruped(bool has_wings) {
    const Vec3 hips(0, dice_.between(0.35F, 1.1F), -0.5F);
    const Vec3 chest(0, hips.y * dice_.between(0.85F, 1.2F), about(0.5F));
    const float radius = std::min(about(0.22F), 0.6F * hips.y);
    const std::vector<int> spine = add_line(root_, hips, chest - hips, 2 + dice_.below(4), {radius});
    add_head(spine.back(), chest, {0, dice_.between(0, 0.6F), about(0.3F)}, kZ * about(0.35F), about(0.13F));
    add_legs(spine.front(), hips, 0.7F * radius, dice_.between(0.05F, 0.2F), about(0.08F));
    add_legs(spine.back(), chest - 0.08F * kZ, 0.7F * radius, -dice_.between(0, 0.15F), about(0.07F));
    add_line(spine.front(), hips - 0.1F * kZ, {0, dice_.between(-0.25F, 0.5F), -dice_.between(0.2F, 1.3F)},
             2 + dice_.below(6), {dice_.between(0.03F, 0.1F)}, 0.3F);
    if (has_wings) add_wings(spine.back(), chest + Vec3(0, radius, -0.25F), about(1.6F));
  }

  void make_arthropod(bool is_insect) {
    const Vec3 waist(0, about(0.3F), -0.2F);
    const std::vector<int> spine = add_line(root_, waist, 0.4F * kZ, 1 + dice_.below(2), {0.13F});
    add_head(spine.back(), waist + 0.4F * kZ, 0.04F * kZ, kZ * about(0.2F), about(0.11F));
    add_line(spine.front(), waist - 0.03F * kZ, -kZ * about(0.55F), 2 + dice_.below(2), {about(0.18F)}, 0.5F);
    const int pairs = is_insect ? 3 : 4;
    const float reach = about(0.8F);
    for (int p = 0; p < pairs; ++p) {
      const float share = static_cast<float>(p) / static_cast<float>(pairs - 1);
      const Vec3 out = angleAxis(mix(0.8F, -0.8F, share), kY) * kX * reach;
      add_pair(
          PartKind::leg, share < 0.5F ? spine.front() : spine.back(), waist + kZ * (0.05F + 0.3F * share),
          {0.12F * kX, 0.12F * kX + 0.4F * out + 0.25F * kY, 0.12F * kX + 0.8F * out, 0.12F * kX + out - waist.y * kY},
          {0.03F}, 0.05F);
    }
    if (is_insect && dice_.below(2) == 0) add_wings(spine.back(), waist + Vec3(0, 0.13F, 0.25F), about(0.9F));
  }

  void make_legless(bool is_fish) {
    const Vec3 middle(0, is_fish ? 0.5F : 0.06F, 0);
    const float radius = about(is_fish ? 0.2F : 0.05F);
    const Vec3 front = middle + kZ * about(0.5F);
    const std::vector<int> spine = add_line(root_, middle, front - middle, 2 + dice_.below(3), {radius});
    const int head =
        add_chain(spine.back(), {front, front + kZ * (2.5F * radius)}, {(is_fish ? 1 : 1.4F) * radius}, 0.5F).back();
    note_end(head, PartKind::neck, Side::centre);
    const Vec3 back = middle - kZ * about(1.1F);
    const int tail =
        add_line(spine.front(), middle - 0.02F * kZ, back - middle, 3 + dice_.below(8), {radius}, 0.2F).back();
    if (!is_fish) return;
    add_chain(tail, {back, back - 0.3F * kZ}, {0.015F, 0.15F, kY}, 1.8F);
    const Vec3 fin = Vec3(0.8F, -0.4F, -0.45F) * about(0.42F);
    const Vec3 base(0.9F * radius, -0.3F * radius, 0);
    add_pair(PartKind::fin, spine.back(), front - 0.1F * kZ, {base, base + 0.5F * fin, base + fin}, {0.015F, 0.11F},
             0.2F);
  }

  void make_octopus() {
    const Vec3 base(0, about(0.4F), 0);
    const int body = add_chain(root_, {base, base + 0.15F * kY}, {0.2F}).back();
    note_end(add_chain(body, {base + 0.15F * kY, base + Vec3(0, about(0.7F), 0.1F)}, {0.27F}, 0.7F).back(),
             PartKind::neck, Side::centre);
    const int bones = 6 + dice_.below(5);
    const float reach = about(1.2F);
    for (int p = 0; p < 4; ++p) {
      const Vec3 out = angleAxis((static_cast<float>(p) - 1.5F) * kPi / 4, kY) * kX;
      std::vector<Vec3> offsets;
      for (int i = 0; i <= bones; ++i) {
        const float share = static_cast<float>(i) / static_cast<float>(bones);
        offsets.push_back(out * (0.15F + reach * share) - kY * (base.y * std::sin(2 * share)));
      }
      add_pair(PartKind::tentacle, body, base, offsets, {0.08F}, 0.1F);
    }
  }

  Dice dice_;
  bool has_twists_ = dice_.below(3) == 0;
  bool has_loose_feet_ = dice_.below(3) == 0;
  bool has_end_joints_ = dice_.below(2) == 0;
  int root_ = -1;
};

}  // namespace

GeneratedSkeleton generate_skeleton(SkeletonPlan plan, int seed) { return SkeletonMaker(plan, seed).made; }

std::string skeleton_misreading(const GeneratedSkeleton& truth, const BodyFit& fit) {
  for (const auto& [joint, kind, side] : truth.ends) {
    const char* role = kPartNames[static_cast<int>(kind)];
    const auto part = std::ranges::find_if(fit.parts, [&](const Part& each) { return contains(each.joints, joint); });
    if (part == fit.parts.end()) return fmt::format("the end of a {} is in no part", role);
    // An octopus has no front to tell its sides by.
    if (part->kind != kind || (part->side != side && kind != PartKind::tentacle))
      return fmt::format("the end of a {}{} is in {}", role, suffix_of(side), part->id);
  }
  for (const PartKind kind : {PartKind::leg, PartKind::arm, PartKind::wing}) {
    const auto found = std::ranges::count(fit.parts, kind, &Part::kind);
    if (found != std::ranges::count(truth.ends, kind, &GeneratedSkeleton::LimbEnd::kind))
      return fmt::format("it has {} {}s", found, kPartNames[static_cast<int>(kind)]);
  }
  return "";
}

}  // namespace pinion::test
