#include "rig/wing/stack.h"

namespace pinion {
namespace {

static float P(const char* n, float d) { const char* v = getenv(n); return v ? atof(v) : d; }
using Lanes = Stack::Lanes;
// Five rows of three; the last lane repeats one.
constexpr int kRows = 5, kProbes = 16;
constexpr Lanes kProbeShares{0, 0, 0, 0.25F, 0.25F, 0.25F, 0.5F, 0.5F, 0.5F, 0.75F, 0.75F, 0.75F, 1, 1, 1, 1};
constexpr Lanes kProbeColumns{-1, 0, 1, -1, 0, 1, -1, 0, 1, -1, 0, 1, -1, 0, 1, 1};

// As shares of the ground's size.
const float kGap = P("GAP",0.00015F);
const float kHighestLift = P("HIGH",0.5F);
const float kReach = P("REACH",0.15F);  // beyond its edge, over which a feather's push fades
// Tipping by a radian counts as much as rising by this, spread and folded. Were feathers to tip freely, each would
// lever the next one further, and a deep stack would burst open.
const float kLooseTipping = P("TIP",0.7F), kFirmTipping = P("FIRM",4);
// Of the spacing of the probes: how far the surface beneath is carried on, so that nothing slips between them.
const float kOverhang = P("DIL",0.6F);

float larger(float a, float b) { return a > b ? a : b; }
float smaller(float a, float b) { return a < b ? a : b; }

// Both are lengths: how far the middle rises, and how much more the tip rises than the quill.
struct Movement {
  float rise = 0;
  float tip = 0;

