#include "io/sound.hpp"

#include <fcntl.h>

#include <mutex>

namespace mdsdf::io {

Sound openSound(const File& file, int mode, SF_INFO& info) {
  // Opening keeps its error in a global variable.
  static std::mutex opening;
  const std::scoped_lock lock(opening);
  // A failed opening closes the descriptor even if told not to, so the library gets one of its own.
  Sound sound(sf_open_fd(fcntl(file.descriptor(), F_DUPFD_CLOEXEC, 0), mode, &info, SF_TRUE), sf_close);
  if (!sound) (mode == SFM_READ ? failToRead : failToWrite)(file.name(), sf_strerror(nullptr), {});
  return sound;
}

}  // namespace mdsdf::io
