// Memory for tokens.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace mdsdf {

inline constexpr std::int64_t kCacheLine = 64;

/// Zeroed bytes that start on a cache line. A vector load that starts inside them may run a cache line past the end.
class Memory {
 public:
  Memory() = default;
  explicit Memory(std::int64_t bytes);

  std::byte* data() const { return data_.get(); }
  std::int64_t size() const { return size_; }

 private:
  struct Release {
    std::size_t mappedBytes;
    void operator()(std::byte* data) const;
  };
  std::unique_ptr<std::byte, Release> data_{nullptr, Release{0}};
  std::int64_t size_ = 0;
};

/// The most memory that this process could use.
std::int64_t machineMemory();

/// One thread's working memory. Once it has grown to what a call needs, it allocates nothing.
class Scratch {
 public:
  /// Room for `count` values of any content, aligned and padded as `Memory` is, valid until the enclosing Scope ends.
  template <typename T>
  T* take(std::int64_t count) {
    return reinterpret_cast<T*>(takeBytes(count * static_cast<std::int64_t>(sizeof(T))));  // NOLINT(bugprone-sizeof-*)
  }
  std::int64_t bytes() const;

  /// Gives back, when it ends, all that was taken since it began.
  class Scope {
   public:
    explicit Scope(Scratch& scratch) : scratch_(scratch), taken_(scratch.taken_) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { scratch_.taken_ = taken_; }

   private:
    Scratch& scratch_;
    std::size_t taken_;
  };

 private:
  std::byte* takeBytes(std::int64_t bytes) {
    if (taken_ == blocks_.size() || blocks_[taken_].size() < bytes) grow(bytes);
    return blocks_[taken_++].data();
  }
  void grow(std::int64_t bytes);

  std::vector<Memory> blocks_;
  std::size_t taken_ = 0;
};

}  // namespace mdsdf
