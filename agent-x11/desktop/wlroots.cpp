#include <algorithm>
#include <cstring>
#include <map>
#include <span>

#include "agent-x11/desktop/desktop.h"
#include "agent-x11/desktop/wlroots_protocols.h"
#include "agent-x11/judge/apps.h"
#include "policyd/system/clock.h"

namespace antidrift::agent {
namespace {

// Wayland tells no client which keys are down, so a window that has only just got focus may be on the way.
constexpr Duration time_to_arrive = 200ms;
constexpr int deepest_child = 8;

struct DestroyProxy {
  void operator()(wl_proxy* proxy) const { wl_proxy_destroy(proxy); }
};
using Proxy = std::unique_ptr<wl_proxy, DestroyProxy>;

template <class... Arguments>
wl_proxy* request(const Proxy& proxy, uint32_t opcode, const wl_interface* result, Arguments... arguments) {
  return wl_proxy_marshal_flags(proxy.get(), opcode, result, wl_proxy_get_version(proxy.get()), 0, arguments...);
}

class WlrootsDesktop final : public Desktop {
 public:
  WlrootsDesktop() : display_(wl_display_connect(nullptr), wl_display_disconnect) {
    if (!display_) fail(Fault::unavailable, "cannot open the Wayland display; check WAYLAND_DISPLAY");
    registry_ = follow<&WlrootsDesktop::on_registry>(wl_display_get_registry(display_.get()));
    wl_display_roundtrip(display_.get());
    if (!manager_ || !seat_) {
      refuse("Windows cannot be followed: this Wayland compositor does not list them (wlr-foreign-toplevel).");
    }
    wl_display_roundtrip(display_.get());
  }

  WindowSource source() const override { return WindowSource::wlroots; }
  std::string problem() const override { return ""; }
  int fd() const override { return wl_display_get_fd(display_.get()); }

  News pump() override {
    if (wl_display_prepare_read(display_.get()) == 0) wl_display_read_events(display_.get());
    if (wl_display_dispatch_pending(display_.get()) < 0) fail(Fault::unavailable, "the display has closed");
    wl_display_flush(display_.get());
    return std::exchange(news_, News::none);
  }

  std::optional<Window> focused() override {
    const auto active = std::ranges::find_if(toplevels_, [](const auto& entry) { return entry.second.active; });
    if (active == toplevels_.end()) return std::nullopt;
    const Toplevel* found = &active->second;
    for (int depth = 0; depth < deepest_child && !is_desktop_part(found->window.app_class); ++depth) {
      const Toplevel* parent = find(found->parent);
      if (parent == nullptr) break;
      found = parent;
    }
    return found->window;
  }

  bool switching() override { return boot_time() < activated_at_ + time_to_arrive; }
  Presence presence() const override { return idle_ ? Presence::idle : Presence::here; }

  void set_idle_limit(Duration limit) override {
    if (idle_timer_) request(idle_timer_, 0, nullptr);
    const auto milliseconds = static_cast<uint32_t>(limit.count());
    wl_proxy* timer = nullptr;
    if (notifier_) {
      timer = request(notifier_, 1, &wire::idle_notification, nullptr, milliseconds, seat_.get());
    } else if (kde_idle_) {
      timer = request(kde_idle_, 0, &wire::kde_idle_timeout, nullptr, seat_.get(), milliseconds);
    }
    if (timer != nullptr) idle_timer_ = follow<&WlrootsDesktop::on_idle>(timer);
    idle_ = false;
  }

  void minimise(WindowId window) override {
    if (const Toplevel* toplevel = find(window)) request(toplevel->handle, wire::set_minimized, nullptr);
    wl_display_flush(display_.get());
  }

  bool activate(WindowId window) override {
    const Toplevel* toplevel = find(window);
    if (toplevel == nullptr) return false;
    request(toplevel->handle, wire::unset_minimized, nullptr);
    request(toplevel->handle, wire::activate, nullptr, seat_.get());
    wl_display_flush(display_.get());
    return true;
  }

