#include "policyd/daemon/configuration_gate.h"

#include <sys/stat.h>

#include "policyd/daemon/journal.h"
#include "policyd/firewall/break_glass.h"
#include "policyd/settings/firewall_options.h"
#include "policyd/settings/loosenings.h"
#include "policyd/settings/tighter_part.h"
#include "policyd/system/account.h"
#include "policyd/system/file.h"

namespace antidrift {
namespace {

std::string stamp_of(const std::string& path) {
  struct stat file {};
  ::stat(path.c_str(), &file);
  return fmt::format("{} {} {}.{}", file.st_ino, file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
}

// The file's own word on state_dir comes last, or an edit could make any run look like the first.
std::optional<AcceptedCopy> find_copy(const std::string& path) {
  std::vector<std::string> places{accepted_options({.state_dir = ""}).state_dir};
  if (path == default_config_path) places.push_back(Settings().state_dir);
  try {
    places.push_back(read_settings(path).state_dir);
  } catch (const std::runtime_error&) {
    // It is reported when the file is examined.
  }
  for (const auto& place : places) {
    if (!place.empty() && !list_folder(AcceptedCopy(place).folder()).empty()) return AcceptedCopy(place);
  }
  return std::nullopt;
}

// What would otherwise show only after the wait.
void check_usable(const Settings& now, const Settings& next) {
  if (now.state_dir != next.state_dir || now.run_dir != next.run_dir) {
    invalid("{}: state_dir and run_dir cannot change; they are {} and {}", next.path, now.state_dir, now.run_dir);
  }
  firewall_options(next);
  for (const auto& user : next.users) find_account(user);
}

}  // namespace

ConfigurationGate::ConfigurationGate(std::string path) : path_(std::move(path)), why_no_copy_("first run") {
  try {
    const auto copy = find_copy(path_);
    if (auto accepted = copy ? copy->read() : std::nullopt) {
      in_force_ = std::move(*accepted);
      why_no_copy_.clear();
    }
  } catch (const std::runtime_error& error) {
    const auto* ours = dynamic_cast<const Error*>(&error);
    if (ours != nullptr && ours->fault() == Fault::unknown_version) throw;
    why_no_copy_ = fmt::format("the accepted copy cannot be used: {}", error.what());
    journal(why_no_copy_);
  }
  if (why_no_copy_.empty()) {
    examine();
    return;
  }
  in_force_ = read_configuration(path_);
  stamp_files(in_force_.settings);
}

void ConfigurationGate::stamp_files(const Settings& settings) {
  const auto stamp = [&](const std::string& path) { stamps_.emplace(path, stamp_of(path)); };
  stamp(path_);
  stamp(settings.bundle_folder());
  for (const auto& name : list_folder(settings.bundle_folder())) stamp(settings.bundle_folder() + "/" + name);
  for (const ListKey& key : list_keys) {
    for (const auto& entry : settings.*key.entries) {
      if (!entry.rule) stamp(settings.path_of(entry));
    }
  }
}

void ConfigurationGate::examine() {
  stamps_ = {{path_, stamp_of(path_)}};
  try {
    consider(read_configuration(path_));
  } catch (const std::runtime_error& error) {
    reject(error.what());
  }
}

void ConfigurationGate::consider(Configuration file) {
  stamp_files(file.settings);
  const bool changed = file.digest != in_force_.digest;
  if (changed) check_usable(in_force_.settings, file.settings);
  problem_.clear();
  if (file.digest == pending_digest()) return;
  due_ = pending_ = std::nullopt;
  if (!changed) return;
  loosenings_ = loosenings(in_force_, file);
  if (loosenings_.empty()) {
    due_ = std::move(file);
    return;
  }
  due_ = tighter_part(in_force_, file);
  news_.push_back({"configuration_pending", {{"digest", file.digest}, {"loosens", loosenings_}}});
  pending_ = std::move(file);
}

void ConfigurationGate::reject(const std::string& why) {
  due_ = pending_ = std::nullopt;
  if (std::exchange(problem_, printable(why)) == printable(why)) return;
  journal("keeping the last good configuration: " + why);
  news_.push_back({"configuration_rejected", {{"error", problem_}}});
}

std::optional<std::string> ConfigurationGate::pending_digest() const {
  return pending_ ? std::optional(pending_->digest) : std::nullopt;
}

void ConfigurationGate::approve() {
  if (pending_) due_ = std::exchange(pending_, std::nullopt);
}

void ConfigurationGate::take_up(const std::function<void(const Configuration&)>& start) {
  if (due_) {
    try {
      start(*due_);
      in_force_ = *std::exchange(due_, std::nullopt);
      if (pending_) return keep_copy("the part that loosens nothing");
      return keep_copy(loosenings_.empty() ? "it loosens nothing" : "approved", loosenings_);
    } catch (const std::runtime_error& error) {
      reject(error.what());
    }
  }
  start(in_force_);
  if (!why_no_copy_.empty()) keep_copy(printable(std::exchange(why_no_copy_, {})));
}

void ConfigurationGate::keep_copy(std::string_view cause, const std::vector<std::string>& loosens) {
  news_.push_back({"configuration_accepted",
                   {{"digest", in_force_.digest}, {"cause", std::string(cause)}, {"loosens", loosens}}});
  copy_problem_.clear();
  try {
    AcceptedCopy(in_force_.settings.state_dir).replace(in_force_);
  } catch (const std::runtime_error& error) {
    copy_problem_ = error.what();
  }
}

ConfigurationStatus ConfigurationGate::status() const {
  return {path_, pending_ ? loosenings_ : std::vector<std::string>(), problem_, due_.has_value()};
}

std::vector<std::string> ConfigurationGate::problems() const {
  std::vector<std::string> problems;
  if (!problem_.empty()) {
    problems.push_back(
        fmt::format("The last good configuration is in force, because of this: {}. Mend it, then run "
                    "`sudo antidrift reload`.",
                    problem_));
  }
  if (!copy_problem_.empty()) {
    problems.push_back(fmt::format(
        "The configuration in force has no copy: {}. Free some space, then restart policyd.", copy_problem_));
  }
  return problems;
}

std::vector<std::string> ConfigurationGate::warnings() const {
  std::vector<std::string> warnings = in_force_.compiled.warnings;
  const auto edited =
      std::ranges::find_if(stamps_, [](const auto& file) { return stamp_of(file.first) != file.second; });
  if (edited != stamps_.end()) {
    warnings.insert(warnings.begin(), edited->first + " has changed. Run `sudo antidrift reload` to take it up.");
  } else if (pending_) {
    warnings.insert(warnings.begin(), fmt::format("A looser configuration is pending: {}. To apply it: `sudo "
                                                  "antidrift override request configuration --reason \"...\"`.",
                                                  join(loosenings_, "; ")));
  }
  return warnings;
}

}  // namespace antidrift
