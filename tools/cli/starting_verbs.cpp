#include <cstdlib>
#include <filesystem>

#include "tools/cli/reply.h"
#include "tools/cli/verbs.h"

namespace antidrift::cli {
namespace {

// `window=warn`: a level for one kind of resource.
struct Action {
  std::optional<Level> ViolationActions::*kind = nullptr;
  Level level = Level::block;

  static Action parse(std::string_view text) {
    const auto parts = split(text, "=:");
    for (const auto& [name, kind] :
         {std::pair("window", &ViolationActions::window), std::pair("domain", &ViolationActions::domain),
          std::pair("repo", &ViolationActions::repo), std::pair("command", &ViolationActions::command)}) {
      if (parts.size() == 2 && ascii_lower(trim(parts[0])) == name) return {kind, parse_enum<Level>(parts[1])};
    }
    invalid("{} is not an action; write window, domain, repo or command, then a level, as in window=warn",
            quote(text));
  }
};

struct StartArguments {
  command::Start start;
  std::vector<Action> actions;
};

// policyd cannot know the working folder, or follow the person's links.
std::string canonical_repo(std::string path) {
  const char* home = std::getenv("HOME");
  if (home != nullptr && (path == "~" || path.starts_with("~/"))) path.replace(0, 1, home);
  return path.empty() ? path : std::filesystem::weakly_canonical(std::filesystem::absolute(path)).string();
}

void add_start(Verb& root) {
  Verb verb = root.add("start", "Commit to a next action, a timebox and the sites it needs");
  auto& arguments = verb.arguments<StartArguments>();
  auto& start = arguments.start;
  verb.take("next-action", "TEXT", start.next_action, "What you will do next, in quotes")
      .take("--for", "LENGTH", start.timebox, "The timebox: 45m, 1h30, 1.5 hours")
      .take("--done", "TEXT", start.success_condition, "What counts as done")
      .take("--allow", "SITE", start.allow,
            "A site with its subdomains, =exact.name, @bundle or an address; repeatable")
      .take("--block", "SITE", start.block, "A site that stays blocked, even under an allowed one; repeatable")
      .take("--app", "CLASS", start.apps, "An application, by window class; repeatable")
      .take("--title", "TEXT", start.titles, "Any window with this in its title; repeatable")
      .take("--repo", "PATH", start.repos, "A folder that the work is in; repeatable")
      .take("--command", "NAME", start.commands, "A command that the work uses; repeatable")
      .take("--level", "LEVEL", start.level, "observe, warn, block (the default) or locked")
      .take("--action", "KIND=LEVEL", arguments.actions,
            "Another level for window, domain, repo or command; repeatable")
      .take("--reason", "TEXT", start.reason, "Why, if it names a guarded site")
      .examples(R"(Example: antidrift start "Fix the parser" --for 45m --allow github.com --done "tests pass")");
  verb.run([&](Invocation& invocation) {
    for (const auto& [kind, level] : arguments.actions) start.actions.*kind = level;
    for (auto& repo : start.repos) repo = canonical_repo(repo);
    invocation.show(after_wait(invocation, invocation.daemon().call(method::start, start)), print_reply);
  });
}

void add_again(Verb& root) {
  Verb verb = root.add("again", "Repeat the last commitment");
  auto& again = verb.arguments<command::Again>();
  verb.take("--for", "LENGTH", again.timebox, "Another timebox")
      .take("--reason", "TEXT", again.reason, "Why, if it names a guarded site");
  verb.run([&](Invocation& invocation) {
    invocation.show(after_wait(invocation, invocation.daemon().call(method::again, again)), print_reply);
  });
}

}  // namespace

void add_starting_verbs(Verb& root) {
  add_start(root);
  add_again(root);
  add_bare_command(root, "recover", "Take up a commitment that a restart, a violation or a switch interrupted",
                   method::recover);
  add_bare_command(root, "plan", "Enter Planning, where your references load", method::plan);
  add_bare_command(root, "lock", "Leave Planning", method::lock);
}

}  // namespace antidrift::cli
