#include "policyd/daemon/service_manager.h"

#include <systemd/sd-daemon.h>

#include "policyd/system/clock.h"

namespace antidrift {

void ServiceManager::report_alive() {
  sd_notify(0, "READY=1\nWATCHDOG=1");
  uint64_t microseconds = 0;
  if (sd_watchdog_enabled(0, &microseconds) > 0) alarm_.set(boot_time() + Duration(microseconds / 3000));
}

}  // namespace antidrift
