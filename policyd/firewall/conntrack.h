#pragma once

#include "policyd/firewall/book.h"

namespace antidrift {

// Both ends of every flow that the kernel is tracking.
AddressSet addresses_in_use();

// Like forget_dns_flows(), but spares the flows that reach the resolver already, and so their queries in flight.
void forget_unredirected_dns_flows();

}  // namespace antidrift
