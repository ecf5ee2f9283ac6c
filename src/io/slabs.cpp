#include "io/slabs.hpp"

namespace mdsdf::io {

void Slabs::add(const Index& at, const View& from) {
  const Axis axis = layout_.order[0];
  const int64_t end = at[axis] + from.shape[axis];
  for (int64_t number = at[axis] / layout_.thickness; number * layout_.thickness < end; ++number) {
    const int64_t start = number * layout_.thickness;
    const Box part =
        Box{at, at + from.shape}.along(axis, std::max(start, at[axis]), std::min(start + layout_.thickness, end));
    const View& slab = open(number).view;
    scatter(from.sub(part.shifted(Index{} - at)), slab.address(with(part.lo, axis, part.lo[axis] - start)),
            slab.stride);
    noteFilled(number, volume(part.shape()));
  }
}

Slabs::Slab& Slabs::open(int64_t number) {
  const std::scoped_lock lock(lock_);
  Slab& slab = open_[number];
  if (slab.memory.data()) return slab;
  const Axis axis = layout_.order[0];
  const int64_t thickest = std::min(layout_.thickness, layout_.extent[axis]);
  const Shape shape = with(layout_.extent, axis, std::min(thickest, layout_.extent[axis] - number * thickest));
  if (spare_.empty()) spare_.emplace_back(volume(with(shape, axis, thickest)) * layout_.type.bytes());
  slab.memory = std::move(spare_.back());
  spare_.pop_back();
  slab.view = {slab.memory.data(), layout_.type, shape, packedStrides(shape, layout_.order, layout_.type.bytes())};
  slab.missing = volume(shape);
  return slab;
}

void Slabs::noteFilled(int64_t number, int64_t tokens) {
  std::unique_lock lock(lock_);
  open_[number].missing -= tokens;
  // The slab `next_` is out of the map while it is delivered, so no other thread can deliver a later one meanwhile.
  for (number = layout_.inOrder ? next_ : number;; number = ++next_) {
    const auto found = open_.find(number);
    if (found == open_.end() || found->second.missing > 0) return;
    Slab slab = std::move(found->second);
    open_.erase(found);
    lock.unlock();
    deliver_(number, slab.view);
    lock.lock();
    spare_.push_back(std::move(slab.memory));
    if (!layout_.inOrder) return;
  }
}

}  // namespace mdsdf::io
