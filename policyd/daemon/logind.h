#pragma once

#include <sys/types.h>

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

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

  // False only if logind says that none of them has a graphical session in the foreground.
  bool may_have_desktop(std::span<const uid_t> users);

 private:
  void connect();
  // Their object paths; nothing if logind cannot be asked.
  std::optional<std::vector<std::string>> sessions_of(std::span<const uid_t> users);
  bool has_flag(const std::string& session, const char* property);

  std::function<void(bool)> on_sleep_;
  Descriptor ready_;  // an epoll descriptor, which stays the same when the bus goes away
  std::unique_ptr<sd_bus, sd_bus* (*)(sd_bus*)> bus_;
};

}  // namespace antidrift
