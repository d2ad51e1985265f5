#pragma once

namespace antidrift {

class Daemon;

// Those that move the state machine.
void add_command_methods(Daemon& daemon);

// Status, subscriptions, the query log and the event log.
void add_inquiry_methods(Daemon& daemon);

}  // namespace antidrift
