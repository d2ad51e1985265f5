#pragma once

#include <map>
#include <string>
#include <vector>

namespace antidrift::bench {

double median(std::vector<double> samples);

// A table of medians, with rows and columns in the order in which they first came up.
class Figures {
 public:
  void add(const std::string& row, const std::string& column, double sample);

  enum class Ratios { none, first_row_over_each };
  // As Markdown.
  void print(const std::string& title, Ratios ratios = Ratios::first_row_over_each) const;

 private:
  std::vector<std::string> rows_;
  std::vector<std::string> columns_;
  std::map<std::pair<std::string, std::string>, std::vector<double>> samples_;
};

}  // namespace antidrift::bench
