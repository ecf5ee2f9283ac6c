#include "harness.hpp"

#include <fstream>

#include "core/diagnostic.hpp"

namespace mdsdf::fuzz {

std::filesystem::path save(const char* name, std::string_view bytes) {
  // Truncating instead would make some file systems flush it.
  std::filesystem::remove(name);
  std::ofstream(name, std::ios::binary) << bytes;
  return name;
}

void require(bool holds, const char* claim) {
  if (!holds) throw std::logic_error(std::string("it is untrue that ") + claim);
}

}  // namespace mdsdf::fuzz

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    mdsdf::fuzz::tryInput({reinterpret_cast<const char*>(data), size});
  } catch (const mdsdf::Error& error) {
    mdsdf::fuzz::require(!error.diagnostics().empty(), "an error says something");
  }
  return 0;
}
