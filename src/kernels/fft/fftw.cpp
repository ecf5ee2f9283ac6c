#include "kernels/fft/fftw.hpp"

#include <fftw3.h>

#include <cstring>
#include <mutex>

#include "kernels/filter/loops.hpp"

namespace mdsdf::kernels {
namespace {

// FFTW may execute on many threads, but plan on only one.
std::mutex plannerLock;

template <typename T>
struct Fftw;
template <>
struct Fftw<float> {
  using Plan = fftwf_plan;
  using Complex = fftwf_complex;
  static constexpr auto planComplex = fftwf_plan_guru64_dft;
  static constexpr auto planReal = fftwf_plan_guru64_dft_r2c;
  static constexpr auto runComplex = fftwf_execute_dft;
  static constexpr auto runReal = fftwf_execute_dft_r2c;
  static constexpr auto destroy = fftwf_destroy_plan;
};
template <>
struct Fftw<double> {
  using Plan = fftw_plan;
  using Complex = fftw_complex;
  static constexpr auto planComplex = fftw_plan_guru64_dft;
  static constexpr auto planReal = fftw_plan_guru64_dft_r2c;
  static constexpr auto runComplex = fftw_execute_dft;
  static constexpr auto runReal = fftw_execute_dft_r2c;
  static constexpr auto destroy = fftw_destroy_plan;
};

// FFTW's bits vary with batch size and alignment, so it sees one line at a time, in aligned scratch.
template <typename T>
class FftwRows final : public LineTransform {
  using Api = Fftw<T>;
  using Complex = Api::Complex;

 public:
  FftwRows(const LineShape& shape, bool inverse)
      : shape_(shape), real_(!shape.from.isComplex() && shape.out % 2 == 0), inverse_(inverse) {
    Scratch scratch;
    auto *from = scratch.take<Complex>(shape.out), *to = scratch.take<Complex>(shape.out);
    const fftw_iodim64 line{shape.out, 1, 1};
    const std::scoped_lock lock(plannerLock);
    plan_ =
        real_ ? Api::planReal(1, &line, 0, nullptr, *from, to, FFTW_ESTIMATE)
              : Api::planComplex(1, &line, 0, nullptr, from, to, inverse ? FFTW_BACKWARD : FFTW_FORWARD, FFTW_ESTIMATE);
  }
  FftwRows(const FftwRows&) = delete;
  FftwRows& operator=(const FftwRows&) = delete;
  ~FftwRows() override {
    const std::scoped_lock lock(plannerLock);
    Api::destroy(plan_);
  }

  void apply(const Lines& lines, Scratch& scratch) const override {
    const Scratch::Scope scope(scratch);
    const int64_t size = shape_.out, tokenBytes = shape_.from.bytes();
    auto *from = scratch.take<Complex>(size), *to = scratch.take<Complex>(size);
    // These plans leave their input alone.
    std::memset(from, 0, size * sizeof(Complex));
    const T scale = inverse_ ? 1 / static_cast<T>(size) : 1;
    const T* result = *to;
    for (int64_t line = 0; line < lines.count; ++line) {
      const auto* tokens = reinterpret_cast<const T*>(lines.from + line * lines.fromPitch);
      if (real_ || shape_.from.isComplex())
        std::memcpy(from, tokens, shape_.in * tokenBytes);
      else
        for (int64_t i = 0, count = shape_.in; i < count; ++i) from[i][0] = tokens[i];
      if (real_) {
        Api::runReal(plan_, *from, to);
        completeSpectrum(to);
      } else {
        Api::runComplex(plan_, from, to);
      }
      loops_.weightedSum(&result, &scale, 1, reinterpret_cast<T*>(lines.to + line * lines.toPitch), 2 * size);
    }
  }

 private:
  void completeSpectrum(Complex* spectrum) const {
    const T sign = inverse_ ? -1 : 1;
    for (int64_t low = 1, high = shape_.out - 1; low < high; ++low, --high) {
      const T re = spectrum[low][0], im = sign * spectrum[low][1];
      spectrum[low][1] = im;
      spectrum[high][0] = re;
      spectrum[high][1] = -im;
    }
  }

  LineShape shape_;
  bool real_;  // The plan's input. FFTW has no vector code for real lines of odd size, so those are made complex.
  bool inverse_;
  Api::Plan plan_;
  FilterLoops<T> loops_ = filterLoops<T>();
};

}  // namespace

LineTransformPtr fftwRows(const LineShape& shape, bool inverse) {
  if (shape.to.isDouble()) return std::make_unique<FftwRows<double>>(shape, inverse);
  return std::make_unique<FftwRows<float>>(shape, inverse);
}

}  // namespace mdsdf::kernels
