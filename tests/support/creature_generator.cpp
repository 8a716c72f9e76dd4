#include "tests/support/creature_generator.h"

#include "core/animation/path.h"
#include "core/random.h"
#include "tests/support/tube_surfaces.h"

namespace pinion::test {
namespace {

// A unit direction: `rise` degrees above level, and `turn` degrees from +Z towards +X.
Vec3 heading(float rise, float turn = 0) {
  return Vec3(std::sin(radians(turn)), 0, std::cos(radians(turn))) * std::cos(radians(rise)) +
         kY * std::sin(radians(rise));
}

// Builds a creature that faces +Z, about a trunk of length 1 whose hips are at the origin.
class Sculptor {
 public:
  explicit Sculptor(int seed) : seed_(seed), stride_(chance(0.5F) ? between(0.1F, 0.35F) : 0) {}

  std::vector<Tube> tubes;
  std::vector<Tube> props;
  std::vector<GeneratedCreature::Limb> limbs;

  // Once to a call at most, since compilers evaluate a call's arguments in different orders.
  float between(float low, float high) { return mix(low, high, hashed_unit(seed_for(seed_, rolls_++), "creature")); }
  bool chance(float odds) { return between(0, 1) < odds; }

  void sculpt(std::string_view plan) {
    if (plan == "biped") biped();
    if (plan == "quadruped" || plan == "centaur") quadruped(plan == "centaur");
    if (plan == "theropod") theropod();
    if (plan == "bird" || plan == "bat") flier(plan == "bat");
    if (plan == "dragon" || plan == "wyvern") dragon(plan == "dragon");
    if (plan == "insect" || plan == "spider" || plan == "crab" || plan == "scorpion") arthropod(plan);
    if (plan == "snake") snake();
    if (plan == "fish" || plan == "whale") swimmer(plan == "whale");
    if (plan == "octopus") octopus();
  }

 private:
  void add_limb(PartKind role, Side side, Tube tube, float marked_at = 0.8F) {
    std::vector<Vec3> places;
    places.reserve(tube.points.size());
    for (const Tube::Point& point : tube.points) places.push_back(point.place);
    limbs.push_back({role, side, Path(places).at_share(marked_at)});
    tubes.push_back(std::move(tube));
  }

  // `make` gives the left one, for a swing of 1 or -1; it is mirrored for the right.
  template <class Make>
  void add_pair(std::optional<PartKind> role, Make make) {
    for (const Side side : {Side::left, Side::right}) {
      Tube tube = make(sign_of(side));
      for (Tube::Point& point : tube.points) point.place.x *= sign_of(side);
      tube.thin_axis.x *= sign_of(side);
      if (role) add_limb(*role, side, tube);
      if (!role) tubes.push_back(tube);
    }
  }

  // Takes the ranges of its pitch and its radius.
  Vec3 trunk(Vec2 pitches, Vec2 radii) {
    const float radius = girth_ = between(radii.x, radii.y);
    const Vec3 chest = heading(pitches.x == pitches.y ? pitches.x : between(pitches.x, pitches.y));
    tubes.push_back({{{Vec3(0), radius * between(0.8F, 1)},
                      {chest / 2.F, radius * between(0.85F, 1.15F)},
                      {chest, radius * between(0.8F, 1.05F)}}});
    return chest;
  }

