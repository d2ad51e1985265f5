#pragma once

#include <gmock/gmock.h>

#include <atomic>
#include <thread>

#include "tests/lab/harness/lab.h"
#include "tests/system/harness/booted_system.h"

namespace antidrift::lab {

using testing::HasSubstr;
using testing::Not;

// Keeps trying the feed's bare address, from outside the system's processes, so that it goes on through a reboot.
class Prober {
 public:
  explicit Prober(const Host& from);

  // How many tries got through since the last call. It first waits for some more to be made.
  int leaks();

 private:
  std::atomic<int> tries_ = 0;
  std::atomic<int> leaks_ = 0;
  std::jthread thread_;
};

// A booted system that brings its own network up, after network-pre.target, and runs nftables.service.
struct Workstation : Lab, testing::Test {
  explicit Workstation(const std::string& tree = "system");

  // This build as /packages/VERSION.deb. `alter` is a script that is run in its usr/bin first.
  void package(const std::string& version, const std::string& alter = ":") const;

  // Ends Locked, with set-up over and an admin_delay of 3s.
  void install();
  void commit() const;
  void reboot();

  std::string alice(const std::string& script) const { return system.must(script, "alice"); }
  bool comes_true(const std::string& script, const std::string& user = "alice") const;
  bool loads(const Site& site) const;
  std::string tables() const { return system.must("nft list tables"); }

  std::string packages = scratch_folder();
  BootedSystem system;
  std::optional<Prober> prober;
};

}  // namespace antidrift::lab
