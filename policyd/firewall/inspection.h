#pragma once

#include "nft/ruleset.h"
#include "nft/watcher.h"
#include "policyd/firewall/firewall.h"

namespace antidrift {

// The gates and the glass of a table that was read from the kernel.
FirewallStatus summarise_timers(const nft::Ruleset& held, Deadline now);

size_t count_open_addresses(const nft::Ruleset& committed, const Policy& policy,
                            std::span<const FirewallStatus::Gate> gates);

// How the kernel's table departs from the committed one. `held` needs no keys: the notices tell of those.
std::optional<std::string> find_problem(const nft::Ruleset& held, const nft::Ruleset& committed,
                                        const nft::Changes& unanswered);

// As break-glass does.
bool touches_only_glass(const nft::Change& change);

// Whether the table's glass is the one that the requests call for, give or take the time that it took to look.
bool is_same_glass(const std::optional<Opening>& held, const std::optional<Opening>& backed, Deadline now);

}  // namespace antidrift
