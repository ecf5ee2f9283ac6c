// The kernels of stars that read and write files.
#pragma once

#include "io/token_file.hpp"
#include "star/star.hpp"

namespace mdsdf {

/// For a source whose output has this rate.
std::unique_ptr<Kernel> readingKernel(std::shared_ptr<io::Reader> reader, const Shape& rate, const Binding& binding);

/// For a sink whose input has the rate [1, 1].
std::unique_ptr<Kernel> writingKernel(std::unique_ptr<io::Writer> writer);

}  // namespace mdsdf
