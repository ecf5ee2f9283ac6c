// A file that libsndfile has open.
#pragma once

#include <sndfile.h>

#include "io/file.hpp"

namespace mdsdf::io {

using Sound = std::unique_ptr<SNDFILE, decltype(&sf_close)>;

/// `mode` is SFM_READ or SFM_WRITE.
Sound openSound(const File& file, int mode, SF_INFO& info);

}  // namespace mdsdf::io
