#pragma once

#include <source_location>
#include <string>
#include <string_view>
#include <vector>

namespace antidrift::fuzz {

// It may throw an Error, which is how a parser refuses input. Any other exception is a finding.
struct Target {
  std::string_view name;
  void (*run)(std::string_view input);
  std::vector<std::string> seeds;
};

std::vector<Target> packet_targets();
std::vector<Target> text_targets();

// Aborts unless it holds.
void require(bool condition, std::source_location place = std::source_location::current());

}  // namespace antidrift::fuzz
