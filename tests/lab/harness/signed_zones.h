#pragma once

#include <string>

#include "tools/sandbox/host.h"

namespace antidrift::lab {
using namespace sandbox;

// NSD with a chain of signed zones from the root down to work.example, which has the name api.work.example.
class SignedZones {
 public:
  SignedZones(const Host& host, const std::string& address);

  // A file with the root's key, for `delv -a`.
  std::string anchor() const { return folder_ + "/anchor"; }

 private:
  std::string folder_;
  Process server_;
};

}  // namespace antidrift::lab
