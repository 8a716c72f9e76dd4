#include "rig/gait/body_motion.h"

#include "core/animation/filter.h"
#include "rig/gait/footsteps.h"

namespace pinion {
namespace {

class BodyMotionPlanner {
 public:
  BodyMotionPlanner(const Walker& walker, const Gait& gait, const Ground& ground, Walk& walk)
      : walker_(walker),
        gait_(gait),
        ground_(ground),
        walk_(walk),
        size_(count(walk.frames)),
        legs_(count(walker.legs)),
        cycle_(gait.natural_period() * walk.rate) {
    feet_.reserve(size_ * legs_);
    for (int f = 0; f < size_; ++f) {
      for (int l = 0; l < legs_; ++l)
        feet_.push_back(foot_at(walker, gait, walk, l, static_cast<float>(f) / walk.rate, walk.frames[f]));
    }
  }

  void plan() {
    ride_on_feet();
    if (!walker_.sprawled) sway();
    if (walker_.sprawled) {
      sink_to_reach(0.12F * cycle_);
      keep_belly_clear();
      // Where both cannot be had, the feet stay on the ground.
      sink_to_reach(0.06F * cycle_);
    } else {
      // The second round makes up for treating the first one's angles as small.
      sink_to_reach(0.07F * cycle_);
      sink_to_reach(0.05F * cycle_);
    }
    trail();
    keep_tail_clear();
  }

 private:
  const Foot& foot(int frame, int leg) const { return feet_[frame * legs_ + leg]; }
  BodyMotion& body_motion(int frame) { return walk_.frames[frame].body_motion; }

  template <class Read>
  auto series(float width, Read read) const {
    std::vector<decltype(read(0))> values(size_);
    for (int f = 0; f < size_; ++f) values[f] = read(f);
    blur(values, width);
    return values;
  }
  // Half the left leg's value less the right one's, in one row.
  float across(int frame, int row, float Foot::* value) const {
    float sum = 0;
    for (int l = 0; l < legs_; ++l)
      sum += walker_.legs[l].row == row ? sign_of(walker_.legs[l].side) * (foot(frame, l).*value) / 2 : 0;
    return sum;
  }
  float mean(int frame, int row, float Foot::* value) const {
    float sum = 0, legs = 0;
    for (int l = 0; l < legs_; ++l) {
      if (row < 0 || walker_.legs[l].row == row) {
        sum += foot(frame, l).*value;
        ++legs;
      }
    }
    return sum / legs;
  }
  Vec3 own_velocity(int f) const {
    return (walk_.frames[f].to_own(walk_.frames[std::min(f + 1, size_ - 1)].position) -
            walk_.frames[f].to_own(walk_.frames[std::max(f - 1, 0)].position)) *
           (walk_.rate / 2);
  }
  // About X, Y and Z, in radians a second.
  Vec3 own_spin(int f) const {
    const Quat turn =
        conjugate(walk_.frames[std::max(f - 1, 0)].rotation) * walk_.frames[std::min(f + 1, size_ - 1)].rotation;
    return Vec3(turn.x, turn.y, turn.z) * (turn.w < 0 ? -walk_.rate : walk_.rate);
  }

  // The plane through the feet gives pitch, height and roll. On many legs, the body also gives a little to those that
  // lift.
  void ride_on_feet() {
    const std::vector<Vec3> planes = series(0.1F * cycle_, [&](int f) {
      Vec3 sums(0), weights(1e-12F, static_cast<float>(legs_), 1e-12F);
      for (int l = 0; l < legs_; ++l) {
        const Vec3 home = walker_.legs[l].home;
        const float give = walker_.sprawled ? 0.05F * gait_.sway * walker_.leg_length * foot(f, l).swing : 0;
        const float height = walk_.frames[f].to_own(foot(f, l).ground).y - give;
        sums += Vec3(-home.z, 1, home.x) * height;
        weights += Vec3(square(home.z), 0, square(home.x));
      }
      return sums / weights;
    });
    const Vec3 trust = walker_.sprawled ? Vec3(0.8F, 0, 0.8F) : Vec3(walker_.biped() ? 0 : 0.5F, 0, 0);
    for (int f = 0; f < size_; ++f) {
      body_motion(f) = {kY * (planes[f].y * (walker_.sprawled ? 0.6F : 1)), glm::clamp(planes[f] * trust, -0.4F, 0.4F)};
    }
  }

