#include "policyd/system/calendar.h"
#include "policyd/system/clock.h"
#include "tests/lab/appliance/fixture.h"
#include "tests/lab/harness/fake_clock.h"
#include "tests/lab/harness/mock_logind.h"

namespace antidrift::lab {
namespace {

struct ClockSet : ApplianceTest, testing::WithParamInterface<int> {};
INSTANTIATE_TEST_SUITE_P(ByADay, ClockSet, testing::Values(24, -24),
                         [](const auto& hours) { return hours.param > 0 ? "ahead" : "back"; });

TEST_P(ClockSet, MovesNoDeadlineAndIsLogged) {
  const FakeClock clock(workstation, FakeClock::Moves::wall_clock);
  boot({}, {.environment = clock.environment()});
  const Stopwatch watch;
  commit({}, "4s");
  ASSERT_TRUE(loads(work));

  const std::chrono::hours jump(GetParam());
  clock.set_offset(jump);
  // The kernel does not know of this jump, so policyd finds it only when it next has work.
  must({"allow", docs.name, "for", "1s"});
  EXPECT_EQ(state(), "active");
  ASSERT_TRUE(logs("clock_jumped"));
  EXPECT_NEAR(events("clock_jumped").at(0)["payload"]["by_ms"].as_number(), Wait(jump) / 1.0ms, 2000);
  EXPECT_TRUE(watch.sees_at(4s, closes(work)));
  EXPECT_TRUE(reaches_state("review"));
}

using ClockSetIntoOpenHours = ApplianceTest;

TEST_F(ClockSetIntoOpenHours, OpensNothingBeforeTheAdminDelay) {
  const FakeClock clock(workstation, FakeClock::Moves::wall_clock);
  const WallTime now = current_time().wall;
  const auto hours = fmt::format("['{}-{}']", format_local(now + 3h, "%H:%M"), format_local(now + 9h, "%H:%M"));
  boot({{"policy.open_hours", hours}, {"limits.admin_delay", "'2s'"}}, {.environment = clock.environment()});
  const Stopwatch watch;
  clock.set_offset(6h);
  ASSERT_TRUE(logs("clock_jumped"));
  EXPECT_TRUE(eventually(opens(feed)));
  EXPECT_GE(watch.elapsed(), 2s);
}

struct Sleep : ApplianceTest {
  Sleep() {
    Launch launch{.environment = clock.environment()};
    launch.environment.push_back(logind.environment());
    boot({}, launch);
    commit();
  }

  // As in real sleep, the clocks go on while the kernel's set timers do not.
  void sleep_for(std::chrono::seconds length) const {
    logind.prepare_for_sleep(true);
    ASSERT_TRUE(logs("sleeping"));
    clock.set_offset(length);
    logind.prepare_for_sleep(false);
  }

  FakeClock clock{workstation, FakeClock::Moves::all_clocks};
  MockLogind logind{workstation};
};

TEST_F(Sleep, PastTheTimeboxEndsItOnWaking) {
  ASSERT_TRUE(loads(work));
  sleep_for(46min);
  EXPECT_TRUE(eventually(closes(work)));
  EXPECT_EQ(state(), "review");
  EXPECT_EQ(status()["session"]["violations"].as_integer(), 0);
}

TEST_F(Sleep, IsBelievedOnlyOfLogind) {
  sleep_for(1min);
  ASSERT_TRUE(loads(work));
  constexpr const char* policyd_on_the_bus = "--dest=:1.1";  // it connects second
  workstation.must({"dbus-send", "--system", policyd_on_the_bus, "/org/freedesktop/login1",
                    "org.freedesktop.login1.Manager.PrepareForSleep", "boolean:true"},
                   {.environment = {logind.environment()}});
  clock.set_offset(46min);
  logind.prepare_for_sleep(false);
  ASSERT_TRUE(eventually(closes(work)));
  EXPECT_EQ(events("sleeping").size(), 1);
}

TEST_F(Sleep, EndsWhatFellDueAndKeepsTheRest) {
  must({"allow", docs.name, "for", "20m"});
  ASSERT_TRUE(loads(docs));
  ASSERT_TRUE(loads(work));
  sleep_for(30min);
  EXPECT_TRUE(eventually(closes(docs)));
  EXPECT_EQ(paths(work), "open");
  const json::Document awake = status();
  EXPECT_EQ(awake["state"].as_string(), "active");
  EXPECT_NEAR(awake["time_left_ms"].as_number(), 15min / 1.0ms, 30'000);
}

TEST_F(Sleep, CountsAgainstTheKernelsTimersToo) {
  ASSERT_TRUE(loads(work));
  const size_t applied = events("policy_applied").size();
  const Wait left(status()["time_left_ms"].as_integer());
  sleep_for(std::chrono::floor<std::chrono::seconds>(left) - 3s);
  ASSERT_TRUE(eventually([&] { return events("policy_applied").size() > applied; }));
  appliance.kill();
  EXPECT_EQ(paths(work), "open");
  EXPECT_TRUE(eventually(closes(work)));
}

TEST_F(Sleep, ThroughTheEndOfAPauseLocksWithoutAViolation) {
  must({"pause", "--reason", "lunch", "--for", "5m"});
  sleep_for(10min);
  ASSERT_TRUE(reaches_state("locked"));
  EXPECT_NE(status()["commitment"]["state"].as_string(), "violated");
  EXPECT_TRUE(is_denied(work));
}

}  // namespace
}  // namespace antidrift::lab