  void head(Vec3 from, Vec3 neck, float radius, float snout, float ear_odds) {
    const Vec3 skull = from + neck;
    const float turn = stride_ * between(-50, 50);
    const Vec3 ahead = heading(between(-25, 5), turn);
    tubes.push_back(
        {{{from, std::min(0.65F * girth_, 0.9F * radius)}, {skull, std::min(0.65F * radius, 0.55F * girth_)}}});
    tubes.push_back({{{skull, radius},
                      {skull + ahead * (0.4F * radius), 0.9F * radius},
                      {skull + ahead * (radius * (0.6F + snout)), radius * between(0.25F, 0.45F)}}});
    limbs.push_back({PartKind::neck, Side::centre, skull + (ahead + kY) * (0.3F * radius)});
    const float ear = radius * between(1.3F, 2.4F);
    const Vec3 out = heading(between(35, 70), 100);
    if (chance(ear_odds))
      add_pair({}, [&](float) {
        return Tube{{{skull + out * (0.7F * radius), 0.35F * radius}, {skull + out * ear, 0.15F * radius}}, kZ, 0.45F};
      });
    const Vec3 horn = skull + heading(65, 40) * (0.8F * radius);
    if (chance(0.25F * ear_odds))
      add_pair({}, [&](float) {
        return Tube{{{horn, 0.2F * radius}, {horn + Vec3(0.4F, 1.5F, 0.3F) * radius, 0.06F * radius}}};
      });
    if (chance(0.5F))
      add_pair({}, [&](float) {
        return Tube{{{skull + heading(20, 50) * (0.9F * radius), 0.2F * radius},
                     {skull + heading(20, 50) * radius, 0.2F * radius}}};
      });
  }

  void tail(float length, float radius, float rise, float curl, float tip = 0.2F, float flatness = 1) {
    constexpr int kSteps = 6;
    const float sway = stride_ * between(-120, 120);
    Tube tube{{{Vec3(0), radius}}, heading(90 - rise), flatness};
    for (int i = 1; i <= kSteps; ++i) {
      const float share = static_cast<float>(i) / kSteps;
      tube.points.push_back(
          {tube.points.back().place + heading(rise + curl * share, 180 + sway * share) * ((length + girth_) / kSteps),
           radius * mix(1.F, tip, share)});
    }
    add_limb(PartKind::tail, Side::centre, tube, 0.9F);
  }

  // `zigzag` is how far the knee stands ahead, in lengths of the leg; the hock stands as far behind.
  void legs(Vec3 top, float ground, float radius, float zigzag, float foot, float phase) {
    const float height = top.y - ground;
    const float aside = std::max(0.65F * girth_, 1.15F * radius);
    add_pair(PartKind::leg, [&](float swing) {
      const auto at = [&](float down, float ahead) {
        return Vec3(aside * (1 + 0.2F * down), top.y - down * height,
                    top.z + (ahead + stride_ * swing * phase * down) * height);
      };
      return Tube{{{at(0, 0), radius},
                   {at(0.45F, zigzag), 0.7F * radius},
                   {at(0.72F, -zigzag), 0.5F * radius},
                   {at(0.97F, 0), 0.45F * radius},
                   {at(1, foot), 0.45F * radius}}};
    });
  }

  void arms(Vec3 chest, float length, float radius, float rise, float turn) {
    const Vec3 shoulder = chest + kX * (0.85F * girth_);
    const float bend = between(0, 40);
    add_pair(PartKind::arm, [&](float swing) {
      const Vec3 upper = normalize(heading(rise, turn) - kZ * (stride_ * swing));
      const Vec3 lower = normalize(upper + kZ * std::tan(radians(bend)));
      const Vec3 elbow = shoulder + upper * (0.42F * length);
      return Tube{{{shoulder, radius},
                   {elbow, 0.8F * radius},
                   {elbow + lower * (0.4F * length), 0.55F * radius},
                   {elbow + lower * (0.52F * length), 0.75F * radius}}};
    });
    const Vec3 hand = tubes.back().points.back().place;
    if (rise > -65 && turn > 80 && chance(0.3F))
      props.push_back({{{hand - heading(30) * 0.2F, 0.03F}, {hand + heading(30) * between(0.8F, 1.6F), 0.03F}}});
  }

  // The hands rest on the hips, and fuse with them on a scan.
  void arms_akimbo(Vec3 chest, float radius) {
    const Vec3 elbow = chest / 2.F + kX * (girth_ + between(2.5F, 4) * radius);
    const Vec3 hand = Vec3(0.9F * girth_ + 0.6F * radius, between(-0.15F, 0.05F), 0);
    add_pair(PartKind::arm, [&](float) {
      return Tube{{{chest + kX * (0.85F * girth_), radius},
                   {elbow, 0.8F * radius},
                   {mix(elbow, hand, 0.8F) + kX * (0.4F * radius), 0.55F * radius},
                   {hand, 0.75F * radius}}};
    });
  }

