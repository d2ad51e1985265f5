#include "policyd/daemon/logind.h"

#include <sys/epoll.h>
#include <systemd/sd-bus.h>

#include <algorithm>
#include <cstdlib>

namespace antidrift {
namespace {

constexpr const char* logind_service = "org.freedesktop.login1";
constexpr const char* manager_path = "/org/freedesktop/login1";
constexpr const char* manager_interface = "org.freedesktop.login1.Manager";
constexpr const char* session_interface = "org.freedesktop.login1.Session";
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

std::optional<std::vector<std::string>> Logind::sessions_of(std::span<const uid_t> users) {
  // policyd starts before the bus does.
  if (!bus_) connect();
  sd_bus_message* reply = nullptr;
  if (!bus_ || sd_bus_call_method(bus_.get(), logind_service, manager_path, manager_interface, "ListSessions",
                                  nullptr, &reply, "") < 0) {
    return std::nullopt;
  }
  const BusMessage sessions(reply, sd_bus_message_unref);
  sd_bus_message_enter_container(reply, 'a', "(susso)");
  std::vector<std::string> paths;
  uint32_t uid = 0;
  const char* path = nullptr;
  while (sd_bus_message_read(reply, "(susso)", nullptr, &uid, nullptr, nullptr, &path) > 0) {
    if (users.empty() || std::ranges::count(users, uid) > 0) paths.emplace_back(path);
  }
  return paths;
}

bool Logind::has_flag(const std::string& session, const char* property) {
  int flag = 0;
  sd_bus_get_property_trivial(bus_.get(), logind_service, session.c_str(), session_interface, property, nullptr,
                              'b', &flag);
  return flag != 0;
}

bool Logind::screen_locked(std::span<const uid_t> users) {
  const auto sessions = sessions_of(users);
  return sessions && std::ranges::any_of(*sessions, [&](const auto& path) { return has_flag(path, "LockedHint"); });
}

bool Logind::may_have_desktop(std::span<const uid_t> users) {
  const auto sessions = sessions_of(users);
  return !sessions || std::ranges::any_of(*sessions, [&](const std::string& path) {
    char* text = nullptr;
    sd_bus_get_property_string(bus_.get(), logind_service, path.c_str(), session_interface, "Type", nullptr, &text);
    const std::unique_ptr<char, decltype(&std::free)> owned(text, std::free);
    const std::string_view type = text != nullptr ? text : "";
    return (type == "x11" || type == "wayland") && has_flag(path, "Active");
  });
}

}  // namespace antidrift
