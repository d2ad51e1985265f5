#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "policyd/core/override.h"
#include "policyd/firewall/options.h"

// Break-glass needs root and the kernel, and nothing else. In these functions `configured` is the configuration's
// options, or the defaults if it cannot be read; the options that the table carries go before them.
namespace antidrift {

// The options that policyd last accepted, from the table or else from state_dir; failing both, `configured`.
FirewallOptions accepted_options(const FirewallOptions& configured);

bool has_table();

// Puts in a Locked table if there is none, for a policyd that is not up yet or cannot start.
void lock_if_no_table(const FirewallOptions& configured);

// What the table's timers say: nothing if the glass is neither awaited nor open.
std::optional<Opening> glass_in_table();

struct GlassOutcome {
  OverrideRequest request;
  bool joined = false;                // an earlier request is still running, and this is it
  bool replaced_table = false;        // it was damaged, and is now a Locked one with the glass
  bool no_table = false;              // nothing is blocked; the request counts if policyd starts meanwhile
  std::vector<std::string> warnings;  // where the request could not be recorded
};

// Records the request and sets the kernel's timers, then returns. They open and close the network by themselves.
// While a request is running, this puts its timers right (after sleep, say) and starts no other.
GlassOutcome break_glass(const FirewallOptions& configured, std::string requester_user, std::string reason);

// Cancels the wait, or ends the opening early. Nothing if no request is running.
std::optional<GlassOutcome> end_glass(const FirewallOptions& configured);

// The recorded requests, oldest first, each with `result`, `completed_at` and `opening` as they stand at `now`.
// The wait counts from when the record was really written, and no opening is longer than the options allow. One
// from before a reboot is completed or cancelled. A record that cannot be read comes back as refused.
// Those in `known`, which an earlier call in this boot returned, keep their opening whatever has happened to the
// clock or the options since.
std::vector<OverrideRequest> read_override_requests(const FirewallOptions& options, Now now,
                                                    std::span<const OverrideRequest> known = {});

// The opening of the request that is pending or open: what to give Firewall::apply.
std::optional<Opening> backed_opening(std::span<const OverrideRequest> requests);

// Removes the record of a finished request, once the event log has it.
void remove_override_request(const FirewallOptions& options, const std::string& id);

}  // namespace antidrift
