#pragma once

#include <cstdint>

namespace antidrift::installer {

// Throws unless the kernel holds the table as policyd made it, and the resolver answers.
void check_service(uint16_t resolver_port);

}  // namespace antidrift::installer
