// Signs packed into words: channel c is bit c % 32 of word c / 32, and is set for +1.
#pragma once

#include <span>
#include <vector>

#include "core/array.hpp"

namespace mdsdf::kernels {

inline constexpr int64_t kWordBits = 32;
constexpr int64_t wordsFor(int64_t channels) { return ceilDiv(channels, kWordBits); }

/// Packs whether each token exceeds its channel's level, for `pixels` groups of as many tokens as there are levels.
/// Tokens and levels are both int32 or both float64. Spare bits are zero.
void packSigns(const std::byte* tokens, int64_t pixels, const Array& levels, std::uint32_t* words);

/// Filters of +1 and -1, which multiply windows of packed signs by counting the bits that differ.
class SignFilters {
 public:
  /// One window, and where its sums go: one for each filter.
  struct Job {
    const std::byte* window;
    std::int32_t* sums;
  };
  struct Bank {
    int64_t filters, rows, rowWords, signs;
    Array words;  ///< A row for each word of the window, with a column for each filter and some to spare.
  };

  /// `weights` is int8, with a frame for each filter and a plane for each channel.
  explicit SignFilters(const View& weights);

  /// A window's rows lie `pitch` bytes apart. Its spare bits must be zero.
  void apply(std::span<const Job> jobs, int64_t pitch) const;

 private:
  Bank bank_;
};

}  // namespace mdsdf::kernels
