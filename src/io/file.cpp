#include "io/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <utility>

namespace mdsdf::io {

void failToRead(const std::filesystem::path& path, std::string_view cause, std::vector<std::string> notes) {
  throw Error({}, fmt::format("cannot read '{}': {}", path.string(), cause), std::move(notes));
}

void failToWrite(const std::filesystem::path& path, std::string_view cause, std::vector<std::string> notes) {
  throw RunFailure({}, fmt::format("cannot write '{}': {}", path.string(), cause), std::move(notes));
}

void requireRoom(const StagedFile& file, std::int64_t bytes) {
  std::error_code error;
  const std::filesystem::space_info space = std::filesystem::space(file.temporary, error);
  if (!error && space.capacity > 0 && static_cast<std::uintmax_t>(bytes) > space.free)
    failToWrite(file.name,
                fmt::format("it needs {}, but the disk has space for {}", bytesText(bytes), bytesText(space.free)));
}

std::string extensionOf(const std::filesystem::path& path) {
  std::string text = path.extension().string();
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::tolower(c); });
  return text;
}

void writeText(const StagedFile& file, std::string_view text) {
  File opened(file);
  opened.append(text);
  opened.close();
}

// Without O_NONBLOCK, opening a pipe would wait for its writer.
File::File(const std::filesystem::path& path)
    : name_(path), descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (descriptor_ < 0) failToRead(name_, std::strerror(errno));
  struct stat status{};
  if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) {
    ::close(descriptor_);
    failToRead(name_, S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a regular file");
  }
  size_ = status.st_size;
}

// Without O_CREAT, a file that an interrupt has just removed stays away.
File::File(const StagedFile& staged)
    : name_(staged.name), writing_(true), descriptor_(open(staged.temporary.c_str(), O_RDWR | O_CLOEXEC)) {
  if (descriptor_ < 0) failToWrite(name_, std::strerror(errno));
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

File::Stream File::stream() const {
  Stream stream(fdopen(fcntl(descriptor_, F_DUPFD_CLOEXEC, 0), writing_ ? "wb" : "rb"), std::fclose);
  if (!stream) (writing_ ? failToWrite : failToRead)(name_, std::strerror(errno), {});
  return stream;
}

void File::read(std::int64_t offset, void* to, std::int64_t bytes) const {
  for (std::int64_t done = 0; done < bytes;) {
    const ssize_t count = pread(descriptor_, static_cast<char*>(to) + done, bytes - done, offset + done);
    if (count <= 0) failToRead(name_, count == 0 ? kTruncated : std::strerror(errno));
    done += count;
  }
}

std::string File::head(std::int64_t bytes) const {
  std::string text(std::min(bytes, size_), '\0');
  read(0, text.data(), std::ssize(text));
  return text;
}

void File::write(std::int64_t offset, const void* from, std::int64_t bytes) const {
  for (std::int64_t done = 0; done < bytes;) {
    const ssize_t count = pwrite(descriptor_, static_cast<const char*>(from) + done, bytes - done, offset + done);
    if (count < 0) failToWrite(name_, std::strerror(errno));
    done += count;
  }
}

void File::append(std::string_view bytes) {
  write(appended_, bytes.data(), std::ssize(bytes));
  appended_ += std::ssize(bytes);
}

void File::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) failToWrite(name_, std::strerror(errno));
}

}  // namespace mdsdf::io
