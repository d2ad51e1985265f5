#include <gmock/gmock.h>

#include "tests/agent/desk/desk.h"

namespace antidrift::lab {
namespace {

TEST(AgentInTheTrial, ItStartsWhenThereIsADisplay) {
  const Host machine;
  XScreen screen(machine, "openbox", Monitors::one);
  const Process shell = machine.start(
      {program_folder() + "/../bin/antidrift", "try"},
      {.environment = {fmt::format("SUDO_UID={}", desk_user), "DISPLAY=:0", "WAYLAND_DISPLAY=", "NO_AT_BRIDGE=1"},
       .input = "antidrift start Write --for 45m --app code\necho committed\nsleep 100\n"});
  ASSERT_TRUE(eventually([&] { return shell.output().ends_with("committed\n"); })) << shell.errors();
  EXPECT_THAT(shell.output(), testing::HasSubstr("The desktop agent is running"));
  screen.open("Slack", "general");
  await("the prompt", [&] { return screen.shows_prompt(); });
}

}  // namespace
}  // namespace antidrift::lab
