#pragma once

#include "tools/sandbox/network.h"

namespace antidrift::lab {
using namespace sandbox;

inline constexpr Addresses bridge_address{"172.17.0.1", "fd17::1"};
inline constexpr Addresses container_address{"172.17.0.2", "fd17::2"};

// A host behind the workstation's bridge docker0, forwarded and masqueraded by the table `inet containers`, as a
// container engine would do it. The workstation's `published_port` leads to the container's echo port.
class Container : public Host {
 public:
  static constexpr uint16_t published_port = 8007;

  explicit Container(const Host& workstation);
};

}  // namespace antidrift::lab
