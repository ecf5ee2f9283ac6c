#include "io/encoding.hpp"

#include <bit>

#include "kernels/samples.hpp"

namespace mdsdf::io {
namespace {

using Kind = Encoding::Kind;

template <typename From, typename To>
void castRows(const View& from, const View& to) {
  forEachRow(to.shape, [&](const Index& at) { std::copy_n(from.at<const From>(at), to.shape[Col], to.at<To>(at)); });
}

// Gives numbers that no token type stores the narrowest type that holds them.
View widen(const Encoding& encoding, const View& raw, Scratch& scratch) {
  const bool isSigned = encoding.kind == Kind::Signed;
  const View wide = scratchView(scratch, encoding.bytes > 2 ? kFloat64 : encoding.tokenType(), raw.shape);
  if (encoding.kind == Kind::Bool)
    kernels::widenBools(raw, wide);
  else if (encoding.kind == Kind::Real)
    kernels::widenHalves(raw, wide);
  else if (encoding.bytes == 2)
    kernels::widenWords(raw, wide);
  else if (encoding.bytes == 4)
    castRows<uint32_t, double>(raw, wide);
  else
    isSigned ? castRows<int64_t, double>(raw, wide) : castRows<uint64_t, double>(raw, wide);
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
  convertLoaded(isToken ? raw : widen(encoding, raw, scratch), to, path);
}

}  // namespace mdsdf::io
