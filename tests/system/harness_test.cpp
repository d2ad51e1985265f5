#include <gtest/gtest.h>

#include "tests/lab/harness/lab.h"
#include "tests/system/harness/booted_system.h"

namespace antidrift::lab {
namespace {

TEST(LongHarness, BootsOnTheLabsNetworkAndKeepsItsDiskOverAReboot) {
  const Lab lab;
  BootedSystem system(lab.workstation);
  system.boot();
  EXPECT_EQ(system.must("systemctl is-active systemd-resolved"), "active\n");
  EXPECT_TRUE(system.run("curl --silent --fail http://work.example/ && sudo nft list ruleset", "alice").ok());
  const std::string boot = system.must("touch /var/kept; cat /proc/sys/kernel/random/boot_id");
  system.power_off();
  system.boot();
  EXPECT_NE(system.must("test -e /var/kept; cat /proc/sys/kernel/random/boot_id"), boot);
}

}  // namespace
}  // namespace antidrift::lab
