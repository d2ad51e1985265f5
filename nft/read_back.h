#pragma once

#include <optional>
#include <string>

#include "nft/netlink.h"
#include "nft/ruleset.h"

namespace antidrift::nft {

// What the kernel holds, or nothing if it has no such table. Timers are read at either depth. It takes several
// requests, so a commit meanwhile can give a mixture. `socket` is a NETLINK_NETFILTER one.
std::optional<Ruleset> read_back(Socket& socket, const std::string& table, Depth depth);

}  // namespace antidrift::nft
