#include "rig/gait/footfalls.h"

#include "core/animation/filter.h"
#include "core/random.h"

namespace pinion {
namespace {

// Of the walking speed: anything slower is standing.
constexpr float kStandstill = 0.01F;
// The first stride, in half stances, and how much it grows for each metre walked.
constexpr float kFirstStride = 0.75F, kStrideGrowth = 0.7F;
// After a walk of so many leg lengths, so many cycles bring every foot home, at this many times the usual rate.
constexpr float kWorthSettling = 0.02F, kSettlingCycles = 1.05F, kSettlingRate = 1.3F;
// In cycles: the speed that chooses a pattern is smoothed over this, so that the pattern does not flicker.
constexpr float kSpeedSmoothing = 0.4F;
// In cycles: the body leads the first foot by this.
constexpr float kBodyLead = 0.04F;
// At full irregularity: a lift's error in cycles, less on few legs, where it would be a limp; and a swing's, of itself.
constexpr float kManyLegJitter = 0.07F, kFewLegJitter = 0.025F, kSwingJitter = 0.15F;

// For each frame.
struct Rhythm {
  std::vector<float> travel;  // of the foot's home that has most to do
  std::vector<float> speeds;
  std::vector<float> cycles;
  std::vector<bool> standing;
};

Rhythm rhythm_of(const Walker& walker, const Gait& gait, const Walk& walk, float cycle_seconds) {
  const int size = count(walk.frames);
  Rhythm rhythm{std::vector(size, 0.F), std::vector(size, 0.F), std::vector(size, 0.F), std::vector(size, true)};
  float since_standing = 0, left_to_settle = 0;
  for (int f = 1; f < size; ++f) {
    const Walk::Frame &before = walk.frames[f - 1], &now = walk.frames[f];
    const Vec3 shift = before.to_own(now.position);
    const Quat turn = conjugate(before.rotation) * now.rotation;
    float moved = 0;
    for (const Walker::Leg& leg : walker.legs) {
      // Upright legs have less room sideways.
      const Vec3 way = (shift + turn * leg.home - leg.home) * Vec3(leg.sprawled ? 1 : 3, leg.sprawled ? 1 : 0, 1);
      moved = std::max(moved, length(way));
    }
    rhythm.travel[f] = rhythm.travel[f - 1] + moved;
    rhythm.speeds[f] = moved * walk.rate;
    rhythm.standing[f] = rhythm.speeds[f] < kStandstill * std::min(gait.speed, gait.natural_speed());

    // The first steps are short, because every foot starts from its home. After the last, one more cycle tidies up.
    since_standing = rhythm.standing[f] ? 0 : since_standing + moved;
    float advance = moved / std::min(gait.stride_at(rhythm.speeds[f]),
                                     kFirstStride * gait.half_stance() + kStrideGrowth * since_standing);
    if (!rhythm.standing[f])
      left_to_settle = since_standing > kWorthSettling * walker.leg_length ? kSettlingCycles : left_to_settle;
    if (rhythm.standing[f] && left_to_settle > 0)
      left_to_settle -= advance = kSettlingRate / (gait.natural_period() * walk.rate);
    rhythm.cycles[f] =
        cycle_seconds > 0 ? static_cast<float>(f) / (cycle_seconds * walk.rate) : rhythm.cycles[f - 1] + advance;
  }
  blur(rhythm.speeds, kSpeedSmoothing * gait.natural_period() * walk.rate);
  return rhythm;
}

std::vector<Footfall> footfalls_of(int leg, const Gait& gait, const Rhythm& rhythm, float rate) {
  const int size = count(rhythm.cycles);
  const auto chance = [&](int number, std::string_view what) {
    return gait.irregularity * hashed_signed(seed_for(seed_for(gait.seed, leg), number), what);
  };
  // The leg's own phase, which never runs backwards when the pattern shifts.
  std::vector<float> phases(size);
  for (int f = 0; f < size; ++f) {
    phases[f] = rhythm.cycles[f] - gait.phase_at(leg, rhythm.speeds[f]) - kBodyLead;
    if (f > 0)
      phases[f] = rhythm.cycles[f] == rhythm.cycles[f - 1] ? phases[f - 1] : std::max(phases[f], phases[f - 1]);
  }
  const auto time_of = [&](float phase) {
    const int next = static_cast<int>(std::ranges::upper_bound(phases, phase) - phases.begin());
    if (next == size) return kInfinity;
    return next == 0 ? 0
                     : (static_cast<float>(next) - (phases[next] - phase) / (phases[next] - phases[next - 1])) / rate;
  };

  std::vector<Footfall> falls{{leg, 0, -1, 0}};
  const float end = static_cast<float>(size - 1) / rate,
              jitter = count(gait.phases) > 4 ? kManyLegJitter : kFewLegJitter;
  for (float cycle = std::ceil(phases[0]);; ++cycle) {
    const int number = count(falls);
    const float phase = cycle + jitter * chance(number, "phase"),
                lift = std::max(time_of(phase), falls.back().land_seconds);
    const float land = std::min(lift + gait.swing_seconds * (1 + kSwingJitter * chance(number, "swing")),
                                time_of(phase + 1 - gait.fast_duty));
    if (lift >= end) break;
    falls.push_back({leg, number, lift, std::max(land, lift + 0.5F / rate)});
  }
  return falls;
}

// A stance that holds a standstill is centred on that; any other, on the middle of its travel.
void find_stance(Footfall& fall, float next_lift, const Gait& gait, const Rhythm& rhythm, float rate) {
  const int end = count(rhythm.travel) - 1;
  fall.first = std::min(static_cast<int>(fall.land_seconds * rate), end);
  fall.last = next_lift * rate < static_cast<float>(end) ? static_cast<int>(std::ceil(next_lift * rate)) : end;
  fall.middle = fall.first;
  while (fall.middle < fall.last && !rhythm.standing[fall.middle]) ++fall.middle;
  if (rhythm.standing[fall.middle] && rhythm.travel[fall.middle] - rhythm.travel[fall.first] < gait.half_stance())
    return;
  const auto travel_at = [&](float seconds) {
    const float at = std::min(seconds * rate, static_cast<float>(end));
    return mix(rhythm.travel[static_cast<int>(at)], rhythm.travel[std::min(static_cast<int>(at) + 1, end)],
               at - std::floor(at));
  };
  const float halfway = (travel_at(fall.land_seconds) + travel_at(next_lift)) / 2;
  fall.middle =
      std::min(static_cast<int>(std::ranges::lower_bound(rhythm.travel, halfway) - rhythm.travel.begin()), end);
  fall.pace = saturate(rhythm.speeds[fall.middle] / gait.natural_speed()) * 0.9F + 0.1F;
}

}  // namespace

std::vector<Footfall> time_footfalls(const Walker& walker, const Gait& gait, const Walk& walk, float cycle_seconds) {
  const Rhythm rhythm = rhythm_of(walker, gait, walk, cycle_seconds);
  std::vector<Footfall> all;
  for (int leg = 0; leg < count(walker.legs); ++leg) {
    std::vector<Footfall> falls = footfalls_of(leg, gait, rhythm, walk.rate);
    for (int i = 0; i < count(falls); ++i)
      find_stance(falls[i], i + 1 < count(falls) ? falls[i + 1].lift_seconds : kInfinity, gait, rhythm, walk.rate);
    append(all, falls);
  }
  std::ranges::stable_sort(all, {}, &Footfall::lift_seconds);
  return all;
}

}  // namespace pinion
