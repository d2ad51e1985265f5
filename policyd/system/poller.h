#pragma once

#include "policyd/system/descriptor.h"

namespace antidrift {

// One descriptor that is readable while any of several is. Closing one of them takes it out.
class Poller {
 public:
  Poller();

  int fd() const { return epoll_.get(); }
  void add(int fd);

 private:
  Descriptor epoll_;
};

}  // namespace antidrift
