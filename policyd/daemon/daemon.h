#pragma once

#include <optional>
#include <string>
#include <vector>

#include "policyd/daemon/appliance.h"
#include "policyd/daemon/clock_watch.h"
#include "policyd/daemon/configuration_gate.h"
#include "policyd/daemon/dispatcher.h"
#include "policyd/daemon/guardian.h"
#include "policyd/daemon/logind.h"
#include "policyd/daemon/monitor_watch.h"
#include "policyd/daemon/pacing.h"
#include "policyd/daemon/recent_blocks.h"
#include "policyd/daemon/server.h"
#include "policyd/daemon/service_manager.h"
#include "policyd/daemon/surroundings.h"
#include "policyd/protocol/status.h"
#include "policyd/settings/ruling.h"
#include "policyd/settings/shipped.h"
#include "policyd/store/templates.h"
#include "policyd/system/alarm.h"
#include "policyd/system/calendar.h"

namespace antidrift {

// Holds policyd's parts, and passes what happens in the world to the guardian. The methods are in *_methods.cpp.
class Daemon {
  // Rings after a step, so that a command is answered first and a run of steps is published once.
  Alarm news_;

 public:
  // On return the saved state is in force.
  Daemon(const Configuration& configuration, ConfigurationGate& configuration_gate);

  // Serves the socket until it is told to stop. The table stays. True if it is to be built afresh, around a
  // new configuration.
  bool run();

  // Brings the state up to the present, and describes that moment. Every request starts here.
  Circumstances catch_up();

  Reply execute(const Command& command);
  Status status();
  Templates templates() { return {store.database(), shipped_templates_}; }
  void publish_status();
  void publish_planner();

  // Takes up what break-glass has recorded, which it does without asking policyd.
  void follow_break_glass();

  // Logs what the gate has found, and ends run() if another configuration is due.
  void follow_gate();

  void delete_event_log();

  ConfigurationGate& gate;
  const Settings settings;
  const std::vector<std::string> warnings;
  Server server;
  Dispatcher dispatcher;
  Store store;
  RecentBlocks recent_blocks;
  MonitorWatch monitors;
  Appliance appliance;
  SystemBus bus;
  Surroundings surroundings{*this};
  Guardian guardian;
  bool screen_locked = false;  // as a monitor last reported it

 private:
  Circumstances circumstances(bool away) const;
  std::optional<OpenWindow> open_window(const Now& now) const;
  void set_alarm();
  void watch_monitors(const Circumstances& moment);
  void keep_event_log(const Now& now);
  void on_step(const std::vector<Event>& events);
  void on_firewall();
  void on_resolver();
  void on_sleep(bool sleeping);
  void log_queries(const std::vector<QueryCount>& counts, uint64_t dropped);

  const std::vector<Template> shipped_templates_ = shipped_templates();
  Alarm alarm_;
  ClockWatch clocks_;
  Logind logind_;
  bool sleeping_ = false;
  Deadline next_prune_;
  std::vector<std::string> monitor_problems_;  // as last published
  Pacing guarded_notices_{30min, 3, 1};
  uint64_t log_files_seen_ = 0;
  ServiceManager service_manager_;
};

}  // namespace antidrift
