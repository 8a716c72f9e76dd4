#include "core/schedule/rig.h"

namespace pinion {

int Rig::add_node(const std::string& name, int parent, RotationOrder order) {
  nodes.push_back({name, parent, order, count(channels)});
  for (int k = 0; k < kNodeChannels; ++k) channels.push_back({kNodeChannelNames[k], k >= kScale ? 1.F : 0.F});
  return count(nodes) - 1;
}

int Rig::add_channel(RigChannel channel) {
  channels.push_back(std::move(channel));
  return count(channels) - 1;
}

}  // namespace pinion
