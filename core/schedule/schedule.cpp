#include "core/schedule/schedule.h"

#include <numeric>

namespace pinion {
namespace {

// Tasks are numbered: every node's local step, every node's world step, then the operations.
class Graph {
 public:
  explicit Graph(const Rig& rig) : rig_(rig), nodes_(count(rig.nodes)), needs_(2 * nodes_ + count(rig.operations)) {
    std::vector<int> local_writer(nodes_), channel_writer(rig.channels.size(), -1);
    std::iota(local_writer.begin(), local_writer.end(), 0);
    std::vector<Dependencies> uses;
    for (int task = 2 * nodes_; const Rig::NamedOperation& named : rig.operations) {
      uses.push_back(named.operation->dependencies(rig));
      for (const int node : uses.back().writes_locals) need(task, std::exchange(local_writer[node], task));
      for (const int channel : uses.back().writes_channels) need(task, std::exchange(channel_writer[channel], task));
      ++task;
    }
    for (int task = 2 * nodes_; const Dependencies& use : uses) {
      for (const int channel : use.reads_channels) need(task, channel < 0 ? -1 : channel_writer[channel]);
      for (const int node : use.reads_locals) need(task, local_writer[node]);
      for (const int node : use.reads_worlds) need(task, world_task(node));
      ++task;
    }
    for (int node = 0; node < nodes_; ++node) {
      for (int k = 0; k < kNodeChannels; ++k) need(node, channel_writer[rig.nodes[node].first_channel + k]);
      need(world_task(node), world_task(rig.nodes[node].parent));
      need(world_task(node), local_writer[node]);
    }
  }

  int size() const { return count(needs_); }
  int world_task(int node) const { return node < 0 ? -1 : nodes_ + node; }
  int operation_task(int operation) const { return 2 * nodes_ + operation; }

  // Depth first, with a stack of its own: chains can be thousands of tasks long.
  std::vector<Step> order(std::span<const int> wanted) const {
    enum State : char { waiting, open, done };
    std::vector<State> states(size(), waiting);
    std::vector<int> next_need(size(), 0), stack;
    std::vector<Step> steps;
    for (const int start : wanted) {
      if (states[start] == waiting) stack.push_back(start);
      while (!stack.empty()) {
        const int task = stack.back();
        states[task] = open;
        if (next_need[task] == count(needs_[task])) {
          states[task] = done;
          steps.push_back(step(task));
          stack.pop_back();
          continue;
        }
        const int needed = needs_[task][next_need[task]++];
        if (states[needed] == open) refuse(std::span(stack).subspan(index_of(stack, needed)));
        if (states[needed] == waiting) stack.push_back(needed);
      }
    }
    return steps;
  }

 private:
  void need(int task, int needed) {
    if (needed >= 0) needs_[task].push_back(needed);
  }

  Step step(int task) const {
    if (task >= 2 * nodes_) return {Step::Kind::operation, task - 2 * nodes_};
    return {task < nodes_ ? Step::Kind::local : Step::Kind::world, task % nodes_};
  }

  [[noreturn]] void refuse(std::span<const int> cycle) const {
    const auto name = [&](int task) {
      const auto [kind, index] = step(task);
      return kind == Step::Kind::operation ? rig_.operations[index].name : rig_.nodes[index].name;
    };
    std::string members;
    for (const int task : cycle) members += fmt::format("'{}' needs ", name(task));
    throw Error("that would make a cycle: {}'{}'", members, name(cycle.front()));
  }

  const Rig& rig_;
  int nodes_;
  std::vector<std::vector<int>> needs_;
};

}  // namespace

std::vector<Step> schedule(const Rig& rig) {
  const Graph graph(rig);
  std::vector<int> all(graph.size());
  std::iota(all.begin(), all.end(), 0);
  return graph.order(all);
}

std::vector<Step> schedule(const Rig& rig, std::span<const int> nodes) {
  const Graph graph(rig);
  std::vector<int> wanted(nodes.size());
  std::ranges::transform(nodes, wanted.begin(), [&](int node) { return graph.world_task(node); });
  return graph.order(wanted);
}

std::vector<Step> schedule_for_mesh(const Rig& rig, int mesh) {
  const Graph graph(rig);
  std::vector<int> wanted;
  for (const int joint : rig.meshes[mesh].joints) wanted.push_back(graph.world_task(joint));
  // Whatever stretches a bone's skin also writes that bone's joint, and so is wanted with it.
  for (int operation = 0; operation < count(rig.operations); ++operation) {
    const Dependencies uses = rig.operations[operation].operation->dependencies(rig);
    if (uses.writes_locals.empty() || !uses.writes_channels.empty()) wanted.push_back(graph.operation_task(operation));
  }
  return graph.order(wanted);
}

}  // namespace pinion
