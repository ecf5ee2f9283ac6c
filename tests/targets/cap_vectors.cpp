// Preloaded into a program, this hides every instruction set that is better than the one named in MDSDF_VECTORS.
#include <hwy/targets.h>

#include <cstdlib>
#include <string_view>

namespace {

[[gnu::constructor]] void capVectors() {
  const char* wanted = std::getenv("MDSDF_VECTORS");
  if (wanted == nullptr) return;
  // Better targets have lower bits. The baseline remains when all are disabled.
  std::int64_t better = ~std::int64_t{0};
  for (int bit = 0; bit < 63; ++bit)
    if (const auto target = std::int64_t{1} << bit; std::string_view(wanted) == hwy::TargetName(target))
      better = target - 1;
  hwy::DisableTargets(better);
}

}  // namespace
