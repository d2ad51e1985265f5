#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "policyd/core/rule.h"

namespace antidrift {

struct SkippedLine {
  size_t number = 0;
  std::string reason;
};

struct ListReport {
  static constexpr size_t max_listed = 20;

  size_t rules = 0;
  size_t skipped = 0;
  std::vector<SkippedLine> first_skipped;
};

// Reads a list in hosts format, with one rule a line, or of `||name^` filters. Each gives the same rules.
ListReport read_list(std::string_view text, const std::function<void(const Rule&)>& take);

// The same, holding little of the file at a time.
ListReport read_list_file(const std::string& path, const std::function<void(const Rule&)>& take);

}  // namespace antidrift
