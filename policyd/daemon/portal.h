#pragma once

#include <deque>
#include <future>

#include "policyd/daemon/portal_probe.h"
#include "policyd/protocol/network.h"
#include "policyd/system/alarm.h"

namespace antidrift {

class Daemon;

// Finds captive portals, opens the network for signing in to one, and afterwards forgets what it said. With no
// portal it does nothing until it is told that the network has changed.
class Portal {
 public:
  Portal(Daemon& daemon, std::function<void()> drop_caches);

  // Call pump() whenever fd() is readable.
  int fd() const { return alarm_->fd(); }
  void pump();

  // The machine has joined another network, or left one.
  void moved();
  void check_soon();
  void check_now();

  void open();
  void close(std::string_view reason);

  PortalCheck state() const;

 private:
  void start_check();
  void take(const ProbeResult& result);
  void leave(std::string_view reason);
  void set_alarm();

  Daemon& daemon_;
  std::function<void()> drop_caches_;
  std::shared_ptr<Alarm> alarm_ = std::make_shared<Alarm>();  // the check's thread rings it too
  std::future<ProbeResult> check_;
  bool wants_result_ = false;  // a check was called for, and none has ended since
  bool check_is_outdated_ = false;
  std::optional<Deadline> next_check_;
  int silent_checks_ = 0;
  std::string failure_;

  std::optional<std::string> page_;  // while there is a portal
  uint64_t trusted_until_ = 0;       // a mark in the address book; what came after it may be forged
  std::optional<Deadline> open_until_;
  std::deque<Deadline> openings_;  // when the recent ones began
};

}  // namespace antidrift
