#include "rig/common/anatomy/shape/evidence.h"

namespace pinion::fitting {
namespace {

struct ClueWeight {
  Clue clue;
  float guess;   // from how rare the thing seems in real models; the fit is drawn towards it
  float fitted;  // on generated creatures, by scripts/fit_clue_weights.py, which rewrites this column
};

constexpr std::array<ClueWeight, kClueCount> kClueWeights{{
    {Clue::against_artist, 30.0F, 30.00F},   {Clue::asymmetric, 1.0F, 1.01F},
    {Clue::unlike_twins, 0.25F, 0.25F},      {Clue::axis_misfit, 2.0F, 2.04F},
    {Clue::stray_tip, 5.0F, 5.33F},          {Clue::not_upright, 4.5F, 4.50F},
    {Clue::off_axis, 0.5F, 0.50F},           {Clue::odd_pitch, 1.0F, 1.03F},
    {Clue::rare_plan, 1.0F, 1.00F},          {Clue::odd_tail, 1.5F, 1.52F},
    {Clue::headless, 3.0F, 3.02F},           {Clue::stout_serpent, 2.0F, 2.00F},
    {Clue::plain_head, 4.0F, 4.00F},         {Clue::odd_head_bulk, 2.5F, 2.78F},
    {Clue::eyes_behind, 4.0F, 4.00F},        {Clue::low_head, 1.2F, 1.18F},
    {Clue::head_aside, 1.5F, 1.51F},         {Clue::toes_behind, 3.5F, 3.69F},
    {Clue::swept_forwards, 2.0F, 2.07F},     {Clue::snout_behind, 1.5F, 1.51F},
    {Clue::face_behind, 2.5F, 2.50F},        {Clue::unusual_facing, 1.5F, 1.50F},
    {Clue::missing_limb, 5.0F, 5.01F},       {Clue::missing_ear, 2.0F, 2.00F},
    {Clue::missing_tentacle, 2.5F, 2.50F},   {Clue::folded_wing, 2.0F, 2.01F},
    {Clue::absent_option, 0.3F, 0.30F},      {Clue::extra_kind, 3.5F, 3.57F},
    {Clue::extra_limb, 0.5F, 0.50F},         {Clue::limb_on_swimmer, 2.0F, 2.00F},
    {Clue::misplaced, 2.5F, 2.59F},          {Clue::odd_fin_span, 1.0F, 1.00F},
    {Clue::arm_behind_leg, 5.0F, 5.00F},     {Clue::wing_behind_legs, 3.0F, 3.00F},
    {Clue::wing_ahead_of_legs, 3.0F, 3.00F}, {Clue::bulky_pair, 6.0F, 6.00F},
    {Clue::leg_aloft, 7.0F, 7.05F},          {Clue::leg_raised, 4.0F, 4.00F},
    {Clue::leg_flat, 5.0F, 5.07F},           {Clue::leg_on_back, 6.0F, 6.00F},
    {Clue::leg_tiny, 4.0F, 4.00F},           {Clue::leg_stout, 3.0F, 3.00F},
    {Clue::leg_on_face, 4.0F, 4.13F},        {Clue::leg_columnar, 1.5F, 1.50F},
    {Clue::leg_clawed, 2.0F, 2.00F},         {Clue::arm_stands, 3.0F, 3.15F},
    {Clue::arm_flat, 5.0F, 5.15F},           {Clue::arm_tiny, 5.0F, 5.00F},
    {Clue::arm_on_head, 5.0F, 5.01F},        {Clue::arm_on_back, 3.0F, 3.00F},
    {Clue::claw_thin, 3.0F, 3.05F},          {Clue::claw_short, 4.0F, 4.00F},
    {Clue::wing_round, 6.0F, 6.01F},         {Clue::wing_stubby, 4.0F, 4.25F},
    {Clue::wing_small, 3.0F, 3.00F},         {Clue::wing_on_belly, 3.0F, 3.02F},
    {Clue::wing_on_end, 4.0F, 4.00F},        {Clue::wing_like_plume, 3.0F, 3.00F},
    {Clue::fin_round, 4.0F, 4.00F},          {Clue::fin_long, 3.0F, 3.00F},
    {Clue::fin_on_back, 3.0F, 3.01F},        {Clue::fin_tiny, 2.0F, 2.00F},
    {Clue::fin_on_face, 4.0F, 4.05F},        {Clue::fin_like_leg, 2.0F, 1.97F},
    {Clue::fin_underfoot, 3.0F, 2.99F},      {Clue::tentacle_blunt, 0.6F, 0.60F},
    {Clue::tentacle_on_trunk, 1.2F, 1.20F},  {Clue::tentacle_headward, 0.8F, 0.76F},
    {Clue::ear_bulk, 0.5F, 0.50F},           {Clue::ear_off_head, 6.0F, 6.00F},
    {Clue::ear_on_snout, 2.0F, 2.00F},       {Clue::ear_like_antler, 3.0F, 3.00F},
    {Clue::ear_tiny, 2.0F, 2.00F},           {Clue::ear_in_row, 3.0F, 3.00F},
    {Clue::ear_found, -0.7F, -0.70F},        {Clue::antenna_bulk, 0.33F, 0.36F},
    {Clue::antenna_off_head, 6.0F, 6.00F},   {Clue::antenna_stout, 2.0F, 2.00F},
    {Clue::antenna_stands, 3.0F, 3.00F},     {Clue::antenna_found, -0.1F, -0.10F},
    {Clue::ornament_bulk, 1.0F, 1.07F},      {Clue::ornament_stands, 2.0F, 1.99F},
    {Clue::torn_skin, 0.5F, 0.50F},          {Clue::unserved_skin, 5.0F, 5.06F},
    {Clue::bone_outside, 2.0F, 2.01F},       {Clue::hips_above_shoulders, 3.0F, 3.00F},
    {Clue::off_balance, 2.0F, 2.02F},
}};

consteval bool lists_clues_in_order() {
  for (int clue = 0; clue < kClueCount; ++clue) {
    if (static_cast<int>(kClueWeights[clue].clue) != clue) return false;
  }
  return true;
}
static_assert(lists_clues_in_order());

}  // namespace

float weight_of_clue(Clue clue) { return kClueWeights[static_cast<int>(clue)].fitted; }

}  // namespace pinion::fitting
