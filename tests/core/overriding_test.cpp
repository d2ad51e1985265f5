#include "tests/core/world.h"

namespace antidrift {
namespace {

struct Overriding : World, ::testing::Test {
  using Move = command::Override::Move;
  void step(Move move, OverrideAction action = OverrideAction::watchdog) {
    run(command::Override{move, action, "why"});
  }
};

TEST_F(Overriding, CompletesOnlyBetweenTheWaitAndTheLapse) {
  step(Move::request);
  pass(9min);
  step(Move::request);
  EXPECT_REFUSED(step(Move::complete), "1m to go");
  pass(1min);
  EXPECT_REFUSED(step(Move::complete, OverrideAction::stop), "no request for stop");
  pass(5min);
  EXPECT_REFUSED(step(Move::complete), "lapses 5m after");
  EXPECT_EQ(count("override_requested"), 1);
  EXPECT_EQ(count("override_ended"), 1);
}

TEST_F(Overriding, ARebootEndsTheWaitAndBringsTheWatchdogBack) {
  step(Move::request);
  pass(10min);
  step(Move::complete);
  EXPECT_TRUE(state.watchdog_off);
  step(Move::request, OverrideAction::stop);
  reboot();
  EXPECT_FALSE(state.watchdog_off);
  EXPECT_TRUE(state.overrides.empty());
}

TEST_F(Overriding, SetUpComesOnceAndCannotBeSavedForLater) {
  run(command::SetUp{});
  EXPECT_TRUE(loads("anything.example"));
  EXPECT_FALSE(loads("feed.example"));
  step(Move::request);
  step(Move::complete);
  run(command::Switch{.reason = "later", .keep = true});
  EXPECT_REFUSED(run(command::SetUp{}), "only one");
  pass(24h);
  run(command::Recover{});
  step(Move::request);
  EXPECT_REFUSED(step(Move::complete), "10m to go");
}

}  // namespace
}  // namespace antidrift
