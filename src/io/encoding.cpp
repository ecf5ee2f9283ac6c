#include "io/encoding.hpp"

#include <bit>
#include <functional>

#include "kernels/samples.hpp"

namespace mdsdf::io {
namespace {

using Kind = Encoding::Kind;

// Whole numbers of 64 bits, which convert exactly to any type that holds them.
constexpr Type kInt64 = fixedType(kMaxFixedBits, 0);

template <typename From, typename To, typename Cast>
View castRows(const View& from, Type type, Scratch& scratch, Cast cast) {
  const View to = scratchView(scratch, type, from.shape);
  forEachRow(to.shape, [&](const Index& at) {
    std::transform(from.at<const From>(at), from.at<const From>(at) + to.shape[Col], to.at<To>(at), cast);
  });
  return to;
}

View widenUnsigned(const View& raw, Type target, const std::filesystem::path& path, Scratch& scratch) {
  if (raw.type.bytes() == 4) return castRows<uint32_t, double>(raw, kFloat64, scratch, std::identity());
  if (target.isFloating()) return castRows<uint64_t, double>(raw, kFloat64, scratch, std::identity());
  return castRows<int64_t, int64_t>(raw, kInt64, scratch, [&](int64_t value) {
    if (value < 0) failToFit(path, target);
    return value;
  });
}

// Gives numbers that no token type stores a type that holds them, on their way to `target`.
View widen(const Encoding& encoding, const View& raw, Type target, const std::filesystem::path& path,
           Scratch& scratch) {
  if (encoding.kind == Kind::Signed) return {raw.data, kInt64, raw.shape, raw.stride};
  if (encoding.bytes > 2) return widenUnsigned(raw, target, path, scratch);
  const View wide = scratchView(scratch, encoding.tokenType(), raw.shape);
  if (encoding.kind == Kind::Bool)
    kernels::widenBools(raw, wide);
  else if (encoding.kind == Kind::Real)
    kernels::widenHalves(raw, wide);
  else
    kernels::widenWords(raw, wide);
  return wide;
}

}  // namespace

bool Encoding::isSupported() const {
  const int64_t least = kind == Kind::Complex ? 8 : kind == Kind::Real ? 2 : 1;
  const int64_t most = kind == Kind::Complex ? 16 : kind == Kind::Bool ? 1 : 8;
  return bytes >= least && bytes <= most && std::has_single_bit<uint64_t>(bytes);
}

Type Encoding::tokenType() const {
  switch (kind) {
    case Kind::Real: return bytes == 8 ? kFloat64 : kFloat32;
    case Kind::Complex: return bytes == 8 ? kComplex64 : kComplex128;
    case Kind::Signed: return bytes == 1 ? kInt8 : bytes == 2 ? kInt16 : kInt32;
    default: return bytes == 1 ? kUInt8 : kInt32;
  }
}

bool Encoding::isToken() const {
  return !swapped && kind != Kind::Bool && tokenType().bytes() == bytes && (kind != Kind::Unsigned || bytes == 1);
}

Type Encoding::carrier() const {
  if (tokenType().bytes() == bytes) return tokenType();
  return bytes == 2 ? kInt16 : kFloat64;
}

void decode(const Encoding& encoding, const View& raw, const View& to, const std::filesystem::path& path,
            Scratch& scratch) {
  if (encoding.swapped) {
    const int64_t parts = encoding.kind == Kind::Complex ? 2 : 1;
    forEachRow(raw.shape, [&](const Index& at) {
      kernels::swapBytes(raw.address(at), encoding.bytes / parts, raw.shape[Col] * parts);
    });
  }
  const bool isToken = Encoding{encoding.kind, encoding.bytes}.isToken();
  convertLoaded(isToken ? raw : widen(encoding, raw, to.type, path, scratch), to, path);
}

}  // namespace mdsdf::io
