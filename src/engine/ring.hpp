// A box of tokens in memory, addressed modulo its extent.
#pragma once

#include "core/array.hpp"
#include "schedule/schedule.hpp"

namespace mdsdf {

class Ring {
 public:
  /// One copy of `buffer`, in zeroed `memory`.
  Ring(std::byte* memory, const Buffer& buffer, const Channel& channel);
  /// A pattern that repeats for ever.
  explicit Ring(const Array& pattern) : view_(pattern.view()) {}

  const View& view() const { return view_; }
  /// Where `position` lies within the view.
  int64_t slot(Axis axis, int64_t position) const {
    const int64_t offset = position - origin_[axis], extent = view_.shape[axis];
    if ((extent & (extent - 1)) == 0) return offset & (extent - 1);
    return offset >= 0 && offset < extent ? offset : floorMod(offset, extent);
  }

  /// This ring as firings see it that stand for those a lap away on its unrolled axis.
  Ring lapped(int64_t lap) const;

  /// Copies the tokens from `first` on, converting them to the type of `to`.
  void read(const Index& first, const View& to) const;
  void write(const View& from, const Index& first) const;
  /// Completes the rows that these firings have written.
  void fillAprons(const Box& firings, const Shape& rate) const {
    if (!apron_.empty()) copyIntoAprons({firings.lo * rate, firings.hi * rate});
  }

 private:
  void copyIntoAprons(const Box& rows) const;

  View view_;
  Index origin_{};
  Index lap_{};                                     // The tokens in a lap of the unrolled axis, if there is one.
  std::vector<std::pair<int64_t, int64_t>> apron_;  // Each apron column, and the column that it repeats.
};

}  // namespace mdsdf
