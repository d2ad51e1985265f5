#include <csignal>
#include <future>
#include <random>
#include <set>
#include <thread>

#include "tests/lab/appliance/fixture.h"

namespace antidrift::lab {
namespace {

using LongKills = ApplianceTest;

TEST_F(LongKills, TwoHundredAtRandomMomentsLoseNoAcknowledgedEvent) {
  boot({{"limits.max_timebox", "'1000h'"}, {"retention.events_megabytes", "8"}});
  commit();
  std::mt19937 random(testing::UnitTest::GetInstance()->random_seed());
  int next = 0;
  size_t checked_events = 0;
  for (int kill = 0; kill < 200; ++kill) {
    auto acknowledged = std::async(std::launch::async, [&] {
      std::vector<std::string> reasons;
      while (reasons.size() < 100 && antidrift({"extend", "1s", "--reason", "n" + std::to_string(++next)}).ok())
        reasons.push_back("n" + std::to_string(next));
      return reasons;
    });
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 250'000));
    appliance.policyd()->signal(SIGKILL);
    const auto reasons = acknowledged.get();
    appliance.kill();
    appliance.start();

    ASSERT_EQ(antidrift({"log", "verify"}).code, 0) << "after kill " << kill;
    std::set<std::string> logged;
    for (const auto& event : rows({"log", "--limit", std::to_string(4 * reasons.size() + 20)})) {
      if (event["event_type"].as_string() == "timebox_extended")
        logged.emplace(event["payload"]["reason"].as_string());
    }
    for (const auto& reason : reasons) ASSERT_THAT(logged, Contains(reason)) << "after kill " << kill;
    checked_events += reasons.size();
  }
  EXPECT_EQ(state(), "active");
  EXPECT_GT(checked_events, 0U);
  std::cout << checked_events << " acknowledged commands were checked\n";
}

}  // namespace
}  // namespace antidrift::lab
