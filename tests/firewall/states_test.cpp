#include "tests/firewall/rig.h"

namespace antidrift::lab {
namespace {

using testing::ElementsAre;
using States = Rig;

constexpr Site connectivity_check{"nmcheck.gnome.org", {"198.51.100.99", "2001:db8:1::99"}};
constexpr sandbox::Addresses bare{"203.0.113.77", "2001:db8:2::77"};

TEST_F(States, LockedLetsThroughTheBaselineAlone) {
  stand(List::always_allow, mail.name);
  stand(List::references, docs.name);
  learn({work, docs, mail, connectivity_check});
  EXPECT_EQ(reach(work), "open");
  apply({});

  EXPECT_EQ(reach(work), "refused");
  EXPECT_EQ(reach(docs), "refused");
  EXPECT_EQ(reach(mail), "open");
  EXPECT_EQ(reach(router_address), "open");
  EXPECT_EQ(reach(connectivity_check), "refused");
  for (const char* address : {connectivity_check.address.v4, connectivity_check.address.v6}) {
    EXPECT_EQ(probe(here, address, Transport::tcp, 80), Reach::open);
    EXPECT_EQ(probe(here, address, Transport::udp, 80), Reach::refused);
  }
  for (const char* address : {bare.v4, bare.v6}) {
    EXPECT_EQ(probe(here, address, Transport::udp, 123), Reach::open);
    EXPECT_EQ(probe(here, address, Transport::tcp, 123), Reach::refused);
    EXPECT_EQ(probe(here, address, Transport::tcp, 4460), Reach::open);
    EXPECT_EQ(probe(here, address, Transport::udp, 4460), Reach::refused);
  }
}

TEST_F(States, ReviewAddsTheReferences) {
  stand(List::references, docs.name);
  learn({work, docs});
  apply(review());
  EXPECT_EQ(reach(docs), "open");
  EXPECT_EQ(reach(work), "refused");
}

TEST_F(States, ACommitmentOpensWhatItsNamesResolveTo) {
  apply(commitment({work.name}));
  EXPECT_EQ(reach(work), "refused");
  learn({work, feed});
  EXPECT_EQ(reach(work), "open");
  EXPECT_EQ(reach(feed), "refused");
  EXPECT_EQ(reach(bare), "refused");

  apply(commitment({feed.name}));
  EXPECT_EQ(reach(work), "refused");
  EXPECT_EQ(reach(feed), "open");
  PolicySnapshot paused = commitment({work.name});
  paused.runtime_state = RuntimeState::transition;
  apply(paused);
  EXPECT_EQ(reach(work), "open") << "without being asked for again";
}

TEST_F(States, ObserveShutsOnlyWhatIsBlockedByName) {
  stand(List::guarded, video.name);
  stand(List::never_allow, mail.name);
  PolicySnapshot snapshot = commitment({}, Level::observe);
  snapshot.allowed_context.blocked_domains = rules({feed.name, docs.address.v4, docs.address.v6});
  learn({work, feed, docs});
  apply(snapshot);
  learn({video, mail});
  EXPECT_EQ(reach(work), "open");
  EXPECT_EQ(reach(bare), "open");
  for (const Site& site : {feed, video, mail, docs}) EXPECT_EQ(reach(site), "refused") << site.name;
  EXPECT_EQ(reach(bare, 853), "refused");

  learn({{"neighbour.example", feed.address}});
  EXPECT_EQ(reach(feed), "open") << "an address that an allowed name shares";
}

TEST_F(States, AddressRulesKeepToTheirTransportAndPorts) {
  apply(commitment({"udp:203.0.113.0/24:5-9", "tcp:[2001:db8:2::77]:80", "198.51.100.10:7"}));
  EXPECT_EQ(probe(here, bare.v4, Transport::udp), Reach::open);
  EXPECT_EQ(probe(here, bare.v4, Transport::tcp), Reach::refused);
  EXPECT_EQ(probe(here, bare.v4, Transport::udp, 80), Reach::refused);
  EXPECT_EQ(probe(here, bare.v6, Transport::tcp, 80), Reach::open);
  EXPECT_EQ(probe(here, bare.v6, Transport::tcp), Reach::refused);
  EXPECT_EQ(probe(here, work.address.v4, Transport::tcp), Reach::open);
  EXPECT_EQ(probe(here, work.address.v4, Transport::udp), Reach::open);
  EXPECT_EQ(probe(here, work.address.v4, Transport::tcp, 80), Reach::refused);
}

TEST_F(States, NeverAllowOutranksTheBaselineAndEveryGrant) {
  const EchoServer server(here);
  for (const char* address : {work.address.v4, work.address.v6, router_address.v4})
    stand(List::never_allow, address);
  stand(List::always_allow, work.name);
  learn({work});
  EXPECT_EQ(probe(network.internet, workstation_address.v4), Reach::open);
  apply(commitment({work.name}, Level::observe));
  EXPECT_EQ(reach(work), "refused");
  EXPECT_EQ(reach(work, 123), "refused");
  EXPECT_EQ(probe(here, router_address.v4), Reach::refused);
  EXPECT_EQ(probe(network.internet, workstation_address.v4), Reach::refused);
  const AsUser other(exempt_user);
  EXPECT_EQ(reach(work), "open");
}

TEST_F(States, TheKernelEndsEachPermissionOnTimeByItself) {
  learn({work, docs});
  PolicySnapshot snapshot = commitment({work.name});
  snapshot.deadline = boot_time() + 2 * short_while;
  snapshot.expansions = {{.id = 1, .domains = rules({docs.name}), .deadline = boot_time() + short_while},
                         {.id = 2, .explore = true, .deadline = boot_time() + short_while}};
  apply(snapshot);
  firewall.reset();
  EXPECT_EQ(reach(docs), "open");
  EXPECT_EQ(reach(bare), "open");
  // A probe that is under way at the deadline is held, so none may wait long.
  const auto closes = [&](const Site& site) {
    return eventually(
        [&] { return probe(here, site.address.v4, Transport::tcp, echo_port, quiet) == Reach::refused; });
  };
  EXPECT_TRUE(closes(docs));
  EXPECT_GE(boot_time(), snapshot.expansions[0].deadline - 10ms);
  EXPECT_EQ(reach(work), "open");
  EXPECT_EQ(reach(docs), "refused");
  EXPECT_EQ(reach(bare), "refused");
  EXPECT_TRUE(closes(work));
  EXPECT_GE(boot_time(), *snapshot.deadline - 10ms);
  EXPECT_EQ(reach(work), "refused");
}

TEST_F(States, ANewAliasOpensWhatIsKnownOfItsTargets) {
  apply(commitment({work.name}));
  learn({feed, video});
  const std::vector<Fact> facts{{.name = DomainName::parse(feed.name), .aliases = {DomainName::parse(video.name)}},
                                {.name = DomainName::parse(work.name), .aliases = {DomainName::parse(feed.name)}}};
  ASSERT_TRUE(firewall->learn(std::span(facts).first(1)));
  EXPECT_EQ(reach(video), "refused");
  ASSERT_TRUE(firewall->learn(std::span(facts).last(1)));
  EXPECT_EQ(reach(feed), "open");
  EXPECT_EQ(reach(video), "open");
  EXPECT_EQ(firewall->aliases().size(), 2);
  apply(commitment({docs.name}));
  EXPECT_EQ(reach(feed), "refused");
}

TEST_F(States, ABlockersAnswerOpensNothing) {
  apply(commitment({work.name}));
  learn({{work.name, {"0.0.0.0", "::"}}, {work.name, {"127.0.0.1", "::1"}}});
  EXPECT_EQ(firewall->inspect().open_addresses, 0);
}

TEST_F(States, DescribingAnAddressAgreesWithTheKernel) {
  stand(List::always_allow, mail.name);
  stand(List::guarded, video.name);
  stand(List::references, docs.name);
  stand(List::never_allow, "203.0.113.99");
  learn({work, docs, mail, feed, video, connectivity_check});
  PolicySnapshot observing = commitment({work.name}, Level::observe);
  observing.allowed_context.blocked_domains = rules({feed.name, docs.address.v4, mail.address.v4});
  for (const auto& snapshot : {PolicySnapshot(), review(), commitment({work.name, bare.v4}), observing}) {
    apply(snapshot);
    for (const char* address :
         {work.address.v4, docs.address.v4, mail.address.v4, feed.address.v4, video.address.v4,
          connectivity_check.address.v4, bare.v4, router_address.v4, "203.0.113.99"}) {
      for (const uint16_t port : {7, 80, 853, 4460}) {
        const AddressFacts facts = firewall->describe(
            {antidrift::Network::parse(address), antidrift::Transport::tcp, PortRange{port, port}});
        EXPECT_EQ(facts.open, probe(here, address, Transport::tcp, port) == Reach::open)
            << address << ":" << port << " in state " << int(snapshot.runtime_state);
      }
    }
  }
  EXPECT_THAT(firewall->describe({antidrift::Network::parse(work.address.v6)}).names,
              ElementsAre(DomainName::parse(work.name)));
  EXPECT_TRUE(firewall->describe({antidrift::Network::parse(router_address.v6)}).local);
}

TEST_F(States, ConnectionsToBareAddressesAreCountedOnceEach) {
  std::map<std::string, uint64_t> counts;
  const auto await_count = [&](const std::string& wanted) {
    await([&](const FirewallNews& news) {
      for (const QueryCount& each : news.connections) {
        counts[Rule{std::get<AddressRule>(each.target)}.text() + (is_allowing(each.ground) ? " +" : " -")] +=
            each.count;
      }
      return counts.contains(wanted);
    });
  };
  learn({work});
  apply(commitment({work.name}));
  probe(here, bare.v4);
  probe(here, bare.v4);
  probe(here, work.address.v4);
  apply(commitment({}, Level::warn));
  Flow flow(here, Transport::tcp, bare.v4, echo_port);
  EXPECT_EQ(flow.talk(), Reach::open);
  probe(here, work.address.v4);
  probe(here, bare.v6, Transport::udp);
  await_count("udp:[2001:db8:2::77]:7 +");
  EXPECT_EQ(counts,
            (decltype(counts){
                {"tcp:203.0.113.77:7 -", 2}, {"tcp:203.0.113.77:7 +", 1}, {"udp:[2001:db8:2::77]:7 +", 1}}));
}

}  // namespace
}  // namespace antidrift::lab
