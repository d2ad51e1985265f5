#pragma once

#include <sys/resource.h>

#include <csignal>

namespace antidrift {

// While it lives, the kernel refuses to let any file of this process grow past `size`.
class FullDisk {
 public:
  explicit FullDisk(size_t size = 0) {
    std::signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{size, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  FullDisk(const FullDisk&) = delete;
  ~FullDisk() { setrlimit(RLIMIT_FSIZE, &before_); }

 private:
  rlimit before_{};
};

}  // namespace antidrift
