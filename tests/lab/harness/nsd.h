#pragma once

#include <string>

#include "tools/sandbox/network.h"

namespace antidrift::lab {
using namespace sandbox;

// NSD on port 53, authoritative for the root, so that it can stand in for a recursive server. It is ready when the
// constructor returns.
class Nsd {
 public:
  // `records` are zone-file lines. Names are relative to the root, and the default TTL is 300.
  Nsd(const Host& host, const std::string& records, Addresses addresses = upstream_address);

  const Process& process() const { return process_; }

 private:
  Process process_;
};

}  // namespace antidrift::lab
