#include "policyd/system/alarm.h"

#include <sys/timerfd.h>

#include "policyd/system/clock.h"

namespace antidrift {

Alarm::Alarm() : timer_(checked(timerfd_create(CLOCK_BOOTTIME, TFD_NONBLOCK | TFD_CLOEXEC), "create a timer")) {}

void Alarm::set(std::optional<Deadline> deadline) {
  itimerspec timer{};
  if (deadline) {
    // Zero would switch it off.
    const Duration left = std::max(*deadline - boot_time(), Duration(0));
    timer.it_value = {left / 1s, (left % 1s).count() * 1'000'000 + 1};
  }
  checked(timerfd_settime(timer_.get(), 0, &timer, nullptr), "set a timer");
}

}  // namespace antidrift