  void sway() {
    const int hind = walker_.rows - 1;
    const float quick = 0.06F * cycle_, amount = gait_.sway, leg = walker_.leg_length;
    const bool runs = gait_.bounce > 0;
    const auto both_rows = [&](float Foot::* value) {
      return series(quick, [&](int f) { return Vec2(across(f, 0, value), across(f, hind, value)); });
    };
    const std::vector<Vec2> strides = both_rows(&Foot::ahead), lifts = both_rows(&Foot::swing);
    const std::vector<float> paces =
        series(0.3F * cycle_, [&](int f) { return own_velocity(f).z / gait_.natural_speed(); });
    const std::vector<float> turns = series(
        0.3F * cycle_, [&](int f) { return own_spin(std::min(f + static_cast<int>(0.4F * cycle_), size_ - 1)).y; });
    const std::vector<float> gathers =
        series(quick, [&](int f) { return mean(f, hind, &Foot::ahead) - mean(f, 0, &Foot::ahead); });
    const std::vector<float> nods = series(quick, [&](int f) { return mean(f, 0, &Foot::swing); });
    const std::vector<float> loads = series(0.04F * cycle_, [&](int f) {
      float load = 0;
      for (int l = 0; l < legs_; ++l) load += foot(f, l).swing == 0 ? 2.F / static_cast<float>(legs_) : 0;
      return std::min(load, 1.F);
    });

    for (int f = 0; f < size_; ++f) {
      BodyMotion& held = body_motion(f);
      const float pace = std::clamp(paces[f], -1.F, 1.5F),
                  turn = std::clamp(turns[f] * gait_.natural_period(), -1.2F, 1.2F);
      const float hips = -amount * (walker_.biped() ? 0.1F : 0.035F) * strides[f].y,
                  drop = -amount * (runs ? 0.05F : 0.11F) * lifts[f].y;
      held.shift.x -= amount * (runs ? 0.02F : walker_.biped() ? 0.055F : 0.02F) * leg * (lifts[f].x + lifts[f].y) / 2;
      held.shift.y += gait_.bounce * saturate(std::abs(pace)) * (0.6F - loads[f]);
      held.tilt += Vec3(0, hips, drop - (runs ? 0.15F : 0.03F) * turn * pace);
      if (walker_.biped()) {
        const float lean = (runs ? 0.16F : 0.04F) * pace;
        held.tilt.x += lean / 2;
        held.spine = {lean / 2, -1.9F * hips + 0.1F * turn, -1.2F * drop};
        held.head = {-0.7F * lean, 0.9F * hips + 0.3F * turn, 0.2F * drop};
        held.arms = -amount * (runs ? 0.6F : 0.36F) * strides[f].x;
        held.elbows = 0.2F + (runs ? 1.2F : 0.15F) * saturate(pace);
      } else {
        held.spine = {amount * (runs ? 0.07F : 0.01F) * gathers[f],
                      -amount * 0.035F * strides[f].x - hips + 0.15F * turn, -drop};
        held.tilt -= Vec3(held.spine.x / 2, 0.07F * turn, 0);
        held.head = {amount * 0.3F * (nods[f] - 0.2F * saturate(pace)) + 0.12F * saturate(pace) - 0.5F * held.tilt.x,
                     0.35F * turn - hips - held.spine.y / 2, 0};
      }
    }
  }

  void sink_to_reach(float width) {
    const bool rocks = !walker_.sprawled && !walker_.biped();
    std::array needs{std::vector(size_, 0.F), std::vector(size_, 0.F)};
    Vec2 ends(0);
    std::vector<Transform> carried;
    for (int l = 0; l < legs_; ++l) {
      const float z = moved_by(walker_.stance, walker_.legs[l].joints.front().place).z;
      ends = {std::max(ends.x, z), std::min(ends.y, z)};
    }
    for (int f = 0; f < size_; ++f) {
      carry_spine(walker_, body_motion(f), carried);
      for (int l = 0; l < legs_; ++l) {
        const Walker::Leg& leg = walker_.legs[l];
        const Vec3 run = moved_by(carried[leg.carrier], leg.joints.front().place) -
                         walk_.frames[f].to_own(rolled(walker_, gait_, l, foot(f, l)).ankle);
        const float reach = (leg.sprawled ? 0.97F : 0.993F) * leg.reach, level = square(run.x) + square(run.z);
        const float need = (run.y - std::sqrt(std::max(square(reach) - level, square(0.3F * reach)))) *
                           (1 - saturate(3 * foot(f, l).swing));
        float& slot = needs[rocks && 2 * leg.row >= walker_.rows ? 1 : 0][f];
        slot = std::max(slot, need);
      }
    }
    const std::vector<float> front = smooth_cover(needs[0], width),
                             rear = rocks ? smooth_cover(needs[1], width) : front;
    for (int f = 0; f < size_; ++f) {
      const float pitch = (front[f] - rear[f]) / std::max(ends.x - ends.y, 0.1F * walker_.leg_length);
      body_motion(f).shift.y -= front[f] - pitch * (ends.x - walker_.middle.z);
      body_motion(f).tilt.x += pitch;
    }
  }

