#include "tests/lab/appliance/fixture.h"
#include "tests/lab/harness/container.h"

// What each state lets through, and what becomes of the connections that are already open.
namespace antidrift::lab {
namespace {

struct States : ApplianceTest {
  States() {
    appliance.configure({{"policy.always_allow", "['mail.example']"},
                         {"policy.references", "['docs.example']"},
                         {"policy.never_allow", "['video.example']"},
                         {"limits.admin_delay", "'1s'"}});
  }

  void expect_baseline() const {
    const EchoServer service(workstation);
    EXPECT_EQ(paths_to(workstation, {"127.0.0.1", "::1"}), "open");
    EXPECT_EQ(paths_to(workstation, router_address), "open");
    EXPECT_EQ(paths_to(internet, workstation_address), "open");
    for (const char* time_server : {"203.0.113.123", "2001:db8:2::123"}) {
      EXPECT_EQ(probe(workstation, time_server, Transport::udp, 123), Reach::open);
      EXPECT_EQ(probe(workstation, time_server, Transport::tcp, 4460), Reach::open);
    }
    EXPECT_TRUE(loads(mail));
    EXPECT_TRUE(is_denied(video));
  }

  void expect_shut(const Site& site) const {
    EXPECT_TRUE(is_denied(site)) << site.name;
    EXPECT_EQ(paths(site), "refused") << site.name;
  }

