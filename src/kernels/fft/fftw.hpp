// Fourier transforms of any size, by FFTW.
#pragma once

#include "kernels/fft/lines.hpp"

namespace mdsdf::kernels {

/// For lines that are rows.
LineTransformPtr fftwRows(const LineShape& shape, bool inverse);

}  // namespace mdsdf::kernels
