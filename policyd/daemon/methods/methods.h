#pragma once

#include "policyd/daemon/daemon.h"
#include "policyd/store/templates.h"

namespace antidrift {

// Each fills in its part of the dispatcher's table.

// Start and Again, which draw on the planner, and what shows their effect beforehand.
void add_starting_methods(Daemon& daemon);

// The others that move the state machine.
void add_command_methods(Daemon& daemon);

// Root's: overrides, the configuration and set-up.
void add_admin_methods(Daemon& daemon);

// Status, subscriptions, the query log and the event log.
void add_inquiry_methods(Daemon& daemon);

// Obligations and audited runs; and Review, which depends on them.
void add_obligation_methods(Daemon& daemon);

// What the desktop agent reports, and the evidence that comes of it.
void add_desktop_methods(Daemon& daemon);

// Captive portals, proxies, and what `antidrift doctor` asks.
void add_network_methods(Daemon& daemon);

void add_planner_methods(Daemon& daemon);
void add_history_methods(Daemon& daemon);

Templates templates_of(Daemon& daemon);

}  // namespace antidrift