  // How deep a standing point of the body is in the ground, with a margin.
  float depth_of(int f, Vec3 standing, Vec3 from) const {
    const Walk::Frame& frame = walk_.frames[f];
    const Vec3 place = frame.carried(walker_, standing);
    const Vec3 below = frame.to_world(place - kY * (0.03F * walker_.leg_length));
    const std::optional<Spot> hit = ground_.between(frame.to_world(from), below);
    return hit ? dot(hit->position - below, hit->normal) / std::max(dot(hit->normal, frame.rotation * kY), 0.5F) : 0;
  }
  // Rays are dear, and the ground changes slowly: a few frames share one look.
  template <class Need>
  std::vector<float> cover_of(Need need) const {
    const int stride = std::max(static_cast<int>(0.15F * cycle_), 1);
    std::vector<float> needs(size_);
    for (int f = 0; f < size_; f += stride)
      std::fill_n(needs.begin() + f, std::min(stride, size_ - f), need(std::min(f + stride / 2, size_ - 1)));
    return smooth_cover(needs, 0.2F * cycle_);
  }
  Vec3 above_body() const { return kY * std::max(walker_.ball_radius(), 1.2F * walker_.middle.y); }

  // Over an edge, the body rises until the legs that reach round it are clear.
  float lift_for_legs(int f) const {
    const float step = 0.04F * walker_.leg_length;
    Walk::Frame frame = walk_.frames[f];
    float lift = 0;
    for (int l = 0; l < legs_; ++l) {
      if (foot(f, l).swing > 0 || frame.to_own(foot(f, l).tip).y > -3 * step) continue;
      for (; lift < 4 * step && is_buried(walker_, ground_, l, frame, foot(f, l).tip); lift += step)
        frame.body_motion.shift.y += step;
    }
    return lift;
  }

  void keep_belly_clear() {
    const std::vector<float> lifts = cover_of([&](int f) {
      float deepest = 0;
      for (const Vec3 point : walker_.belly) deepest = std::max(deepest, depth_of(f, point, above_body()));
      return std::max(deepest, lift_for_legs(f));
    });
    for (int f = 0; f < size_; ++f) body_motion(f).shift.y += lifts[f];
  }

  // A damped spring that is pulled by the body's turning and jolts.
  void trail() {
    const float frequency = 2 * kPi * 0.9F / cycle_, leg = walker_.leg_length, period = gait_.natural_period();
    Vec3 angle(0), rate(0);
    for (int f = 0; f < size_; ++f) {
      const BodyMotion &before = body_motion(std::max(f - 1, 0)), &after = body_motion(std::min(f + 1, size_ - 1));
      const Vec3 spin = own_spin(f) + (after.tilt - before.tilt) * (walk_.rate / 2),
                 jolt = (after.shift - before.shift) * (walk_.rate / (2 * leg));
      const Vec3 pull =
          glm::clamp(Vec3(-0.3F * spin.x - 0.5F * jolt.y, -0.35F * spin.y + 0.6F * jolt.x, 0) * period, -0.6F, 0.6F);
      rate = (rate + square(frequency) * (pull - angle)) / (1 + 1.1F * frequency + square(frequency));
      body_motion(f).trail = gait_.lag * (angle += rate);
    }
  }

  void keep_tail_clear() {
    if (walker_.tails.empty()) return;
    const Vec3 root = moved_by(walker_.stance, walker_.tails[0][0].place);
    float reach = 1e-9F;
    for (const Vec3 point : walker_.tail_skin) reach = std::max(reach, distance(root, point));
    const std::vector<float> lifts = cover_of([&](int f) {
      float steepest = 0;
      for (const Vec3 point : walker_.tail_skin) {
        const float arm = std::max(root.z - point.z, 0.5F * distance(root, point));
        if (arm < 0.1F * walker_.leg_length) continue;
        const Vec3 trailing =
            root +
            Quat(tail_bend(walker_.tails[0], body_motion(f)) * (0.6F * distance(root, point) / reach)) * (point - root);
        steepest = std::max(steepest, depth_of(f, trailing, above_body()) / arm);
      }
      return std::min(steepest, 1.2F);
    });
    for (int f = 0; f < size_; ++f) body_motion(f).tail_lift = lifts[f];
  }

  const Walker& walker_;
  const Gait& gait_;
  const Ground& ground_;
  Walk& walk_;
  int size_;
  int legs_;
  float cycle_;  // in frames
  std::vector<Foot> feet_;
};

}  // namespace

void pitch_with_ground(const Walker& walker, const Ground& ground, Walk& walk) {
  float front = 0, rear = 0;
  for (const Walker::Leg& leg : walker.legs) {
    front = std::max(front, leg.home.z);
    rear = std::min(rear, leg.home.z);
  }
  std::vector<float> pitches;
  pitches.reserve(walk.frames.size());
  for (const Walk::Frame& frame : walk.frames) {
    const auto height = [&](float z) {
      const std::optional<Spot> hit = feel_for_ground(walker, ground, frame, kZ * z);
      return hit ? std::clamp(frame.to_own(hit->position).y, -std::abs(z), std::abs(z)) : 0;
    };
    pitches.push_back(0.7F * std::atan2(height(rear) - height(front), front - rear));
  }
  blur(pitches, 0.2F * walk.rate);
  for (int f = 0; f < count(pitches); ++f) walk.frames[f].rotation *= angleAxis(pitches[f], kX);
}

void plan_body_motion(const Walker& walker, const Gait& gait, const Ground& ground, Walk& walk) {
  BodyMotionPlanner(walker, gait, ground, walk).plan();
}

}  // namespace pinion
