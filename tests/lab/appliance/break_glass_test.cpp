#include <csignal>

#include "policyd/system/file.h"
#include "tests/lab/appliance/fixture.h"

namespace antidrift::lab {
namespace {

struct BreakGlass : ApplianceTest {
  BreakGlass() { boot({{"limits.admin_delay", "'2s'"}, {"limits.break_glass", "'3s'"}}); }

  Process request() const { return appliance.launch({"break-glass", "--reason", "the server is down"}); }

  void expect_wait_opening_and_close() const {
    const Stopwatch watch;
    const Process command = request();
    EXPECT_TRUE(watch.sees_at(2s, opens(feed)));
    EXPECT_EQ(command.wait().code, 0) << command.errors();
    EXPECT_TRUE(loads(feed));
    Streams flows(workstation, feed.address);
    EXPECT_EQ(flows.listen(), "open");
    EXPECT_TRUE(watch.sees_at(5s, closes(feed)));
    EXPECT_TRUE(flows.have_stopped());
  }

  void expect_it_in_the_log() const {
    for (const char* type : {"override_requested", "override_opened", "override_ended"}) {
      ASSERT_TRUE(logs(type)) << type;
      EXPECT_EQ(events(type).size(), 1U) << type;
    }
    EXPECT_THAT(events("override_requested").at(0).root().text(), HasSubstr("the server is down"));
    EXPECT_EQ(antidrift({"log", "verify"}).code, 0);
  }
};

TEST_F(BreakGlass, WaitsOpensAndClosesBesideACommitment) {
  commit();
  expect_wait_opening_and_close();
  EXPECT_TRUE(reaches_state("active"));
  EXPECT_TRUE(loads(work));
  EXPECT_TRUE(is_denied(feed));
  expect_it_in_the_log();
}

TEST_F(BreakGlass, WorksWithEveryOtherProgramDeadAndIsLoggedAfterwards) {
  appliance.kill();
  expect_wait_opening_and_close();
  boot();
  EXPECT_EQ(state(), "locked");
  expect_it_in_the_log();
}

TEST_F(BreakGlass, WorksWithPolicydFrozen) {
  appliance.policyd()->signal(SIGSTOP);
  expect_wait_opening_and_close();
  appliance.policyd()->signal(SIGCONT);
  expect_it_in_the_log();
}

TEST_F(BreakGlass, UsesTheLimitsLastAcceptedWhenTheConfigurationIsBroken) {
  appliance.kill();
  replace_file(appliance.config_path(), "[limits\nadmin_delay = ");
  expect_wait_opening_and_close();
  boot();
  expect_it_in_the_log();
}

TEST_F(BreakGlass, WorksWhenNothingCanBeWritten) {
  appliance.kill();
  workstation.must({"mount", "--bind", "-o", "ro", appliance.state_folder(), appliance.state_folder()});
  expect_wait_opening_and_close();
}

TEST_F(BreakGlass, IsNotHurriedByAnEditedConfiguration) {
  appliance.configure({{"limits.admin_delay", "'1s'"}, {"limits.break_glass", "'1h'"}});
  expect_wait_opening_and_close();
}

TEST_F(BreakGlass, SurvivesARestartOfPolicydAndAChangeOfPolicy) {
  const Stopwatch watch;
  const Process command = request();
  ASSERT_TRUE(logs("override_requested"));
  appliance.kill();
  boot();
  commit();
  EXPECT_TRUE(watch.sees_at(2s, opens(feed)));
  EXPECT_TRUE(watch.sees_at(5s, closes(feed)));
  expect_it_in_the_log();
}

TEST_F(BreakGlass, CanBeCancelledDuringTheWait) {
  const Process command = request();
  ASSERT_TRUE(logs("override_requested"));
  EXPECT_EQ(appliance.run({"break-glass", "--end"}).code, 0);
  EXPECT_EQ(command.wait().code, 1);
  EXPECT_FALSE(eventually(opens(feed), 2500ms));
  EXPECT_THAT(events("override_opened"), IsEmpty());
}

TEST_F(BreakGlass, CanBeClosedEarly) {
  ASSERT_EQ(request().wait().code, 0);
  ASSERT_EQ(paths(feed), "open");
  EXPECT_EQ(appliance.run({"break-glass", "--end"}).code, 0);
  EXPECT_EQ(paths(feed), "refused");
  EXPECT_TRUE(is_denied(feed));
  EXPECT_TRUE(reaches_state("locked"));
}

TEST_F(BreakGlass, NeedsRootAndAReason) {
  const Outcome unprivileged = antidrift({"break-glass", "--reason", "bored"});
  EXPECT_EQ(unprivileged.code, 1);
  EXPECT_THAT(unprivileged.errors, HasSubstr("sudo"));
  EXPECT_EQ(appliance.run({"break-glass"}).code, 64);
  EXPECT_THAT(events("override_requested"), IsEmpty());
}

}  // namespace
}  // namespace antidrift::lab
