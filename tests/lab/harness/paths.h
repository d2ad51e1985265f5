#pragma once

#include <string>
#include <vector>

#include "tests/lab/harness/traffic.h"
#include "tools/sandbox/network.h"

// There are four paths to anything: TCP and UDP, over IPv4 and IPv6. Each function here gives one word when they
// agree ("open", "refused" or "silent"), and otherwise all four results.
namespace antidrift::lab {

// New exchanges with an echo server, by bare address.
std::string paths_to(const Host& from, Addresses address, uint16_t port = echo_port, Wait limit = patience);

// A stream on each path.
class Streams {
 public:
  Streams(const Host& from, Addresses address);

  std::string listen(Wait limit = patience);
  std::string talk(Wait limit = patience);

  // True if nothing more arrives on any path, although the server goes on sending.
  bool have_stopped();

 private:
  std::vector<Flow> flows_;
};

}  // namespace antidrift::lab
