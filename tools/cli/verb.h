#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "policyd/json/mapping.h"
#include "tools/cli/invocation.h"

namespace CLI {
class App;
}

namespace antidrift::cli {

enum class Need { optional, required };

enum class Answer { no, yes };
constexpr auto enum_names(Answer /*tag*/) {
  return std::to_array<std::string_view>({"no", "yes"});
}

// A verb as its help describes it.
struct Outline {
  struct Option {
    std::string name;
    std::string value_name;
    std::string help;
  };

  std::string path;  // as typed, without the program
  std::string summary;
  std::vector<Option> options;
  std::string examples;
};

// One verb of the command line. This keeps CLI11, which compiles slowly, in one file.
class Verb {
 public:
  struct Tree;
  Verb(Tree& tree, CLI::App& app) : tree_(&tree), app_(&app) {}

  Verb add(const std::string& name, const std::string& summary);

  // The heading in the program's help for the verbs that are added next.
  void section(const std::string& heading);

  // Where the verb's arguments go; it lives as long as the command line.
  template <class Arguments>
  Arguments& arguments() {
    auto held = std::make_shared<Arguments>();
    keep(held);
    return *held;
  }

  // A name with dashes is an option, one without a positional, and `name,--name` either. `into` may be text, a
  // number, a named enum or a type with parse(); an optional of one; or a vector, if it can be given several times.
  template <class T>
  Verb& take(const std::string& name, const std::string& value_name, T& into, const std::string& help,
             Need need = Need::optional) {
    return take_text(name, value_name, help, need, json::detail::is_vector<T>,
                     [&into](const std::string& text) { read(text, into); });
  }
  Verb& flag(const std::string& name, bool& into, const std::string& help);

  // Everything after `--`, exactly as it was given.
  Verb& take_command(std::vector<std::string>& into);
  Verb& examples(const std::string& text);

  // Leaves it out of the help, for a verb that only other programs run.
  Verb& hide();

  // This verb and all that are shown below it.
  std::vector<Outline> outline() const;

  // The action gives the exit code, or nothing for success. A verb with sub-verbs runs it when none is named.
  template <class Action>
  void run(Action action) {
    set_action([action](Invocation& invocation) {
      if constexpr (std::is_void_v<decltype(action(invocation))>) {
        action(invocation);
        return 0;
      } else {
        return action(invocation);
      }
    });
  }

 private:
  template <class T>
  static void read(const std::string& text, T& into) {
    if constexpr (json::detail::is_vector<T>) {
      read(text, into.emplace_back());
    } else if constexpr (json::detail::is_optional<T>) {
      into = typename T::value_type{};
      read(text, *into);
    } else if constexpr (std::same_as<T, std::string>) {
      into = text;
    } else if constexpr (std::same_as<T, bool>) {
      into = parse_enum<Answer>(text) == Answer::yes;
    } else if constexpr (std::integral<T>) {
      const auto number = parse_number(trim(text));
      if (!number || !std::in_range<T>(*number)) invalid("{} is not a whole number that fits here", quote(text));
      into = static_cast<T>(*number);
    } else if constexpr (NamedEnum<T>) {
      into = parse_enum<T>(text);
    } else {
      into = T::parse(text);
    }
  }

  Verb& take_text(const std::string& name, const std::string& value_name, const std::string& help, Need need,
                  bool many, std::function<void(const std::string&)> store);
  void keep(std::shared_ptr<void> arguments);
  void set_action(std::function<int(Invocation&)> action);

  Tree* tree_;
  CLI::App* app_;
};

// Parses the command line against the verbs that `add_verbs` adds, runs the one named, and gives the exit code.
int run_command_line(int argc, char** argv, const std::function<void(Verb&)>& add_verbs);

}  // namespace antidrift::cli
