#pragma once

#include "policyd/system/alarm.h"

namespace antidrift {

// systemd's readiness and watchdog. Without systemd it does nothing.
class ServiceManager {
 public:
  // When it is readable, call report_alive(). A frozen event loop then stops doing so, and is killed.
  int fd() const { return alarm_.fd(); }
  void report_alive();

 private:
  Alarm alarm_;
};

}  // namespace antidrift
