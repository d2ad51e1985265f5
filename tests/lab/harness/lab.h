#pragma once

#include <string>

#include "tests/lab/harness/nsd.h"
#include "tests/lab/harness/traffic.h"
#include "tools/sandbox/demo_sites.h"
#include "tools/sandbox/isolation.h"
#include "tools/sandbox/web_server.h"

namespace antidrift::lab {

// Zone-file lines for one name.
std::string address_records(const std::string& name, Addresses address, int ttl = 300);

struct DigReply {
  std::string status;                // "NOERROR", "NXDOMAIN", ...; empty if nothing came back
  std::vector<std::string> flags;    // "qr", "tc", ...
  std::vector<std::string> answers;  // the data of each answer record, in order
  size_t size = 0;
  std::string text;  // all that dig printed
};

// One try, with no fall-back to TCP. The arguments are dig's, such as {"work.example", "AAAA", "+tcp"}.
DigReply dig(const Host& from, const Command& arguments);

// curl on http://SITE/, with no proxy. `options` may be "-4" or "-6". Exit code 6 is a name that did not resolve,
// and 7 a connection that was refused.
Outcome fetch(const Host& from, const std::string& site, const Command& options = {});

// The network with its servers running, and nothing of AntiDrift. Router and internet serve HTTP, a stream, and
// echoes on the echo port, 123, 443, 853 and 4460. NSD has the demo sites, every name below them, and
// `more_records`.
struct Lab : sandbox::Network {
  explicit Lab(const std::string& more_records = "");

  std::string folder = scratch_folder();
  WebServer web{internet};
  EchoServer echo{internet, {echo_port, 123, 443, 853, 4460}};
  StreamServer streams{internet};
  Nsd upstream;
};

}  // namespace antidrift::lab
