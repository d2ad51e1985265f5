#pragma once

#include <optional>
#include <string>

#include "tools/sandbox/host.h"

namespace antidrift::lab {
using namespace sandbox;

// Debian under systemd-nspawn, on a host's network, with its own systemd, logind, D-Bus and systemd-resolved. What
// it writes goes to memory. It has the accounts alice, who may use sudo, and bob. It cannot set the clock.
//
// Its tree comes from `make-tree`, which needs the real network and so runs before the tests, as the CTest fixture
// `system_tree`.
class BootedSystem {
 public:
  // Nothing runs until boot(), so files can be put in place first. /etc/resolv.conf names the lab's upstream, and
  // systemd-resolved is enabled, with the same server.
  explicit BootedSystem(const Host& host, const std::string& tree = "system");
  BootedSystem(const BootedSystem&) = delete;
  ~BootedSystem();

  // Returns once every start job has finished.
  void boot();
  void power_off();

  // Shows a folder of the machine inside, read-only, from the next boot().
  void share(const std::string& source, const std::string& target);

  // The same, but writable; the changes go to memory.
  void share_a_copy(const std::string& source, const std::string& target);

  // Replaces a file or link on the system's disk, and makes its folder. Not for /run, /tmp or a mount.
  void write(const std::string& path, std::string_view content, mode_t mode = 0644) const;

  // Shell scripts, run inside with `set -e`, as root or as `user`.
  Process start(const std::string& script, const std::string& user = "root", const Launch& launch = {}) const;
  Outcome run(const std::string& script, const std::string& user = "root", const Launch& launch = {}) const;
  std::string must(const std::string& script, const std::string& user = "root") const;

 private:
  const Host& host_;
  std::string root_;
  std::string cgroup_;
  Command options_;
  std::optional<Process> nspawn_;
  pid_t init_ = 0;
};

}  // namespace antidrift::lab
