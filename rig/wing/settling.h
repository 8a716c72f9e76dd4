#pragma once

#include "rig/wing/plumage.h"

// A fan's folded pose is stacked once, as it is built, so that posing it starts from feathers that are nearly clear.
namespace pinion {

// Lifts the tail's feathers off the rump, in both of its poses. Gives them closed.
std::vector<Blade> settle_tail(Fan& tail, const Trunk& trunk);

// Stacks a wing's feathers from their folded seats, and seats them where they come to rest.
void settle_wing(Fan& wing, const Fold& fold, std::span<const Blade> closed_tail);

}  // namespace pinion
