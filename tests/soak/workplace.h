#pragma once

#include <optional>

#include "tests/agent/desk/x_screen.h"
#include "tests/lab/harness/appliance_lab.h"
#include "tests/soak/browser.h"
#include "tests/soak/probe.h"

namespace antidrift::lab {

// Every resident program on the lab's workstation, with short timers and small caps, under the probe.
struct Workplace : ApplianceLab {
  Workplace();
  ~Workplace();

  void start_page();
  void start_agent();
  // As a tab that is never closed does, it subscribes again after a restart.
  void keep_page_open();
  // Another tab comes, reads, and is closed.
  void glance_at_page() const;

  void use_name_server(size_t which) const;
  void await_state(std::string_view name) const;
  bool is_closed() const;
  // The probe has no excuse from the moment that the kernel refuses its sites again.
  void await_closing();

  NameServer home_server;
  NameServer cafe_server;
  Probe probe{*this};
  Browser browser{workstation};
  XScreen screen{workstation, "openbox", Monitors::one};
  // It starts dunst for the agent's reminders.
  Process session_bus = screen.start(
      {"sh", "-c", "exec dbus-daemon --session --nofork --print-address --address=$DBUS_SESSION_BUS_ADDRESS"});
  std::optional<Process> page;
  std::optional<Process> tab;
  std::optional<Process> agent;
  int reloads = 0;
};

}  // namespace antidrift::lab
