// .npy files: the header, then the data, whole and token by token.
#include <cstring>

#include "harness.hpp"
#include "io/array_file.hpp"
#include "io/npy.hpp"
#include "star/words.hpp"

void mdsdf::fuzz::tryInput(std::string_view input) {
  if (!input.starts_with(io::kNpyMagic)) return;
  const std::filesystem::path file = save("input.npy", input);
  const Array whole = io::readArray(file);
  require(!whole.empty() && whole.size() < input.size(), "each token comes from the file");

  const auto reader = io::openArray(file);
  Scratch scratch;
  const Array corner(whole.type(), kUnit);
  const Index last = whole.shape() - kUnit;
  reader->read(last, corner.view(), scratch);
  require(std::memcmp(corner.view().data, whole.view().address(last), whole.type().bytes()) == 0,
          "a part reads as the whole does");
  const Type asked = kPlainTypes[input.size() % kPlainTypes.size()];
  if (asked.isComplex() || !whole.type().isComplex()) reader->read({}, Array(asked, whole.shape()).view(), scratch);
}
