#include "kernels/lookup.hpp"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/lookup.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mdsdf::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

#if HWY_TARGET == HWY_SCALAR

int64_t mapBytes(const uint8_t*, const uint8_t*, int64_t, uint8_t*) { return 0; }

#else

/// A shuffle looks in 16 entries, by an index's low bits; its high bits choose among the shuffles.
template <int kEntries, class D>
HWY_INLINE hn::Vec<D> lookIn(D d, const uint8_t* table, hn::Vec<D> indices) {
  if constexpr (kEntries == 16)
    return hn::TableLookupBytes(hn::LoadDup128(d, table), hn::And(indices, hn::Set(d, 15)));
  else
    return hn::IfThenElse(hn::TestBit(indices, hn::Set(d, kEntries / 2)),
                          lookIn<kEntries / 2>(d, table + kEntries / 2, indices),
                          lookIn<kEntries / 2>(d, table, indices));
}

/// Does the whole vectors, and returns how many indices they hold.
int64_t mapBytes(const uint8_t* HWY_RESTRICT table, const uint8_t* indices, int64_t count,
                 uint8_t* HWY_RESTRICT entries) {
  const hn::ScalableTag<uint8_t> d;
  int64_t i = 0;
  for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d))
    hn::StoreU(lookIn<256>(d, table, hn::LoadU(d, indices + i)), d, entries + i);
  return i;
}

#endif

}  // namespace mdsdf::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mdsdf::kernels {
namespace {

/// The loads set the pace, and on present processors vector gathers make them no faster.
template <int64_t kBytes, typename T>
int64_t fetch(const Table table, const T* indices, int64_t first, int64_t count, std::byte* entries) {
#pragma GCC unroll 4
  for (int64_t i = first; i < count; ++i) {
    if (static_cast<uint64_t>(indices[i]) >= table.size) return i;
    std::memcpy(entries + i * kBytes, table.entries + indices[i] * kBytes, kBytes);
  }
  return count;
}

template <typename T>
int64_t fetchAny(const Table& table, const T* indices, int64_t first, int64_t count, std::byte* entries) {
  switch (table.entryBytes) {
    case 1: return fetch<1>(table, indices, first, count, entries);
    case 2: return fetch<2>(table, indices, first, count, entries);
    case 4: return fetch<4>(table, indices, first, count, entries);
    case 8: return fetch<8>(table, indices, first, count, entries);
    default: return fetch<16>(table, indices, first, count, entries);
  }
}

}  // namespace

HWY_EXPORT(mapBytes);

int64_t lookUp(const Table& table, Type indexType, const std::byte* indices, int64_t count, std::byte* entries) {
  if (indexType == kInt32) return fetchAny(table, reinterpret_cast<const int32_t*>(indices), 0, count, entries);
  const auto* bytes = reinterpret_cast<const uint8_t*>(indices);
  int64_t done = 0;
  if (table.entryBytes == 1 && table.size >= 256)
    done = HWY_DYNAMIC_DISPATCH(mapBytes)(reinterpret_cast<const uint8_t*>(table.entries), bytes, count,
                                          reinterpret_cast<uint8_t*>(entries));
  return fetchAny(table, bytes, done, count, entries);
}

}  // namespace mdsdf::kernels
#endif