  float at(int probe) const { return rise + tip * (kProbeShares[probe] - 0.5F); }
};

Blade moved(const Blade& blade, Movement by) {
  return {blade.form, blade.quill + blade.chord * Vec3(0, by.at(0), 0), blade.chord * normalize(Quat(2, -by.tip / blade.form.length, 0, 0)), blade.bend};
}

// The movement with the least rise² + tip² / give that raises every probe by its need. It rests on one row or on two.
Movement least_movement(const Lanes& needs, float give) {
  std::array<float, kRows> rows{}, levers{};
  for (int r = 0; r < kRows; ++r) rows[r] = std::max({needs[3 * r], needs[3 * r + 1], needs[3 * r + 2]}), levers[r] = kProbeShares[3 * r] - 0.5F;
  if (std::ranges::max(rows) <= 0) return {};
  Movement best;
  float least = kInfinity;
  const auto try_tip = [&](float tip) {
    float rise = 0;
    for (int r = 0; r < kRows; ++r) rise = larger(rise, rows[r] - tip * levers[r]);
    if (const float cost = give * square(rise) + square(tip); cost < least) least = cost, best = {rise, tip};
  };
  for (int r = 0; r < kRows; ++r) {
    try_tip(give * levers[r] * rows[r] / (1 + give * square(levers[r])));
    for (int other = 0; other < r; ++other) try_tip((rows[r] - rows[other]) / (levers[r] - levers[other]));
  }
  return best;
}

}  // namespace

// Points on a feather's underside, in its own frame.
struct Stack::Probes {
  explicit Probes(const Surface& own) {
    for (int p = 0; p < kProbes; ++p) {
      x[p] = (own.form.x_high + own.form.x_low + kProbeColumns[p] * (own.form.x_high - own.form.x_low)) / 2;
      y[p] = own.height(x[p], kProbeShares[p]) - own.form.below;
      z[p] = kProbeShares[p] * own.length;
    }
  }
  Lanes x, y, z;
};

Stack::Surface::Surface(const Blade& blade) : form(blade.form), quill(blade.quill), axes(mat3_cast(blade.chord)), length(blade.chord_length()) {
  const float squared = square(blade.bend), sine = blade.bend * (1 - squared / 6);
  arch = form.bow - form.length * sine;
  skew = (squared / 2 - 0.6F * sine * form.bow / form.length) * form.length / length;
  curve = arch / square(length);
  middle = quill + axes[2] * (length / 2);
  // Flat faces cut the corners of the curved surface, and a strongly bent one is no longer quite this cubic.
  const float along = arch * square(form.longest_face) / 4, across = form.camber * square(form.widest_face) / 4;
  const float stray = squared * (0.02F * std::abs(form.bow) + 0.008F * form.length + 0.5F * std::abs(form.camber) * square(form.x_high - form.x_low) / 4);
  form.below += larger(along, 0) + larger(across, 0) + stray;
  form.above += larger(-along, 0) + larger(-across, 0) + stray;
}

bool Stack::press_on(const Surface& under, const Surface& own, const Probes& probes, Lanes& needs) const {
  const float reach = kReach * ground_.size, highest = kHighestLift * ground_.size;
  const float row = own.length / (kRows - 1), column = (own.form.x_high - own.form.x_low) / 2;
  const Vec3 across = under.axes[0] * own.axes, apart = own.middle - under.middle;
  const float middle_x = (under.form.x_high + under.form.x_low) / 2;
  const float half_width = (under.form.x_high - under.form.x_low) / 2 + kOverhang * (std::abs(across.x) * column + std::abs(across.z) * row);
  if (std::abs(dot(apart, under.axes[0]) - middle_x) > half_width + reach + column + std::abs(across.z) * own.length / 2) return false;
  const Vec3 along = under.axes[2] * own.axes;
  const float half_length = under.length / 2 + kOverhang * (std::abs(along.x) * column + std::abs(along.z) * row);
  if (std::abs(dot(apart, under.axes[2])) > half_length + reach + column + std::abs(along.z) * own.length / 2) return false;

  const Vec3 up = under.axes[1] * own.axes, origin = (own.quill - under.quill) * under.axes;
  // Where the surface beneath curves more than this one, it rises between the probes.
  const float bulge = larger(under.curve * square(along.z) + under.form.camber * square(across.z) - own.curve, 0) * square(row) / 4 +
                      larger(under.curve * square(along.x) + under.form.camber * square(across.x) - own.form.camber, 0) * square(column) / 4;
  const float top = under.form.above + bulge + kGap * ground_.size - origin.y;
  // Feathers nearly at right angles have no upper and lower.
  const float facing = 1 / larger(up.y, 0.4F), unrelated = up.y > 0.45F ? 0 : 2 * highest * (1 - smoothstep(0.1F, 0.45F, up.y));
  const float per_length = 1 / under.length, per_reach = 0.25F / square(reach);
  Lanes result;  // not `needs` itself, which the compiler cannot tell apart from the inputs
  for (int p = 0; p < kProbes; ++p) {
    const float x = origin.x + across.x * probes.x[p] + across.y * probes.y[p] + across.z * probes.z[p];
    const float z = origin.z + along.x * probes.x[p] + along.y * probes.y[p] + along.z * probes.z[p];
    const float y = up.x * probes.x[p] + up.y * probes.y[p] + up.z * probes.z[p];
    const float out_x = std::abs(x - middle_x) - half_width, out_z = std::abs(z - under.length / 2) - half_length;
    const float outside = (square(out_x + std::abs(out_x)) + square(out_z + std::abs(out_z))) * per_reach;
    result[p] = smaller((top + under.height(x, z * per_length) - y) * facing, highest) - unrelated - highest * outside * (0.4F + 1.2F * outside);
  }
  needs = result;
  return true;
}

void Stack::press_on_ground(const Surface& own, const Probes& probes, Lanes& needs) const {
  needs.fill(-own.length);
  if (ground_.trunk == nullptr || own.middle.x - own.length > 1.5F * ground_.trunk->half_width() + ground_.tail_half_width) return;
  const Vec3 up = own.axes[1];
  const float sideways = ground_.size * (1 - smoothstep(0.1F, 0.4F, up.x));
  for (int p = 0; p + 1 < kProbes; ++p) {
    const Vec3 point = own.quill + own.axes * Vec3(probes.x[p], probes.y[p], probes.z[p]);
    const float wall = ground_.clearance + ground_.tail_half_width * saturate(1 + (ground_.tail_z - point.z) / (0.5F * ground_.size));
    const float need = larger(ground_.trunk->depth(point, up, ground_.clearance), (wall - point.x) / larger(up.x, 0.4F) - sideways);
    needs[p] = smaller(need, kHighestLift * ground_.size);
  }
}

Blade Stack::lay(const Blade& wanted) {
  const float give = square(wanted.form.length / (mix(kLooseTipping, kFirmTipping, square(ground_.firmness)) * ground_.size));
  Lanes needs, more;
  const auto take_more = [&] {
    for (int p = 0; p < kProbes; ++p) needs[p] = larger(needs[p], more[p]);
  };
  Surface own(wanted);
  Probes probes(own);
  press_on_ground(own, probes, needs);
  const Lanes from_ground = needs;
  near_.clear();
  for (const Surface& under : laid_) {
    if (press_on(under, own, probes, more)) take_more(), near_.emplace_back(&under, more);
  }
  Movement movement = least_movement(needs, give);
  if (movement.rise == 0) return laid_.push_back(own), wanted;

  // A second round, against what is close, mends what the first one's straight-line estimate missed.
  const float close = 0.3F * (movement.rise + std::abs(movement.tip));
  const auto is_close = [&](const Lanes& wants) {
    int found = 0;
    for (int p = 0; p < kProbes; ++p) found += wants[p] + close > movement.at(p) ? 1 : 0;
    return found > 0;
  };
  own = Surface(moved(wanted, movement));
  probes = Probes(own);
  is_close(from_ground) ? press_on_ground(own, probes, needs) : needs.fill(-own.length);
  for (const auto& [under, wants] : near_) {
    if (is_close(wants) && press_on(*under, own, probes, more)) take_more();
  }
  for (int p = 0; p < kProbes; ++p) needs[p] += movement.at(p);
  const Blade blade = moved(wanted, least_movement(needs, give));
  add(blade);
  return blade;
}

}  // namespace pinion
