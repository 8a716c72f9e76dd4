#include "rig/coat/dial_shapes.h"

namespace pinion {
namespace {

constexpr int kWavePhases = 6;

bool uses_dial(std::span<const CoatDials> moments, float CoatDials::* dial) {
  return std::ranges::any_of(moments, [&](const CoatDials& each) { return each.*dial != 0; });
}

// The stretch of the body that the dials act on, where they are turned up most.
CoatDials usual_stretch(std::span<const CoatDials> moments) {
  const CoatDials most =
      std::ranges::max(moments, {}, [](const CoatDials& each) { return each.raise + each.ruffle + each.wave; });
  return {.from = most.from, .to = most.to};
}

}  // namespace

std::vector<DialShape> dial_shapes(std::span<const CoatDials> moments) {
  const auto with = [stretch = usual_stretch(moments)](float CoatDials::* dial, float value) {
    CoatDials dials = stretch;
    dials.*dial = value;
    return dials;
  };
  // A blendshape moves a tip in a straight line, which half-way would take 15% off a feather.
  const bool has_half = uses_dial(moments, &CoatDials::raise);
  std::vector<DialShape> shapes{
      {"raise", with(&CoatDials::raise, 1),
       [has_half](const CoatDials& now) { return has_half ? std::max(2 * now.raise - 1, 0.F) : now.raise; }},
      {"ruffle", with(&CoatDials::ruffle, 1), [](const CoatDials& now) { return now.ruffle; }}};
  if (has_half)
    shapes.push_back({"raise_at_0.5", with(&CoatDials::raise, 0.5F),
                      [](const CoatDials& now) { return 1 - std::abs(2 * now.raise - 1); }});
  for (int k = 0; k < kWavePhases && uses_dial(moments, &CoatDials::wave); ++k) {
    CoatDials dials = with(&CoatDials::wave, 1);
    dials.wave_phase = static_cast<float>(k) / kWavePhases;
    shapes.push_back({fmt::format("wave_{}", k + 1), dials, [phase = dials.wave_phase](const CoatDials& now) {
                        return now.wave *
                               saturate(1 - kWavePhases * std::abs(std::remainder(now.wave_phase - phase, 1.F)));
                      }});
  }
  return shapes;
}

std::vector<std::string> dials_left_out(std::span<const CoatDials> moments) {
  std::vector<std::string> names;
  for (const auto& [name, dial] :
       {std::pair{"wind", &CoatDials::wind}, {"lag", &CoatDials::lag}, {"curl", &CoatDials::curl}}) {
    if (uses_dial(moments, dial)) names.emplace_back(name);
  }
  const CoatDials stretch = usual_stretch(moments);
  const auto acts_elsewhere = [&](const CoatDials& each) {
    return each.raise + each.ruffle + each.wave != 0 && (each.from != stretch.from || each.to != stretch.to);
  };
  if (std::ranges::any_of(moments, acts_elsewhere)) names.emplace_back("changes of from and to");
  return names;
}

}  // namespace pinion
