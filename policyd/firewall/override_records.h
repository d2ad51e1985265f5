#pragma once

#include <string>
#include <vector>

#include "policyd/core/override.h"
#include "policyd/firewall/options.h"

namespace antidrift {

inline constexpr size_t record_copies = 2;

// Writes the request to run_dir and to state_dir. Returns why it failed, for each copy that did.
std::vector<std::string> record_override_request(const FirewallOptions& options, const OverrideRequest& request);

bool is_running(const OverrideRequest& request);

}  // namespace antidrift