  void wings(Vec3 chest, float span, float chord, float narrow_root = 1) {
    const float rise = chance(0.5F) ? between(-15, 15) : between(15, 55);
    const float sweep = between(0, 40);
    const Vec3 root = chest + Vec3(0.6F, 0.5F, 0) * girth_;
    const Vec3 wrist = root + heading(rise, 90) * (0.5F * span);
    add_pair(PartKind::wing, [&](float) {
      return Tube{{{root, chord / 2 * narrow_root},
                   {wrist, chord / 2},
                   {wrist + heading(rise, 90 + sweep) * (0.5F * span), chord / 6}},
                  heading(rise + 90, 90),
                  0.1F};
    });
  }

  void biped() {
    const Vec3 chest = trunk({78, 92}, {0.22F, 0.42F});
    const float skull = chance(0.25F) ? between(0.45F, 0.75F) : between(0.2F, 0.3F);
    head(chest, heading(85) * (girth_ + skull), skull, between(0.2F, 0.7F), 0.3F);
    const float height = between(1.2F, 2.1F);
    const float foot = between(0.1F, 0.18F), zigzag = between(0, 0.03F);
    legs(Vec3(0), -height, girth_ * between(0.45F, 0.62F), zigzag, foot, 1);
    const float arm = girth_ * between(0.28F, 0.42F);
    if (chance(0.3F)) {
      arms_akimbo(chest, arm);
    } else {
      const float rise = between(-72, 5);
      arms(chest, between(1.1F, 1.6F), arm, rise, 90);
    }
    if (!chance(0.25F)) return;
    const float curl = between(0, 60);
    tail(between(0.8F, 1.4F), 0.3F * girth_, -30, curl);
  }

  void quadruped(bool has_torso) {
    const Vec3 chest = trunk({-6, 12}, {0.17F, 0.38F});
    const float ground = -girth_ - between(0.25F, 0.95F);
    const float radius = girth_ * between(0.3F, 0.5F);
    const float hind_foot = between(0.04F, 0.12F);
    legs(Vec3(0), ground, 1.15F * radius, between(0.03F, 0.14F), hind_foot, 1);
    const float fore_foot = between(0.04F, 0.12F);
    legs(chest, ground, radius, between(-0.03F, 0.01F), fore_foot, -1);
    if (chance(0.85F)) {
      const float curl = between(-25, 40), rise = between(-35, 40), thickness = girth_ * between(0.15F, 0.4F);
      tail(between(0.4F, 1.3F), thickness, rise, curl);
    }
    const float skull = girth_ * between(0.5F, 0.85F);
    if (!has_torso && chance(0.15F)) return elephant_head(chest, ground);
    if (!has_torso) {
      const float snout = between(0.6F, 1.6F), neck = girth_ + between(0.15F, 0.6F);
      return head(chest, heading(between(0, 60)) * neck, skull, snout, 0.8F);
    }
    const Vec3 shoulders = chest + heading(80) * 0.85F;
    girth_ *= 0.8F;
    tubes.push_back({{{chest, girth_}, {shoulders, girth_}}});
    arms(shoulders, 0.9F, 0.35F * girth_, between(-50, 0), 90);
    head(shoulders, kY * (girth_ + 0.8F * skull), 0.8F * skull, 0.4F, 0.2F);
  }

