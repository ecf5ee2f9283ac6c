#include "kernels/fft/dct.hpp"

#include <cmath>

#include "kernels/copy.hpp"
#include "kernels/fft/fft.hpp"
#include "kernels/fft/radix.hpp"

namespace mdsdf::kernels {
namespace {

// Up to this size, a product with the matrix is faster than a Fourier transform.
constexpr int64_t kLargestMatrix = 128;
constexpr int64_t kLinesAtOnce = 16;

double norm(int64_t k, int64_t size) { return std::sqrt((k == 0 ? 1.0 : 2.0) / static_cast<double>(size)); }

AxisMap dctMatrix(Axis axis, int64_t size, bool inverse) {
  const RootsOfUnity root(4 * size);
  AxisMap map{axis, size, 0, std::vector(size, Band{0, std::vector<double>(size)})};
  for (int64_t k = 0; k < size; ++k)
    for (int64_t n = 0; n < size; ++n)
      map.bands[inverse ? n : k].weights[inverse ? k : n] = norm(k, size) * root(k * (2 * n + 1) % (4 * size)).real();
  return map;
}

// Makhoul's method: the Fourier transform of the even tokens followed by the odd ones reversed, turned by a quarter
// sample. A complex line is its two real lines, which lie `step` apart.
template <typename T>
class DctRows final : public LineTransform {
  using Complex = std::complex<T>;

 public:
  DctRows(Type type, int64_t size, bool inverse)
      : size_(size),
        step_(type.isComplex() ? 2 : 1),
        inverse_(inverse),
        fft_(fourierLines({realOf(type), complexOf(type), size, size}, true, false)) {
    const RootsOfUnity root(4 * size);
    for (int64_t k = 0; k < size; ++k) turns_.emplace_back(root(k) * norm(k, size));
  }

  void apply(const Lines& lines, Scratch& scratch) const override {
    const Scratch::Scope scope(scratch);
    const int64_t most = std::min(kLinesAtOnce, lines.count * step_), pitch = roundUp(size_, kCacheLine);
    T* signals = scratch.take<T>(most * pitch);
    auto* spectra = scratch.take<Complex>(most * pitch);
    for (int64_t first = 0; first < lines.count * step_; first += most) {
      const int64_t count = std::min(most, lines.count * step_ - first);
      const auto line = [&](std::byte* data, int64_t linePitch, int64_t i) {
        return reinterpret_cast<T*>(data + (first + i) / step_ * linePitch) + (first + i) % step_;
      };
      for (int64_t i = 0; i < count; ++i) before(line(lines.from, lines.fromPitch, i), signals + i * pitch);
      fft_->apply({reinterpret_cast<std::byte*>(signals), reinterpret_cast<std::byte*>(spectra),
                   pitch * int64_t{sizeof(T)}, pitch * int64_t{sizeof(Complex)}, count},
                  scratch);
      for (int64_t i = 0; i < count; ++i) after(spectra + i * pitch, line(lines.to, lines.toPitch, i));
    }
  }

 private:
  // Calls `visit(index in the line, index in the reordered signal)`.
  template <typename Visit>
  void reorder(Visit visit) const {
    const int64_t size = size_, step = step_;
    for (int64_t n = 0; 2 * n < size; ++n) visit(2 * n * step, n);
    for (int64_t n = 0; 2 * n + 1 < size; ++n) visit((2 * n + 1) * step, size - 1 - n);
  }

  // The inverse takes the reordered signal's Hartley transform, which is real and its own inverse.
  void before(const T* x, T* signal) const {
    if (!inverse_) return reorder([=](int64_t at, int64_t n) { signal[n] = x[at]; });
    signal[0] = x[0] * turns_[0].real();
    for (int64_t k = 1; k < size_; ++k) {
      const T re = turns_[k].real(), im = turns_[k].imag();
      signal[k] = (x[k * step_] * (re + im) + x[(size_ - k) * step_] * (re - im)) / 2;
    }
  }

  void after(const Complex* spectrum, T* y) const {
    if (inverse_) return reorder([=](int64_t at, int64_t n) { y[at] = spectrum[n].real() - spectrum[n].imag(); });
    for (int64_t k = 0; k < size_; ++k)
      y[k * step_] = spectrum[k].real() * turns_[k].real() - spectrum[k].imag() * turns_[k].imag();
  }

  int64_t size_, step_;
  bool inverse_;
  LineTransformPtr fft_;
  std::vector<Complex> turns_;
};

LineTransformPtr dctRows(Type type, int64_t size, bool inverse) {
  if (type.isDouble()) return std::make_unique<DctRows<double>>(type, size, inverse);
  return std::make_unique<DctRows<float>>(type, size, inverse);
}

}  // namespace

BlockDct::BlockDct(Type type, const Shape& block, bool inverse) {
  std::vector<AxisMap> matrices;
  for (const Axis axis : kAxes) {
    const int64_t size = block[axis];
    if (size > kLargestMatrix) {
      const LineShape shape{type, type, size, size};
      LineTransformPtr rows = dctRows(type, size, inverse);
      longAxes_.push_back({axis, shape, axis == Col ? std::move(rows) : transposed(std::move(rows), shape, true)});
    } else if (size > 1) {
      matrices.push_back(dctMatrix(axis, size, inverse));
    }
  }
  if (!matrices.empty()) shortAxes_.emplace(std::move(matrices), type);
}

void BlockDct::apply(const View& from, const View& to, Scratch& scratch) const {
  if (!shortAxes_ && longAxes_.empty()) return copy(from, to);
  if (shortAxes_) shortAxes_->apply(from, to, scratch);
  for (const AxisTransform& pass : longAxes_) pass.apply(shortAxes_ || &pass != longAxes_.data() ? to : from, to);
}

}  // namespace mdsdf::kernels
