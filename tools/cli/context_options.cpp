#include "tools/cli/context_options.h"

#include <cstdlib>
#include <filesystem>

namespace antidrift::cli {

RepoPath RepoPath::parse(std::string_view typed) {
  std::string path = required_line(typed, "a repo's path");
  const char* home = std::getenv("HOME");
  if (home != nullptr && (path == "~" || path.starts_with("~/"))) path.replace(0, 1, home);
  return {std::filesystem::weakly_canonical(std::filesystem::absolute(path))};
}

std::vector<std::string> paths_of(const std::vector<RepoPath>& repos) {
  std::vector<std::string> paths(repos.size());
  std::ranges::transform(repos, paths.begin(), &RepoPath::path);
  return paths;
}

std::function<ContextEdit()> take_context(Verb& verb, bool can_remove) {
  auto& edit = verb.arguments<ContextEdit>();
  auto& repos = verb.arguments<std::vector<RepoPath>>();
  verb.take("--allow", "SITE", edit.allow, "A site, =exact.name, @bundle or address; repeatable")
      .take("--block", "SITE", edit.block, "A site that stays blocked; repeatable")
      .take("--app", "CLASS", edit.apps, "An application, by window class; repeatable")
      .take("--repo", "PATH", repos, "A folder that the work is in; repeatable");
  if (can_remove) {
    verb.take("--remove", "ENTRY", edit.remove, "Take a site, app or repo out; repeatable")
        .flag("--clear", edit.clear, "Empty the lists first");
  }
  return [&] {
    edit.repos = paths_of(repos);
    return edit;
  };
}

}  // namespace antidrift::cli
