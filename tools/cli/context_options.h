#pragma once

#include "policyd/protocol/planner.h"
#include "tools/cli/verb.h"

namespace antidrift::cli {

// A folder as policyd needs it, which knows neither the working folder nor the person's links.
struct RepoPath {
  std::string path;

  static RepoPath parse(std::string_view typed);
};
std::vector<std::string> paths_of(const std::vector<RepoPath>& repos);

// The options that fill a project's or a template's lists. What it returns gives the edit once they are parsed.
std::function<ContextEdit()> take_context(Verb& verb, bool can_remove);

}  // namespace antidrift::cli
