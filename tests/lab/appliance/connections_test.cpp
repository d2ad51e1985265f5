#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "tests/lab/appliance/fixture.h"

namespace antidrift::lab {
namespace {

constexpr Site fleeting{"fleeting.work.example", {"198.51.100.60", "2001:db8:1::60"}};

struct Connections : ApplianceTest {
  Connections() : ApplianceTest(address_records(fleeting.name, fleeting.address, 1)) {}

  void expect_address_to_outlive_its_ttl(Wait held) {
    boot();
    commit();
    ASSERT_TRUE(loads(fleeting));
    Streams flows(workstation, fleeting.address);
    for (const Stopwatch watch; watch.elapsed() < held; std::this_thread::sleep_for(500ms)) {
      ASSERT_EQ(flows.listen(), "open");
    }
    EXPECT_EQ(flows.talk(), "open");
    EXPECT_EQ(paths(fleeting), "open");
  }
};

TEST_F(Connections, StreamsStopWhenTheirExpansionRunsOut) {
  boot();
  commit();
  ASSERT_TRUE(loads(work));
  Streams allowed(workstation, work.address);
  const Stopwatch watch;
  must({"allow", video.name, "for", "3s"});
  ASSERT_TRUE(loads(video));
  Streams expiring(workstation, video.address);
  ASSERT_EQ(expiring.listen(), "open");
  EXPECT_TRUE(watch.sees_at(3s, closes(video)));
  EXPECT_TRUE(expiring.have_stopped());
  EXPECT_EQ(expiring.talk(), "refused");
  EXPECT_EQ(allowed.listen(), "open");
}

TEST_F(Connections, StreamsStopWhenTheTimeboxEndsInReview) {
  boot();
  const Stopwatch watch;
  commit({}, "3s");
  ASSERT_TRUE(loads(work));
  Streams flows(workstation, work.address);
  ASSERT_EQ(flows.listen(), "open");
  EXPECT_TRUE(watch.sees_at(3s, closes(work)));
  EXPECT_TRUE(flows.have_stopped());
  EXPECT_TRUE(reaches_state("review"));
}

TEST_F(Connections, StreamsOlderThanTheTableStop) {
  Streams flows(workstation, video.address);
  ASSERT_EQ(flows.listen(), "open");
  boot();
  EXPECT_TRUE(flows.have_stopped());
  EXPECT_EQ(flows.talk(), "refused");
}

TEST_F(Connections, ALoginFromAfarThatIsOlderThanTheTableGoesOn) {
  // Without an address of its own there, the client would speak from the local network.
  internet.ip(fmt::format("route add {}/32 dev lan0 src {}", workstation_address.v4, feed.address.v4));
  const EchoServer sshd(workstation, {22});
  Flow login(internet, Transport::tcp, workstation_address.v4, 22);
  ASSERT_EQ(login.greeted(), Reach::open);
  boot();
  EXPECT_EQ(login.talk(), Reach::open);
  EXPECT_EQ(probe(internet, workstation_address.v4, Transport::tcp, 22), Reach::open);
  EXPECT_EQ(paths(feed), "refused");
}

TEST_F(Connections, AnAddressOutlivesItsTtl) {
  expect_address_to_outlive_its_ttl(2500ms);
}

using LongConnections = Connections;
TEST_F(LongConnections, AnAddressOutlivesItsTtlByAMinute) {
  expect_address_to_outlive_its_ttl(61s);
}

TEST_F(Connections, ARememberedAddressOpensAgainWithoutALookUp) {
  boot();
  commit();
  ASSERT_TRUE(loads(work));
  must({"finish"});
  must({"review", "--outcome", "partial", "--lock"});
  EXPECT_EQ(paths(work), "refused");
  must({"again"});
  EXPECT_EQ(paths(work), "open");
}

TEST_F(Connections, ABareAddressIsRefusedAndListed) {
  boot();
  commit();
  constexpr int could_not_connect = 7;
  EXPECT_EQ(fetch(workstation, feed.address.v4).code, could_not_connect);
  EXPECT_EQ(fetch(workstation, fmt::format("[{}]", feed.address.v6)).code, could_not_connect);
  EXPECT_EQ(paths(feed), "refused");
  for (const char* address : {feed.address.v4, feed.address.v6}) {
    const auto lists_it = [&](const json::Document& row) { return row["site"].as_string() == address; };
    EXPECT_TRUE(eventually([&] {
      return std::ranges::any_of(rows({"queries", "--blocked"}), lists_it);
    })) << address;
  }
}

TEST_F(Connections, AnotherNameServerIsNoWayRound) {
  const Nsd routers_own(internet, address_records(feed.name, feed.address), router_address);
  ASSERT_EQ(dig(workstation, {fmt::format("@{}", router_address.v6), feed.name}).status, "NOERROR");
  boot();
  commit();
  for (const Addresses server : {router_address, upstream_address, video.address}) {
    EXPECT_EQ(paths_to(workstation, server, 853), "refused") << server.v4;
    for (const char* address : {server.v4, server.v6}) {
      for (const char* transport : {"+notcp", "+tcp"}) {
        const std::string at = fmt::format("@{}", address);
        EXPECT_EQ(dig(workstation, {at, transport, feed.name}).status, "NXDOMAIN") << at << transport;
        EXPECT_THAT(dig(workstation, {at, transport, work.name}).answers, ElementsAre(work.address.v4));
      }
    }
  }
}

TEST_F(Connections, ACommitmentStartedOfflineWorksOnceTheNetworkIsUp) {
  unplug();
  workstation.set_resolv_conf("");
  boot();
  commit();
  EXPECT_FALSE(loads(work));
  plug_in();
  workstation.set_resolv_conf(fmt::format("nameserver {}\n", upstream_address.v4));
  EXPECT_TRUE(eventually([&] { return loads(work); }));
  EXPECT_EQ(paths_to(workstation, router_address), "open");
  EXPECT_EQ(paths(feed), "refused");
}

}  // namespace
}  // namespace antidrift::lab
