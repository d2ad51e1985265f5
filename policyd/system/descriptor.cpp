#include "policyd/system/descriptor.h"

#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace antidrift {

Descriptor::~Descriptor() {
  if (fd_ >= 0) ::close(fd_);
}

void throw_errno(std::string_view action) {
  const int code = errno;
  throw std::system_error(code, std::generic_category(), "cannot " + std::string(action));
}

void write_all(int fd, std::string_view bytes, std::string_view action) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(fd, bytes.data(), bytes.size());
    if (written < 0 && errno == EINTR) continue;
    bytes.remove_prefix(static_cast<size_t>(checked(written, action)));
  }
}

}  // namespace antidrift
