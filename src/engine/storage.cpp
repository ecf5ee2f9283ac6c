#include "engine/storage.hpp"

#include <algorithm>

namespace mdsdf {
namespace {

[[noreturn]] void refuseBuffers(const Schedule& schedule, std::string_view obstacle) {
  const Model& model = schedule.model;
  const auto largest =
      std::ranges::max_element(schedule.buffers, [](const Buffer& a, const Buffer& b) { return a.bytes < b.bytes; });
  const Channel& channel = model.channels[largest - schedule.buffers.begin()];
  const Link& link = model.links[channel.links[0]];
  throw Error(link.where,
              fmt::format("the buffers need {} of memory, but {}", bytesText(schedule.totalBytes), obstacle),
              {fmt::format("the largest, from '{}' to '{}', takes {}", model.nodes[channel.from.star].name,
                           model.nodes[link.to.star].name, bytesText(largest->bytes))});
}

void checkMemory(const Schedule& schedule) {
  const Model& model = schedule.model;
  const int64_t available = machineMemory();
  if (schedule.totalBytes > available) refuseBuffers(schedule, "this machine has " + bytesText(available));
  for (const Node& node : model.nodes) {
    const auto check = [&](const Port& port, Type type) {
      const int64_t bytes = cappedProduct(cappedVolume(port.before + port.rate + port.after), type.bytes());
      if (bytes > available)
        throw Error(node.where, fmt::format("one block of '{}.{}' needs {} of memory, but this machine has {}",
                                            node.name, port.name, bytesText(bytes), bytesText(available)));
    };
    for (size_t port = 0; port < node.inputs.size(); ++port) check(node.star->inputs[port], node.types.inputs[port]);
    for (size_t port = 0; port < node.outputs.size(); ++port) check(node.star->outputs[port], node.types.outputs[port]);
  }
}

// A spare line after each copy keeps threads, and loads that overrun a row, out of the next.
int64_t roomForOneCopy(const Buffer& buffer) { return roundUp(buffer.bytes / buffer.copies, kCacheLine) + kCacheLine; }

}  // namespace

// One allocation, so that small buffers share huge pages.
Storage::Storage(const Schedule& schedule) {
  checkMemory(schedule);
  int64_t total = 0;
  for (const Buffer& buffer : schedule.buffers) total += buffer.copies * roomForOneCopy(buffer);
  try {
    memory_ = Memory(total);
  } catch (const std::bad_alloc&) {
    if (total == 0) throw;
    refuseBuffers(schedule, "so much is not free");
  }
  rings_.resize(schedule.buffers.size());
  std::byte* next = memory_.data();
  for (int copy = 0; copy < schedule.threads; ++copy) {
    for (size_t channel = 0; channel < rings_.size(); ++channel) {
      const Buffer& buffer = schedule.buffers[channel];
      if (copy >= buffer.copies) continue;
      rings_[channel].emplace_back(next, buffer, schedule.model.channels[channel]);
      next += roomForOneCopy(buffer);
    }
  }
}

std::vector<const Ring*> Storage::ringsOf(int thread) const {
  std::vector<const Ring*> rings;
  rings.reserve(rings_.size());
  for (const std::vector<Ring>& copies : rings_) rings.push_back(&copies[thread % copies.size()]);
  return rings;
}

}  // namespace mdsdf
