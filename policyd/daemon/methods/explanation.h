#pragma once

#include <string_view>

#include "policyd/protocol/queries.h"

namespace antidrift {

class Daemon;

// The rule that decides about a name or an address right now, and the command that would allow it.
Explanation explain(Daemon& daemon, std::string_view typed);

}  // namespace antidrift
