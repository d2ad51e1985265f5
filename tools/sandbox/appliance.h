#pragma once

#include <map>
#include <optional>
#include <string>

#include "tools/sandbox/host.h"

namespace antidrift::sandbox {

// Configuration keys with their values in TOML, such as {"limits.admin_delay", "'3s'"}.
using Settings = std::map<std::string, std::string>;

// The real programs on a host, with their configuration and state in a scratch folder.
class Appliance {
 public:
  // `programs` is the folder that holds them. Nothing runs until start().
  Appliance(const Host& host, const std::string& programs, const Settings& settings);

  // Changes these keys in the configuration file, and keeps the others.
  void configure(const Settings& settings);

  // Returns once policyd answers. If it ends instead, this throws with what it said.
  void start(const Launch& launch = {});
  // Kills policyd and the resolver at once, leaving whatever they had put in the kernel and on disk.
  void kill() { policyd_.reset(); }
  const std::optional<Process>& policyd() const { return policyd_; }

  // The command line, given only its arguments.
  Process launch(const Command& arguments, Launch launch = {}) const;
  Outcome run(const Command& arguments, const Launch& how = {}) const { return launch(arguments, how).wait(); }

  // What leads a program to this appliance, as NAME=value.
  std::vector<std::string> environment() const;
  std::string program(const std::string& name) const { return folder_ + "/bin/" + name; }
  std::string config_folder() const { return folder_ + "/etc"; }
  std::string config_path() const { return config_folder() + "/antidrift.toml"; }
  std::string socket_path() const { return folder_ + "/run/policyd.sock"; }
  std::string state_folder() const { return folder_ + "/state"; }

 private:
  const Host& host_;
  std::string folder_;
  Settings settings_;
  std::optional<Process> policyd_;
};

}  // namespace antidrift::sandbox
