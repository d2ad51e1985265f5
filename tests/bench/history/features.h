#pragma once

#include <string>
#include <vector>

#include "tests/lab/harness/appliance_lab.h"

namespace antidrift::bench {

// One thing that a person can do, on the command line and, unless it needs no daemon, through the socket.
struct Feature {
  sandbox::Command command;
  std::string method;
  std::string params = "{}";
};

// In an order that can be gone through again and again. It also writes the files that they work on.
std::vector<Feature> every_feature(const lab::ApplianceLab& lab, double scale);

}  // namespace antidrift::bench
