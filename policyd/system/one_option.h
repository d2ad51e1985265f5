#pragma once

#include <string>

namespace antidrift {

struct OneOption {
  const char* program_summary;
  const char* name;  // with its dashes
  const char* value_name;
  const char* help;
};

// The command line of a resident program, which takes a single option. Empty if it is not given.
// Exits after --help, --version or bad usage.
std::string read_one_option(int argc, char** argv, const OneOption& option);

}  // namespace antidrift
