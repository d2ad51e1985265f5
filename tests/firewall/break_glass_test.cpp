#include <fmt/core.h>

#include "policyd/firewall/override_records.h"
#include "policyd/system/file.h"
#include "tests/firewall/rig.h"

namespace antidrift::lab {
namespace {

class Glass : public Rig {
 protected:
  void set_limits(Duration admin_delay, Duration opening) {
    options.admin_delay = admin_delay;
    options.break_glass = opening;
    restart();
  }
  OverrideRequest only_request(Now now = current_time(), std::span<const OverrideRequest> known = {}) const {
    const auto requests = read_override_requests(options, now, known);
    EXPECT_EQ(requests.size(), 1);
    return requests.at(0);
  }
  FirewallNews await_glass() {
    return await([](const FirewallNews& news) { return news.glass_changed || news.tampering; });
  }
};

TEST_F(Glass, WaitsOpensAndClosesWithNothingRunning) {
  stand(List::never_allow, feed.address.v4);
  apply({});
  firewall.reset();
  const GlassOutcome outcome = break_glass({}, "alice", "on call");
  const Opening opening = outcome.request.opening;
  EXPECT_FALSE(outcome.replaced_table);
  EXPECT_EQ(reach(feed), "refused");
  EXPECT_EQ(only_request().result, OverrideResult::pending);

  EXPECT_TRUE(eventually([&] { return reach(feed) == "open"; }));
  EXPECT_GE(boot_time(), opening.from - 10ms);
  EXPECT_TRUE(eventually([&] { return reach(feed) == "refused"; }));
  EXPECT_GE(boot_time(), opening.until - 10ms);
  const OverrideRequest recorded = only_request(current_time() + 10ms);
  EXPECT_EQ(recorded.result, OverrideResult::completed);
  EXPECT_EQ(recorded.reason, "on call");
  remove_override_request(options, recorded.id);
  EXPECT_TRUE(read_override_requests(options, current_time()).empty());
}

TEST_F(Glass, IsNoTamperingAndOutlastsCommitsRepairsAndRestarts) {
  set_limits(0s, 1h);
  apply({});
  break_glass(options, "alice", "on call");
  auto open = flows(here, Transport::tcp, feed.address);
  EXPECT_FALSE(await_glass().tampering);
  apply(commitment({work.name}));
  nft("flush ruleset");
  EXPECT_TRUE(await_glass().tampering);
  restart();
  apply({});
  for (Flow& flow : open) EXPECT_EQ(flow.talk(), Reach::open);
  EXPECT_TRUE(firewall->inspect().glass->is_open(boot_time()));

  EXPECT_EQ(end_glass(options)->request.result, OverrideResult::completed);
  EXPECT_EQ(reach(feed), "refused");
  EXPECT_FALSE(await_glass().tampering);
  EXPECT_EQ(reach(feed), "refused");
  EXPECT_EQ(firewall->inspect().problem, "");
}

TEST_F(Glass, AskingAgainJoinsTheWaitAndCancellingEndsIt) {
  set_limits(1h, 1h);
  apply({});
  const OverrideRequest first = break_glass(options, "alice", "on call").request;
  const GlassOutcome second = break_glass(options, "alice", "again");
  EXPECT_TRUE(second.joined);
  EXPECT_EQ(second.request, first);
  EXPECT_TRUE(glass_in_table());

  EXPECT_EQ(end_glass(options)->request.result, OverrideResult::cancelled);
  EXPECT_FALSE(glass_in_table());
  EXPECT_EQ(only_request().result, OverrideResult::cancelled);
  EXPECT_FALSE(end_glass(options));
}

TEST_F(Glass, GoesByTheLimitsLastAcceptedWhateverTheConfigurationSays) {
  options.run_dir += "/" + std::string(200, 'x') + "/it's \"100%\" \xff\\";
  set_limits(1h, 5min);
  apply({});
  const FirewallOptions edited{.admin_delay = 0s, .break_glass = 9h, .state_dir = options.state_dir};
  EXPECT_EQ(accepted_options({}), options);
  nft("flush table inet antidrift");
  const Opening opening = break_glass(edited, "alice", "on call").request.opening;
  EXPECT_GT(opening.from, boot_time() + 59min);
  EXPECT_EQ(opening.until - opening.from, 5min);
}

TEST_F(Glass, ReplacesATableInWhichItWouldNotWork) {
  set_limits(0s, 1h);
  for (const char* damage : {"insert rule inet antidrift output reject",
                             "add chain inet antidrift wall { type filter hook output priority 5; policy drop; }",
                             "delete table inet antidrift; table inet antidrift { chain output { type filter hook "
                             "output priority 0; policy drop; }; }"}) {
    restart();
    apply({});
    firewall.reset();
    nft(damage);
    EXPECT_TRUE(break_glass(options, "alice", "on call").replaced_table) << damage;
    EXPECT_EQ(reach(feed), "open");
    EXPECT_FALSE(end_glass(options)->replaced_table);
    EXPECT_EQ(reach(feed), "refused");
    EXPECT_EQ(reach(router_address), "open");
  }
}

TEST_F(Glass, InstallsNoTableWhereThereIsNone) {
  EXPECT_TRUE(break_glass(options, "alice", "on call").no_table);
  EXPECT_EQ(here.must({"nft", "list", "tables"}), "");
  EXPECT_TRUE(backed());
}

TEST_F(Glass, WorksWithNowhereToRecordIt) {
  options.run_dir = options.state_dir = "/proc/nowhere";
  set_limits(0s, 1h);
  apply({});
  EXPECT_EQ(break_glass({}, "alice", "on call").warnings.size(), 2);
  EXPECT_EQ(reach(feed), "open");
  EXPECT_TRUE(break_glass({}, "alice", "on call").joined);
  EXPECT_TRUE(end_glass({}));
  EXPECT_EQ(reach(feed), "refused");
}

TEST_F(Glass, ABackDatedRecordGainsNothing) {
  set_limits(10min, 10min);
  const Now now = current_time();
  record_override_request(
      options, {.id = "planted", .requested_at = now.wall - 1h, .opening = {now.boot - 1s, now.boot + 9h}});
  const OverrideRequest request = only_request();
  EXPECT_EQ(request.result, OverrideResult::pending);
  EXPECT_GT(request.opening.from, now.boot + 9min);
  EXPECT_EQ(request.opening.until - request.opening.from, 10min);
}

TEST_F(Glass, AGenuineRequestKeepsItsTimesHoweverLateItIsReadAndWhateverTheDate) {
  set_limits(10min, 10min);
  const OverrideRequest made = break_glass(options, "alice", "bad \xff bytes" + std::string(100'000, '!')).request;
  const Now later = current_time() + 15min;
  for (const Duration jump : {0h, 24h, -24h}) {
    const OverrideRequest read = only_request({later.boot, later.wall + jump});
    EXPECT_EQ(read.opening, made.opening);
    EXPECT_EQ(read.result, OverrideResult::open);
  }
  EXPECT_EQ(only_request({later.boot, later.wall - 10min}, {&made, 1}).opening, made.opening);
}

TEST_F(Glass, RecordsFromBeforeARebootOrDamagedBackNothingButAreStillRead) {
  set_limits(10min, 10min);
  const std::string id = break_glass(options, "alice", "on call").request.id;
  const std::string lasting = fmt::format("{}/overrides/{}.json", options.state_dir, id);
  replace_file(fmt::format("{}/overrides/{}.json", options.run_dir, id), "{\"boot");
  EXPECT_EQ(only_request().result, OverrideResult::pending);

  std::string record = read_file(lasting);
  replace_file(lasting, record.replace(record.find(boot_id()), 4, "gone"));
  EXPECT_EQ(only_request().result, OverrideResult::cancelled);
  EXPECT_EQ(only_request().reason, "on call");
  replace_file(lasting, "");
  EXPECT_EQ(only_request().result, OverrideResult::refused);
  EXPECT_FALSE(backed());
}

}  // namespace
}  // namespace antidrift::lab
