// How files store numbers, including in ways that no token type does.
#pragma once

#include "io/token_file.hpp"

namespace mdsdf::io {

struct Encoding {
  enum class Kind { Bool, Signed, Unsigned, Real, Complex };

  Kind kind = Kind::Unsigned;
  int64_t bytes = 1;
  bool swapped = false;  ///< Not in this machine's byte order.

  bool isSupported() const;
  /// The type that such numbers load as.
  Type tokenType() const;
  /// Whether the bytes are those of a token of `tokenType()`.
  bool isToken() const;
  /// Some type of the same size, to move the bytes in.
  Type carrier() const;
  friend bool operator==(const Encoding&, const Encoding&) = default;
};

/// Fills `to`, of any type, from numbers of the file `path` that `raw` carries. It may change `raw`.
void decode(const Encoding& encoding, const View& raw, const View& to, const std::filesystem::path& path,
            Scratch& scratch);

}  // namespace mdsdf::io