  // Ears as broad as small wings, and a trunk as long as a tail.
  void elephant_head(Vec3 chest, float ground) {
    const float radius = girth_ * between(0.65F, 0.85F);
    const Vec3 skull = chest + heading(25) * (girth_ + 0.6F * radius);
    head(chest, skull - chest, radius, 0.4F, 0);
    const Vec3 nose = skull + kZ * radius;
    tubes.push_back({{{nose, 0.4F * radius},
                      {nose + Vec3(0, -1, 0.7F) * radius, 0.28F * radius},
                      {{0, mix(ground, nose.y, 0.25F), nose.z + 0.8F * radius}, 0.15F * radius}}});
    const float ear = radius * between(0.6F, 1);
    add_pair({}, [&](float) {
      return Tube{{{skull + kX * radius, 0.5F * ear}, {skull + kX * (radius + ear), ear}}, kZ, 0.12F};
    });
  }

  void theropod() {
    const Vec3 chest = trunk({0, 45}, {0.25F, 0.4F});
    const float foot = between(0.15F, 0.25F), zigzag = between(0.1F, 0.18F), thigh = girth_ * between(0.5F, 0.7F);
    legs(Vec3(0), -between(1.1F, 1.6F), thigh, zigzag, foot, 1);
    const float arm_rise = between(-45, -20), arm = girth_ * between(0.2F, 0.3F);
    arms(chest - kY * (0.4F * girth_), between(0.5F, 0.8F), arm, arm_rise, 50);
    const float snout = between(1, 1.8F), skull = girth_ * between(0.55F, 0.8F), neck = between(0.55F, 0.9F);
    head(chest, heading(between(25, 65)) * neck, skull, snout, 0.2F);
    const float curl = between(0, 25), tail_rise = between(-20, 5);
    tail(between(1.5F, 2.6F), 0.75F * girth_, tail_rise, curl, 0.1F);
  }

  void flier(bool is_bat) {
    const Vec3 chest = trunk({0, 35}, {0.3F, 0.5F});
    const float snout = is_bat ? 0.6F : between(1.2F, 2);
    const float skull = girth_ * between(0.5F, 0.75F), neck = girth_ + between(0.2F, 0.6F);
    head(chest, heading(between(15, 65)) * neck, skull, snout, is_bat ? 1 : 0);
    const float chord = between(0.7F, 1.1F);
    wings(0.75F * chest, between(1.8F, 3.2F), chord);
    const float foot = between(0.15F, 0.25F), thigh = between(0.09F, 0.14F);
    legs(0.15F * chest, -girth_ - between(0.35F, 1), thigh, 0.1F, foot, 1);
    if (is_bat) return;
    const float fan = between(1, 1.6F), rise = between(-20, 15);
    tail(between(0.6F, 1.2F), 0.5F * girth_, rise, 0, fan, 0.2F);
  }

  void dragon(bool has_forelegs) {
    const Vec3 chest = trunk({0, 20}, {0.22F, 0.34F});
    const float ground = -girth_ - between(0.45F, 0.8F);
    legs(Vec3(0), ground, 0.55F * girth_, 0.13F, 0.18F, 1);
    if (has_forelegs) legs(chest, ground, 0.42F * girth_, -0.03F, 0.14F, -1);
    const float chord = between(0.8F, 1.2F);
    wings(0.8F * chest, between(1.6F, 2.6F), chord, 0.5F);
    const float snout = between(1.2F, 2), neck = between(0.7F, 1.2F);
    head(chest, heading(between(15, 55)) * neck, 0.7F * girth_, snout, 0.7F);
    const float curl = between(0, 25), rise = between(-15, 5);
    tail(between(1.5F, 2.5F), 0.65F * girth_, rise, curl, 0.1F);
  }

