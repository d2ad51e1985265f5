#pragma once

#include <sys/types.h>

#include <functional>
#include <memory>
#include <span>

#include "policyd/system/descriptor.h"

struct sd_bus;

namespace antidrift {

// What systemd-logind knows about sleep and the screen. Without a system bus it knows nothing, and that is no
// fault.
class Logind {
 public:
  // `on_sleep` is told true before the machine sleeps and false once it has woken.
  explicit Logind(std::function<void(bool)> on_sleep);

  int fd() const { return ready_.get(); }
  void pump();

  // Whether one of these accounts has a session with its screen locked. With none given, any account's.
  bool screen_locked(std::span<const uid_t> users);

 private:
  void connect();

  std::function<void(bool)> on_sleep_;
  Descriptor ready_;  // an epoll descriptor, which stays the same when the bus goes away
  std::unique_ptr<sd_bus, sd_bus* (*)(sd_bus*)> bus_;
};

}  // namespace antidrift
