#include "resolver/listener.h"

#include <algorithm>

namespace antidrift::resolver {

Address SocketAddress::address() const {
  if (any.sa_family == AF_INET6) return Address(v6.sin6_addr.s6_addr);
  return Address({reinterpret_cast<const uint8_t*>(&v4.sin_addr), sizeof v4.sin_addr});
}

// The redirect turns this machine's queries into ones to loopback, and the kernel takes none of those from outside.
bool Admission::admits(const SocketAddress& peer, const SocketAddress& local) const {
  if (local.address().is_loopback()) return true;
  const Address from = peer.address();
  if (from == local.address()) return true;  // one meant for a link-local server is turned back to its own source
  return std::ranges::any_of(guests, [&](const Network& network) { return network.contains(from); });
}

}  // namespace antidrift::resolver
