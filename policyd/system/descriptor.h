#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace antidrift {

// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int fd) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();

  int get() const { return fd_; }
  int release() { return std::exchange(fd_, -1); }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_ = -1;
};

// Throws std::system_error for errno, as "cannot <action>: <reason>".
[[noreturn]] void throw_errno(std::string_view action);

// Passes on the result of a system call, or throws if it failed.
template <class Result>
Result checked(Result result, std::string_view action) {
  if (result < 0) throw_errno(action);
  return result;
}

void write_all(int fd, std::string_view bytes, std::string_view action);

}  // namespace antidrift
