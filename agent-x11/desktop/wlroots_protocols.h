#pragma once

#include <wayland-client.h>

// The parts of three Wayland protocols that the agent speaks. Distributions do not package the descriptions of two
// of them, so the wire signatures are given here in place of generated code.
namespace antidrift::agent::wire {

extern const wl_interface toplevel_manager;
extern const wl_interface toplevel;
enum ToplevelRequest : uint32_t { set_minimized = 2, unset_minimized = 3, activate = 4, destroy_toplevel = 7 };
enum class ToplevelEvent : uint32_t { title, app_id, output_enter, output_leave, state, done, closed, parent };
inline constexpr uint32_t state_activated = 2;

// Sway before 1.8 has only KDE's. Both send event 0 when the person has left, and event 1 when they are back.
extern const wl_interface idle_notifier;
extern const wl_interface idle_notification;
extern const wl_interface kde_idle;
extern const wl_interface kde_idle_timeout;

}  // namespace antidrift::agent::wire