 private:
  struct Toplevel {
    Proxy handle;
    Window window;  // its id is never used again, as the handle's is
    WindowId parent = 0;
    bool active = false;
  };

  // Sends the object's events to a member function.
  template <auto handler>
  Proxy follow(void* object) {
    const auto dispatch = [](const void* self, void* target, uint32_t event, const wl_message*,
                             wl_argument* values) {
      (static_cast<WlrootsDesktop*>(const_cast<void*>(self))->*handler)(target, event, values);
      return 0;
    };
    wl_proxy_add_dispatcher(static_cast<wl_proxy*>(object), dispatch, this, nullptr);
    return Proxy(static_cast<wl_proxy*>(object));
  }

  const Toplevel* find(WindowId id) const {
    const auto found = std::ranges::find(toplevels_, id, [](const auto& entry) { return entry.second.window.id; });
    return found == toplevels_.end() ? nullptr : &found->second;
  }

  void on_registry(void* registry, uint32_t event, const wl_argument* values) {
    if (event != 0) return;
    const auto bind = [&](const wl_interface& interface, uint32_t version) -> wl_proxy* {
      if (std::strcmp(values[1].s, interface.name) != 0) return nullptr;
      return static_cast<wl_proxy*>(wl_registry_bind(static_cast<wl_registry*>(registry), values[0].u, &interface,
                                                     std::min(version, values[2].u)));
    };
    if (auto* manager = bind(wire::toplevel_manager, 3)) manager_ = follow<&WlrootsDesktop::on_manager>(manager);
    if (!seat_) seat_.reset(bind(wl_seat_interface, 1));
    if (!notifier_) notifier_.reset(bind(wire::idle_notifier, 1));
    if (!kde_idle_) kde_idle_.reset(bind(wire::kde_idle, 1));
  }

  void on_manager(void* /*manager*/, uint32_t event, const wl_argument* values) {
    if (event != 0) return;
    toplevels_[values[0].o] = {follow<&WlrootsDesktop::on_toplevel>(values[0].o), {++last_id_}};
  }

  void on_toplevel(void* handle, uint32_t event, const wl_argument* values) {
    Toplevel& toplevel = toplevels_.at(handle);
    if (toplevel.active) news_ = std::max(news_, News::title);
    switch (static_cast<wire::ToplevelEvent>(event)) {
      using enum wire::ToplevelEvent;
      case title:
        toplevel.window.title = std::string_view(values[0].s).substr(0, Window::max_title_size);
        break;
      case app_id:
        toplevel.window.app_class = std::string_view(values[0].s).substr(0, Window::max_class_size);
        break;
      case state: {
        const std::span states(static_cast<const uint32_t*>(values[0].a->data),
                               values[0].a->size / sizeof(uint32_t));
        const bool active = std::ranges::count(states, wire::state_activated) > 0;
        if (std::exchange(toplevel.active, active) == active) break;
        news_ = News::focus;
        if (active) activated_at_ = boot_time();
        break;
      }
      case parent: {
        const auto found = toplevels_.find(values[0].o);
        toplevel.parent = found == toplevels_.end() ? 0 : found->second.window.id;
        break;
      }
      case closed:
        if (toplevel.active) news_ = News::focus;
        request(toplevel.handle, wire::destroy_toplevel, nullptr);
        toplevels_.erase(handle);
        break;
      default:
        break;
    }
  }

  void on_idle(void* /*timer*/, uint32_t event, const wl_argument* /*values*/) {
    idle_ = event == 0;
    news_ = News::focus;
  }

  std::unique_ptr<wl_display, decltype(&wl_display_disconnect)> display_;
  Proxy registry_;
  Proxy manager_;
  Proxy seat_;
  Proxy notifier_;
  Proxy kde_idle_;
  Proxy idle_timer_;
  std::map<void*, Toplevel> toplevels_;
  WindowId last_id_ = 0;
  Deadline activated_at_;
  bool idle_ = false;
  News news_ = News::none;
};

}  // namespace

std::unique_ptr<Desktop> open_wlroots() {
  return std::make_unique<WlrootsDesktop>();
}

}  // namespace antidrift::agent
