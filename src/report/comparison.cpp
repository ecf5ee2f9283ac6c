#include "report/comparison.hpp"

#include "report/table.hpp"

namespace mdsdf {
namespace {

std::string valueText(Complex128 value) {
  return value.imag() == 0 ? fmt::format("{}", value.real()) : fmt::format("{}{:+}j", value.real(), value.imag());
}

}  // namespace

std::string comparisonText(const io::Comparison& comparison) {
  if (!comparison.mismatch.empty()) return fmt::format("different: {}\n", comparison.mismatch);
  const std::string tokens = counted(volume(comparison.shape), "token");
  if (comparison.maxError == 0) return fmt::format("equal: {}, with no error\n", tokens);
  const std::string verdict = comparison.equal() ? fmt::format("equal: {}, within the tolerance", tokens)
                                                 : fmt::format("different: {} of {}", comparison.differing, tokens);
  const Index& at = comparison.worst;
  return fmt::format(
      "{}\nlargest error: {:.6g} at row {}, col {}, plane {}, frame {} (found {}, wanted {})\nPSNR: {:.2f} dB\n",
      verdict, comparison.maxError, at[Row], at[Col], at[Plane], at[Frame], valueText(comparison.found),
      valueText(comparison.wanted), comparison.psnr);
}

// JSON has no infinity, so the library prints null for one.
Json comparisonJson(const io::Comparison& comparison) {
  const auto ifCompared = [&](const Json& value) { return comparison.mismatch.empty() ? value : Json(); };
  return {{"equal", comparison.equal()},
          {"mismatch", comparison.mismatch.empty() ? Json() : Json(comparison.mismatch)},
          {"shape", comparison.shape},
          {"tokens", volume(comparison.shape)},
          {"differing", ifCompared(comparison.differing)},
          {"max_error", ifCompared(comparison.maxError)},
          {"at", comparison.maxError > 0 ? Json(comparison.worst) : Json()},
          {"psnr", ifCompared(comparison.psnr)}};
}

}  // namespace mdsdf
