// A box of tokens that owns its memory.
#pragma once

#include "core/memory.hpp"
#include "core/view.hpp"

namespace mdsdf {

/// Dense, as `denseView` lays it out, and zero at first. Copies share their tokens.
class Array {
 public:
  Array() = default;
  Array(Type type, const Shape& shape)
      : memory_(std::make_shared<Memory>(volume(shape) * type.bytes())),
        view_(denseView(memory_->data(), type, shape)) {}

  const View& view() const { return view_; }
  Type type() const { return view_.type; }
  const Shape& shape() const { return view_.shape; }
  int64_t size() const { return volume(shape()); }
  bool empty() const { return !memory_; }
  template <typename T>
  T* data() const {
    return reinterpret_cast<T*>(view_.data);
  }

 private:
  std::shared_ptr<Memory> memory_;
  View view_;
};

/// One token's value, whatever its type. For settings, messages and tests, not for kernels.
Complex128 valueAt(const View& view, const Index& at);

/// The narrowest of uint8, int8, int16, int32, float32 and complex64 whose kind and range suit every value in `view`.
/// A setting counts as this type, so that it never widens a floating token.
Type leastTypeFor(const View& view);

}  // namespace mdsdf
