#include "tests/bench/figures.h"

#include <fmt/core.h>

#include <algorithm>

namespace antidrift::bench {

double median(std::vector<double> samples) {
  std::ranges::sort(samples);
  return (samples.at((samples.size() - 1) / 2) + samples.at(samples.size() / 2)) / 2;
}

void Figures::add(const std::string& row, const std::string& column, double sample) {
  if (std::ranges::count(rows_, row) == 0) rows_.push_back(row);
  if (std::ranges::count(columns_, column) == 0) columns_.push_back(column);
  samples_[{row, column}].push_back(sample);
}

void Figures::print(const std::string& title, Ratios ratios) const {
  if (rows_.empty()) return;
  const auto print_row = [&](const std::string& name, const auto& cell) {
    fmt::print("| {:<32} |", name);
    for (const auto& column : columns_) fmt::print(" {:>{}} |", cell(column), std::max<size_t>(column.size(), 15));
    fmt::print("\n");
  };
  fmt::print("\n");
  print_row(title, [](const std::string& column) { return column; });
  print_row("---", [](const std::string&) { return "--:"; });
  for (const auto& row : rows_) {
    print_row(row, [&](const std::string& column) -> std::string {
      const auto samples = samples_.find({row, column});
      if (samples == samples_.end()) return "";
      const double figure = median(samples->second);
      const auto first = samples_.find({rows_.front(), column});
      if (ratios == Ratios::none || first == samples || first == samples_.end() || figure == 0)
        return fmt::format("{:.1f}", figure);
      return fmt::format("{:.1f} ({:.2f}x)", figure, median(first->second) / figure);
    });
  }
}

}  // namespace antidrift::bench
