#include "policyd/daemon/logind.h"

#include <sys/epoll.h>
#include <systemd/sd-bus.h>

#include <algorithm>

namespace antidrift {
namespace {

constexpr const char* logind_service = "org.freedesktop.login1";
constexpr const char* manager_path = "/org/freedesktop/login1";
constexpr const char* manager_interface = "org.freedesktop.login1.Manager";
constexpr uint64_t call_timeout_us = 250'000;

using BusMessage = std::unique_ptr<sd_bus_message, decltype(&sd_bus_message_unref)>;

int on_prepare_for_sleep(sd_bus_message* message, void* handler, sd_bus_error* /*error*/) {
  int sleeping = 0;
  if (sd_bus_message_read(message, "b", &sleeping) > 0)
    (*static_cast<std::function<void(bool)>*>(handler))(sleeping != 0);
  return 0;
}

}  // namespace

Logind::Logind(std::function<void(bool)> on_sleep)
    : on_sleep_(std::move(on_sleep)),
      ready_(checked(epoll_create1(EPOLL_CLOEXEC), "watch the system bus")),
      bus_(nullptr, sd_bus_close_unref) {
  connect();
}

void Logind::connect() {
  sd_bus* bus = nullptr;
  if (sd_bus_open_system(&bus) < 0) return;
  bus_.reset(bus);
  sd_bus_set_method_call_timeout(bus, call_timeout_us);
  epoll_event readable{.events = EPOLLIN};
  if (sd_bus_match_signal(bus, nullptr, logind_service, manager_path, manager_interface, "PrepareForSleep",
                          on_prepare_for_sleep, &on_sleep_) < 0 ||
      epoll_ctl(ready_.get(), EPOLL_CTL_ADD, sd_bus_get_fd(bus), &readable) < 0) {
    bus_.reset();
  }
}

void Logind::pump() {
  while (bus_) {
    const int result = sd_bus_process(bus_.get(), nullptr);
    if (result == 0) return;
    if (result < 0) bus_.reset();
  }
}

bool Logind::screen_locked(std::span<const uid_t> users) {
  // policyd starts before the bus does.
  if (!bus_) connect();
  sd_bus_message* reply = nullptr;
  if (!bus_ || sd_bus_call_method(bus_.get(), logind_service, manager_path, manager_interface, "ListSessions",
                                  nullptr, &reply, "") < 0) {
    return false;
  }
  const BusMessage sessions(reply, sd_bus_message_unref);
  sd_bus_message_enter_container(reply, 'a', "(susso)");
  uint32_t uid = 0;
  const char* path = nullptr;
  while (sd_bus_message_read(reply, "(susso)", nullptr, &uid, nullptr, nullptr, &path) > 0) {
    int locked = 0;
    if (!users.empty() && std::ranges::count(users, uid) == 0) continue;
    sd_bus_get_property_trivial(bus_.get(), logind_service, path, "org.freedesktop.login1.Session", "LockedHint",
                                nullptr, 'b', &locked);
    if (locked != 0) return true;
  }
  return false;
}

}  // namespace antidrift