  void arthropod(std::string_view plan) {
    const Vec3 chest = trunk({0, 0}, plan == "crab" ? Vec2(0.6F, 0.8F) : Vec2(0.3F, 0.42F));
    const int pairs = plan == "insect" ? 3 : 4;
    const float reach = plan == "spider" ? between(2.2F, 3.6F) : between(1.4F, 2.2F);
    const float radius = between(0.07F, 0.1F);
    const float ground = -girth_ - between(0.2F, 0.6F);
    const bool has_claws = plan == "crab" || plan == "scorpion";
    for (int pair = 0; pair < pairs; ++pair) {
      const float share = static_cast<float>(pair) / static_cast<float>(pairs - 1);
      const Vec3 root = chest * mix(has_claws ? 0.75F : 0.95F, 0.F, share) + Vec3(0.7F, -0.2F, 0) * girth_;
      add_pair(PartKind::leg, [&](float swing) {
        const float turn =
            mix(has_claws ? 75.F : 40.F, 140.F, share) + 25 * stride_ * swing * (pair % 2 == 0 ? 1.F : -1.F);
        const Vec3 knee = root + heading(25, turn) * (0.45F * reach);
        const Vec3 foot = root + heading(0, turn) * (0.85F * reach);
        return Tube{{{root, radius}, {knee, radius}, {{foot.x, ground, foot.z}, 0.5F * radius}}};
      });
    }
    const Vec3 elbow = chest + heading(0, 60) * (girth_ + 0.6F);
    if (has_claws)
      add_pair(PartKind::arm, [&](float) {
        return Tube{{{chest, 0.12F},
                     {elbow, 0.1F},
                     {elbow + kZ * 0.5F, 0.11F},
                     {elbow + kZ * 0.8F, 0.25F},
                     {elbow + kZ * 1.3F, 0.07F}}};
      });
    if (plan == "scorpion") {
      const float curl = between(110, 150);
      tail(between(2.2F, 3), 0.55F * girth_, 0, curl, 0.5F);
    }
    if (has_claws) return;
    const float belly = girth_ * between(1.15F, 1.7F);
    add_limb(PartKind::tail, Side::centre,
             {{{Vec3(0), 0.6F * girth_},
               {-kZ * (girth_ + belly), belly},
               {-kZ * (girth_ + belly * between(1.5F, 2.8F)), 0.6F * belly}}});
    if (plan == "spider") return;
    head(chest, kZ * (1.7F * girth_), 0.8F * girth_, 0.3F, 0);
    const Vec3 brow = chest + Vec3(0.3F, 0.5F, 2) * girth_;
    add_pair({}, [&](float) { return Tube{{{brow, 0.05F}, {brow + heading(45, 30) * 0.9F, 0.04F}}}; });
    if (chance(0.4F)) wings(0.7F * chest, between(1.6F, 2.2F), 0.7F, 0.3F);
  }

  void snake() {
    constexpr int kSteps = 24;
    girth_ = between(0.025F, 0.06F);
    const float wave = between(0, 55);
    Tube body{{{Vec3(0), 0.8F * girth_}}};
    for (int i = 1; i <= kSteps; ++i) {
      const float share = static_cast<float>(i) / kSteps;
      body.points.push_back({body.points.back().place + heading(0, 180 + wave * std::sin(9 * share)) * 0.1F,
                             girth_ * std::min(1.F, 2.6F - 2.4F * share)});
    }
    add_limb(PartKind::tail, Side::centre, body, 0.92F);
    head(Vec3(0), heading(between(0, 50)) * 0.15F, 1.25F * girth_, 1.2F, 0);
  }

  void swimmer(bool is_whale) {
    girth_ = between(0.2F, 0.36F);
    const float stalk_length = between(0.7F, 1.1F);
    const Vec3 stalk = heading(0, 180 + stride_ * between(-60, 60)) * stalk_length;
    const Vec3 snout = kZ * (1 + girth_);
    tubes.push_back({{{stalk, 0.22F * girth_}, {Vec3(0), 0.75F * girth_}, {kZ * 0.7F, girth_}, {snout, 0.55F * girth_}},
                     kX,
                     is_whale ? 1 : between(0.55F, 0.9F)});
    limbs.push_back({PartKind::neck, Side::centre, snout});
    limbs.push_back({PartKind::tail, Side::centre, stalk});
    const float fin = girth_ + between(0.3F, 0.6F);
    const float sweep = between(105, 130);
    const Vec3 out = heading(between(-35, -10), sweep);
    add_pair(PartKind::fin, [&](float) {
      return Tube{{{kZ * 0.8F + out * (0.4F * girth_), 0.15F}, {kZ * 0.8F + out * fin, 0.06F}},
                  normalize(flattened(kY, out)),
                  0.25F};
    });
    const Vec3 lobe = is_whale ? Vec3(0.45F, 0, -0.25F) : Vec3(0, between(0.3F, 0.5F), -0.3F);
    for (const float way : {1.F, -1.F})
      tubes.push_back({{{stalk, 0.14F}, {stalk + lobe * Vec3(way, way, 1), 0.05F}}, is_whale ? kY : kX, 0.25F});
    if (chance(0.7F))
      tubes.push_back({{{Vec3(0, 0.7F * girth_, 0.45F), 0.2F}, {Vec3(0, girth_ + 0.25F, 0.25F), 0.05F}}, kX, 0.2F});
  }

