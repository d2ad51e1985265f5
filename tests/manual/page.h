#pragma once

#include <string>
#include <vector>

namespace antidrift::manual {

// A line of a `sh` block, or a `$` line of a `console` block with what it is shown to print.
struct Example {
  std::string command;
  std::vector<std::string> output;
};

struct Page {
  std::string path;  // in the checkout
  std::vector<Example> examples;
  std::vector<std::string> configurations;  // the `toml` blocks that begin with a section
  std::vector<std::string> spans;           // `code` in the text
  std::vector<std::string> links;
  std::vector<std::string> anchors;
};

// README.md, then everything in docs/.
const std::vector<Page>& pages();

}  // namespace antidrift::manual
