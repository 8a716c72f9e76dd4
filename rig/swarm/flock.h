#pragma once

#include "core/mesh/ground.h"
#include "rig/common/terrain/route.h"

// Steering (Reynolds 1987 and 1999) for balls that roll over a surface or fly above it.
namespace pinion {

struct Boid {
  float radius;       // no two come nearer than the sum of theirs
  float ball_radius;  // how far its centre rides from the surface
  float speed;
  std::uint64_t seed;
};

struct FlockRules {
  bool flies = false;
  bool clings = false;
  bool packed = false;  // members start as close as they may
  float seconds = 10;
  float emit_seconds = 0;
  float separation = 1, alignment = 1, cohesion = 1, wander = 1, seek = 1, flee = 1, follow = 1;
  float stopping = 0;  // the share of members that stop for a while
  std::vector<Spot> route;
  std::vector<Zone> zones;  // with at least one that emits; on the terrain unless it flies
};

struct BoidState {
  Spot ball;
  Vec3 heading;
};

struct Trail {
  int born = -1;                  // the frame; -1 if it never found room
  std::vector<BoidState> states;  // from then on
};

inline constexpr float kFlockRate = 30;

// Where members start, spreading out from the emitters; fewer than `boids` if the terrain has no more room.
std::vector<BoidState> spread_out(std::span<const Boid> boids, const Ground& ground, const FlockRules& rules);
// A place in one of the emitters, if the surface has one there.
std::optional<BoidState> emitted(const Boid& boid, std::uint64_t seed, const Ground& ground, const FlockRules& rules);
// Whether a walker can go on that way: there is ground, and it is not too steep.
bool is_passable(const Boid& boid, const Spot& ball, Vec3 direction, const Ground& ground, bool clings);

// Each step reads only the one before, so the result does not depend on the number of threads.
// Members beyond `starts` come from the emitters as time and room allow.
std::vector<Trail> run_flock(std::span<const Boid> boids, std::span<const BoidState> starts, const Ground& ground,
                             const FlockRules& rules);

}  // namespace pinion
