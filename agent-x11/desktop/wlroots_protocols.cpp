#include "agent-x11/desktop/wlroots_protocols.h"

#include <array>

namespace antidrift::agent::wire {
namespace {

// libwayland looks here for the interface of each argument. Only that of a new object is needed.
std::array<const wl_interface*, 5> untyped{};
std::array<const wl_interface*, 1> new_toplevel{&toplevel};

constexpr wl_message message(const char* name, const char* signature) {
  return {name, signature, untyped.data()};
}

template <size_t requests, size_t events>
constexpr wl_interface interface(const char* name, int version, const std::array<wl_message, requests>& asked,
                                 const std::array<wl_message, events>& told) {
  return {name, version, requests, asked.data(), events, told.data()};
}

constexpr std::array<wl_message, 0> nothing{};
constexpr std::array manager_events{wl_message{"toplevel", "n", new_toplevel.data()}, message("finished", "")};
constexpr std::array toplevel_requests{message("set_maximized", ""),      message("unset_maximized", ""),
                                       message("set_minimized", ""),      message("unset_minimized", ""),
                                       message("activate", "o"),          message("close", ""),
                                       message("set_rectangle", "oiiii"), message("destroy", "")};
constexpr std::array toplevel_events{
    message("title", "s"), message("app_id", "s"), message("output_enter", "o"), message("output_leave", "o"),
    message("state", "a"), message("done", ""),    message("closed", ""),        message("parent", "3?o")};
constexpr std::array notifier_requests{message("destroy", ""), message("get_idle_notification", "nuo")};
constexpr std::array kde_requests{message("get_idle_timeout", "nou")};
constexpr std::array idle_requests{message("destroy", "")};
constexpr std::array idle_events{message("idled", ""), message("resumed", "")};

}  // namespace

const wl_interface toplevel_manager = interface("zwlr_foreign_toplevel_manager_v1", 3, nothing, manager_events);
const wl_interface toplevel = interface("zwlr_foreign_toplevel_handle_v1", 3, toplevel_requests, toplevel_events);
const wl_interface idle_notifier = interface("ext_idle_notifier_v1", 1, notifier_requests, nothing);
const wl_interface idle_notification = interface("ext_idle_notification_v1", 1, idle_requests, idle_events);
const wl_interface kde_idle = interface("org_kde_kwin_idle", 1, kde_requests, nothing);
const wl_interface kde_idle_timeout = interface("org_kde_kwin_idle_timeout", 1, idle_requests, idle_events);

}  // namespace antidrift::agent::wire
