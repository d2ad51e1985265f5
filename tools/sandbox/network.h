#pragma once

#include "tools/sandbox/host.h"

namespace antidrift::sandbox {

// One thing's addresses in both families.
struct Addresses {
  const char* v4;
  const char* v6;
};

inline constexpr Addresses workstation_address{"192.168.77.2", "fd77::2"};
inline constexpr Addresses router_address{"192.168.77.1", "fd77::1"};
inline constexpr Addresses upstream_address{"192.0.2.53", "2001:db8:53::53"};

// A workstation whose eth0 leads to a router, with a make-believe internet behind it. Router and internet are one
// host. It answers on every address in 192.0.2.0/24, 198.51.100.0/24, 203.0.113.0/24, 198.18.0.0/15 and
// 2001:db8::/32, none of which is on the workstation's local network. The workstation's resolv.conf names the
// upstream address, where nothing listens yet.
struct Network {
  Network();

  // Takes eth0 down, or brings it back with its addresses and routes.
  void unplug() const;
  void plug_in() const;

  Host workstation;
  Host internet;
};

}  // namespace antidrift::sandbox