  // A commitment's streams, flowing.
  Streams streams_of_work() const {
    commit();
    EXPECT_TRUE(loads(work));
    Streams flows(workstation, work.address);
    EXPECT_EQ(flows.listen(), "open");
    return flows;
  }
};

TEST_F(States, LockedLetsOnlyTheBaselineThrough) {
  ASSERT_TRUE(loads(work));
  ASSERT_EQ(paths(work), "open");
  boot();
  const json::Document now = status();
  EXPECT_EQ(now["state"].as_string(), "locked");
  EXPECT_TRUE(now["enforcing"].as_bool());
  EXPECT_EQ(now["degraded"].text(), "[]");
  expect_baseline();
  expect_shut(work);
  expect_shut(docs);
  EXPECT_EQ(probe(workstation, feed.address.v4, Transport::tcp, 123), Reach::refused);
  EXPECT_EQ(probe(workstation, feed.address.v6, Transport::udp, 4460), Reach::refused);
}

TEST_F(States, LockedResetsOpenConnections) {
  boot();
  Streams flows = streams_of_work();
  must({"finish"});
  must({"review", "--outcome", "completed", "--lock"});
  EXPECT_EQ(state(), "locked");
  EXPECT_TRUE(flows.have_stopped());
  EXPECT_EQ(flows.talk(), "refused");
}

TEST_F(States, PlanningAddsTheReferences) {
  boot();
  must({"plan"});
  EXPECT_EQ(state(), "planning");
  expect_baseline();
  EXPECT_TRUE(loads(docs));
  expect_shut(work);
  must({"lock"});
  expect_shut(docs);
}

TEST_F(States, ReviewAddsTheReferences) {
  boot();
  commit();
  ASSERT_TRUE(loads(work));
  must({"finish"});
  EXPECT_EQ(state(), "review");
  expect_baseline();
  EXPECT_TRUE(loads(docs));
  expect_shut(work);
}

TEST_F(States, ReviewAndPlanningHoldConnectionsForTheNextCommitment) {
  boot();
  Streams flows = streams_of_work();
  must({"finish"});
  EXPECT_EQ(flows.listen(quiet), "silent");
  must({"review", "--outcome", "partial"});
  EXPECT_EQ(state(), "planning");
  EXPECT_THAT(flows.talk(quiet), HasSubstr("silent"));
  EXPECT_TRUE(flows.have_stopped());
  commit();
  EXPECT_EQ(flows.talk(), "open");
}

TEST_F(States, ACommitmentResetsTheHeldConnectionsThatItDoesNotAllow) {
  boot();
  Streams flows = streams_of_work();
  must({"switch", "--reason", "the manual comes first"});
  must({"start", "Read the manual", "--for", "10m", "--allow", docs.name});
  EXPECT_TRUE(flows.have_stopped());
  EXPECT_EQ(flows.talk(), "refused");
}

TEST_F(States, PlanningAndReviewTimeOutIntoLocked) {
  boot({{"limits.planning", "'1s'"}, {"limits.review", "'1s'"}});
  must({"plan"});
  ASSERT_TRUE(reaches_state("locked"));
  commit({}, "1s");
  ASSERT_TRUE(reaches_state("locked"));
  expect_shut(docs);

  const Outcome unreviewed = antidrift({"start", "Something else", "--for", "10m"});
  EXPECT_EQ(unreviewed.code, 1);
  EXPECT_THAT(unreviewed.errors, HasSubstr("review"));
  must({"review", "--outcome", "completed"});
  commit();
  EXPECT_TRUE(loads(work));
}

TEST_F(States, TransitionIsThePausedCommitmentWithNoNewExpansions) {
  boot();
  Streams flows = streams_of_work();
  must({"allow", docs.name, "for", "20", "min"});
  must({"pause", "--reason", "tea", "--for", "5m"});
  EXPECT_EQ(state(), "transition");
  expect_baseline();
  EXPECT_TRUE(loads(work));
  EXPECT_TRUE(loads(docs));
  EXPECT_EQ(flows.listen(), "open");
  EXPECT_EQ(antidrift({"allow", feed.name, "for", "5m"}).code, 1);
  expect_shut(feed);
  must({"resume"});
  EXPECT_EQ(state(), "active");
}

TEST_F(States, AdminOverrideLetsEverythingThrough) {
  boot();
  ASSERT_EQ(appliance.run({"break-glass", "--reason", "an outage"}).code, 0);
  ASSERT_TRUE(reaches_state("admin_override"));
  EXPECT_FALSE(status()["enforcing"].as_bool());
  EXPECT_EQ(paths(feed), "open");
  EXPECT_TRUE(loads(video));
  EXPECT_EQ(paths_to(workstation, router_address, 853), "open");
}

TEST_F(States, AContainerFollowsThePolicy) {
  const Container container(workstation);
  const EchoServer service(container);
  ASSERT_EQ(paths_to(container, feed.address), "open");
  boot();
  commit();
  for (const char* family : {"-4", "-6"}) EXPECT_EQ(fetch(container, work.name, {family}).code, 0);
  EXPECT_EQ(dig(container, {feed.name}).status, "NXDOMAIN");
  EXPECT_EQ(paths_to(container, feed.address), "refused");
  EXPECT_EQ(paths_to(internet, workstation_address, Container::published_port), "open");
}

struct AtLevel : States, testing::WithParamInterface<const char*> {};
std::string level_name(const testing::TestParamInfo<const char*>& level) {
  return level.param;
}

using StrictLevel = AtLevel;
INSTANTIATE_TEST_SUITE_P(Active, StrictLevel, testing::Values("block", "locked"), level_name);

TEST_P(StrictLevel, AddsTheRulesAndLiveExpansions) {
  boot();
  commit({"--level", GetParam()});
  EXPECT_EQ(state(), "active");
  expect_baseline();
  EXPECT_TRUE(loads(work));
  EXPECT_TRUE(loads({"deep.www.work.example"}));
  expect_shut(docs);
  expect_shut(feed);

  must({"allow", feed.name, "for", "20", "min"});
  EXPECT_TRUE(loads(feed));
  Streams flows(workstation, feed.address);
  ASSERT_EQ(flows.listen(), "open");
  must({"revoke", feed.name});
  expect_shut(feed);
  EXPECT_EQ(flows.talk(), "refused");
  EXPECT_TRUE(loads(work));
}

using LenientLevel = AtLevel;
INSTANTIATE_TEST_SUITE_P(Active, LenientLevel, testing::Values("observe", "warn"), level_name);

TEST_P(LenientLevel, LetsThroughAndLogsAllThatIsNotBlockedByName) {
  boot();
  commit({"--level", GetParam()});
  ASSERT_TRUE(loads(feed));
  ASSERT_TRUE(loads(docs));
  Streams to_block(workstation, feed.address);
  Streams to_keep(workstation, docs.address);
  ASSERT_EQ(to_block.listen(), "open");

  must({"switch", "--reason", "the feed is too tempting"});
  commit({"--level", GetParam(), "--block", feed.name});
  expect_baseline();
  expect_shut(feed);
  EXPECT_EQ(to_block.talk(), "refused");
  EXPECT_EQ(to_keep.talk(), "open");
  EXPECT_EQ(paths_to(workstation, {"203.0.113.99", "2001:db8:2::99"}), "open");
  EXPECT_TRUE(eventually([&] { return queries_of(docs.name, "allowed") > 0; }));
  EXPECT_TRUE(eventually([&] { return queries_of(feed.name, "blocked") > 0; }));
}

}  // namespace
}  // namespace antidrift::lab
