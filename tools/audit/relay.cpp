#include "tools/audit/relay.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <system_error>

namespace antidrift::audit {

Relay::Relay(int destination, const std::string& file, const Capture& capture)
    : destination_(destination), limit_(capture.limit), result_{file} {
  const std::string path = capture.folder + "/" + file;
  log_ = Descriptor(checked(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600), "create " + path));
  std::array<int, 2> ends{};
  checked(::pipe2(ends.data(), O_CLOEXEC), "make a pipe");
  outlet_ = Descriptor(ends[0]);
  inlet_ = Descriptor(ends[1]);
}

pollfd Relay::awaited() const {
  return pending_.empty() ? pollfd{outlet_.get(), POLLIN} : pollfd{destination_, POLLOUT};
}

void Relay::step() {
  constexpr size_t pipe_capacity = 65536;
  if (pending_.empty()) return take_in(pipe_capacity);
  // A pipe that polls as writable takes this much without blocking.
  const ssize_t written = ::write(destination_, pending_.data(), std::min<size_t>(pending_.size(), PIPE_BUF));
  if (written >= 0) {
    pending_.erase(0, static_cast<size_t>(written));
  } else if (errno != EAGAIN && errno != EINTR) {
    // The reader has gone, and the command learns of it as it would have without us.
    finish_reading();
    pending_.clear();
  }
}

void Relay::finish_reading() {
  int held = 0;
  if (outlet_ && ::ioctl(outlet_.get(), FIONREAD, &held) == 0 && held > 0) take_in(static_cast<size_t>(held));
  outlet_ = {};
}

void Relay::take_in(size_t most) {
  std::string block(most, '\0');
  const ssize_t got = checked(::read(outlet_.get(), block.data(), most), "read the command's output");
  if (got == 0) outlet_ = {};
  block.resize(static_cast<size_t>(got));
  try {
    const auto room = static_cast<size_t>(std::max<int64_t>(limit_ - result_.bytes, 0));
    if (!result_.failure) write_all(log_.get(), std::string_view(block).substr(0, room), "write " + result_.file);
  } catch (const std::system_error& error) {
    result_.failure = error.what();
  }
  result_.bytes += got;
  result_.truncated = result_.bytes > limit_;
  pending_ += block;
}

}  // namespace antidrift::audit