  void octopus() {
    girth_ = between(0.3F, 0.42F);
    const Vec3 mantle = heading(between(70, 130)) * 0.9F;
    tubes.push_back({{{Vec3(0), girth_}, {mantle / 2.F, 0.85F * girth_}, {mantle, girth_ * between(1.1F, 1.5F)}}});
    limbs.push_back({PartKind::neck, Side::centre, 1.2F * mantle});
    const float length = between(1.6F, 2.6F);
    const float droop = between(-50, -10);
    for (int arm = 0; arm < 8; ++arm) {
      const float turn = 22.5F + 45 * static_cast<float>(arm);
      const float curl = stride_ * between(-90, 90);
      Tube tube{{{heading(-20, turn) * (0.7F * girth_), 0.33F * girth_}}};
      for (const float share : {0.2F, 0.4F, 0.6F, 0.8F, 1.F})
        tube.points.push_back(
            {tube.points.back().place + heading(droop + 45 * share, turn + curl * share) * (length / 5),
             girth_ * mix(0.33F, 0.07F, share)});
      add_limb(PartKind::tentacle, Side::centre, tube);
    }
  }

  int seed_;
  int rolls_ = 0;
  float stride_;     // how far from a symmetric stance it is posed; 0 for none
  float girth_ = 0;  // the trunk's radius
};

void add_floor(TriangleMesh& mesh) {
  const Box box = bounds_of(mesh.positions);
  const Vec3 middle(box.centre().x, box.low.y, box.centre().z);
  const float reach = box.diagonal();
  mesh.add(std::array{middle + kX * reach, middle - kZ * reach, middle - kX * reach, middle + kZ * reach},
           std::array<Triangle, 2>{{{0, 1, 2}, {0, 2, 3}}});
}

}  // namespace

GeneratedCreature generate_creature(int seed) {
  Sculptor sculptor(seed);
  GeneratedCreature creature{kGeneratedPlans[seed % count(kGeneratedPlans)], sculptor.chance(0.5F)};
  sculptor.sculpt(creature.plan);
  creature.mesh = creature.fused ? fused_surface(sculptor.tubes, 150)
                                 : separate_surface(sculptor.tubes, static_cast<int>(sculptor.between(6, 14)));
  const float noise = creature.fused ? sculptor.between(0, 0.001F) * bounds_of(creature.mesh.positions).diagonal() : 0;
  for (Vec3& position : creature.mesh.positions) {
    for (int axis = 0; axis < 3; ++axis) position[axis] += sculptor.between(-noise, noise);
  }
  const TriangleMesh held = separate_surface(sculptor.props, 6);
  creature.mesh.add(held.positions, held.triangles);
  if (sculptor.chance(0.15F)) add_floor(creature.mesh);
  const Mat4 placement = to_matrix({kX * sculptor.between(-3, 3), angleAxis(sculptor.between(0, 2 * kPi), kY),
                                    Vec3(std::pow(10.F, sculptor.between(-1, 1.5F)))});
  for (Vec3& position : creature.mesh.positions) position = transform_point(placement, position);
  creature.limbs = std::move(sculptor.limbs);
  for (GeneratedCreature::Limb& limb : creature.limbs) limb.place = transform_point(placement, limb.place);
  return creature;
}

}  // namespace pinion::test
