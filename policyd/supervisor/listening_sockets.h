#pragma once

#include <cstdint>
#include <vector>

#include "policyd/system/descriptor.h"

namespace antidrift {

// UDP and TCP on every address, since the redirect sends a guest's query to its bridge's own. IPv6 is left out
// only where the kernel has none: a socket bound while it is switched off works once it is switched on.
std::vector<Descriptor> bind_resolver_port(uint16_t port);

}  // namespace antidrift
