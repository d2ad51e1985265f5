#pragma once

#include "nft/ruleset.h"
#include "policyd/firewall/firewall.h"

namespace antidrift {

// The gates, timers and address counts of a table that was read from the kernel. `intact` is left to the caller.
FirewallStatus summarise_table(const nft::Ruleset& held, const Policy* policy, Deadline now);

// Whether the table's glass is the one that the requests call for, give or take the time that it took to look.
bool is_same_glass(const std::optional<Opening>& held, const std::optional<Opening>& backed, Deadline now);

}  // namespace antidrift
