#include <gmock/gmock.h>

#include "tests/agent/desk/desk.h"
#include "tools/sandbox/isolation.h"

namespace antidrift::lab {
namespace {

TEST(AgentInTheTrial, ItStartsWhenThereIsADisplay) {
  const Host machine;
  // The screen hides /tmp, where the build may be, and the trial hides /run, where scratch folders are.
  const std::string programs = scratch_folder();
  machine.inside([&] { cover(programs, program_folder() + "/../bin"); });
  XScreen screen(machine, "openbox", Monitors::one);
  machine.must({"mkdir", "/tmp/programs"});
  machine.inside([&] { cover("/tmp/programs", programs); });
  const Process shell = machine.start(
      {"/tmp/programs/antidrift", "try"},
      {.environment = {fmt::format("SUDO_UID={}", desk_user), "DISPLAY=:0", "WAYLAND_DISPLAY=", "NO_AT_BRIDGE=1"},
       .input = "antidrift start Write --for 45m --app code\necho committed\nsleep 100\n"});
  ASSERT_TRUE(eventually([&] { return shell.output().ends_with("committed\n"); })) << shell.errors();
  EXPECT_THAT(shell.output(), testing::HasSubstr("The desktop agent is running"));
  screen.open("Slack", "general");
  await("the prompt", [&] { return screen.shows_prompt(); });
}

}  // namespace
}  // namespace antidrift::lab
