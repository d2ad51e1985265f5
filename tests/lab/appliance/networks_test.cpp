#include <fmt/core.h>

#include <csignal>

#include "policyd/system/file.h"
#include "tests/lab/appliance/fixture.h"
#include "tests/lab/harness/container.h"
#include "tests/lab/harness/signed_zones.h"

namespace antidrift::lab {
namespace {

constexpr const char* second_upstream = "192.0.2.54";
constexpr const char* other_work_address = "198.51.100.110";

const char* const home_records = R"(
nas.lan. A 192.168.77.1
printer.home.arpa. A 192.168.77.1
far.lan. A 203.0.113.10
1.77.168.192.in-addr.arpa. PTR nas.lan.
wiki.corp.example. A 198.51.100.20
use-application-dns.net. A 203.0.113.10
_dns.resolver.arpa. SVCB 1 dns.feed.example. alpn=h2
ads.work.example. A 0.0.0.0
router.work.example. A 192.168.77.1
pool.ntp.org. A 203.0.113.10
)";

NameServer::Script answering(std::string address) {
  return [address = std::move(address)](const NameQuestion& question) {
    if (question.type != "A") return NameReply();
    return NameReply{.answers = {fmt::format("{}. 300 A {}", question.name, address)}};
  };
}

struct Networks : ApplianceTest {
  Networks() : ApplianceTest(home_records) {}

  std::vector<std::string> addresses_of(const std::string& name) const { return dig(workstation, {name}).answers; }
  bool comes_to_resolve(const std::string& name, const std::string& address) const {
    return eventually([&] { return addresses_of(name) == std::vector{address}; });
  }
  int64_t open_addresses() const { return status()["kernel"]["open_addresses"].as_integer(); }

  static Process dnsmasq_on(const Host& host, const Command& options) {
    Command command{"dnsmasq", "--no-daemon", "--conf-file=/dev/null", "--no-hosts", "--bind-interfaces"};
    command.insert(command.end(), options.begin(), options.end());
    Process server = host.start(command);
    EXPECT_TRUE(eventually([&] { return server.errors().find("started") != std::string::npos; }))
        << server.errors();
    return server;
  }
};

TEST_F(Networks, ASearchGoesOnPastADenialAndShowsNoSecondSite) {
  workstation.set_resolv_conf(
      fmt::format("nameserver {}\nsearch office.example lan corp.example\n", upstream_address.v4));
  boot();
  commit({"--allow", "corp.example"});
  EXPECT_EQ(fetch(workstation, "wiki").output, "Welcome to wiki\n");
  EXPECT_TRUE(is_denied(feed));
  EXPECT_GT(queries_of(feed.name, "blocked"), 0);
  EXPECT_THAT(must({"queries"}), Not(HasSubstr("feed.example.")));
}

TEST_F(Networks, NamesThatLeadRoundTheResolverAreAnsweredLocallyAtEveryLevelEvenIfAllowed) {
  boot();
  for (const char* level : {"observe", "warn", "block", "locked"}) {
    SCOPED_TRACE(level);
    commit({"--level", level, "--allow", "use-application-dns.net, resolver.arpa"});
    EXPECT_EQ(rcode("use-application-dns.net"), "NXDOMAIN");
    EXPECT_EQ(dig(workstation, {"local.", "SOA"}).status, "NXDOMAIN");
    const DigReply discovery = dig(workstation, {"_dns.resolver.arpa", "SVCB"});
    EXPECT_EQ(discovery.status, "NOERROR");
    EXPECT_THAT(discovery.answers, IsEmpty());
    must({"switch", "--reason", "the next level"});
  }
}

TEST_F(Networks, LocalNamesWorkInEveryStateAndOpenNothingBeyond) {
  boot();
  for (const Command& step : std::vector<Command>{{"lock"},
                                                  {"plan"},
                                                  {"start", "Print it", "--for", "5m"},
                                                  {"pause", "--reason", "tea", "--for", "1m"},
                                                  {"finish"}}) {
    SCOPED_TRACE(step.front());
    must(step);
    for (const char* name : {"nas.lan", "printer.home.arpa"}) EXPECT_EQ(fetch(workstation, name).code, 0) << name;
    EXPECT_THAT(dig(workstation, {"-x", router_address.v4}).answers, ElementsAre("nas.lan."));
    EXPECT_THAT(addresses_of("far.lan"), ElementsAre(feed.address.v4));
    EXPECT_EQ(paths(feed), "refused");
  }
}

TEST_F(Networks, MulticastDnsWorksWhenLocked) {
  boot();
  internet.ip("address add 224.0.0.251/32 dev lan0 autojoin");
  const Descriptor responder = listen_on(internet, Transport::udp, "0.0.0.0", 5353);
  const Descriptor asker = listen_on(workstation, Transport::udp, "0.0.0.0", 5353);
  const SocketAddress group("224.0.0.251", 5353);
  ASSERT_EQ(::sendto(asker.get(), "who", 3, 0, group.get(), group.size), 3);
  std::optional<Datagram> question;
  ASSERT_TRUE(eventually([&] { return (question = receive_datagram(responder.get())).has_value(); }));
  ASSERT_EQ(::sendto(responder.get(), "me", 2, 0, question->sender.get(), question->sender.size), 2);
  EXPECT_TRUE(eventually([&] { return receive_datagram(asker.get()).has_value(); }));
}

TEST_F(Networks, AnAdBlockersAnswerIsPassedOnAndOpensNothing) {
  boot();
  commit();
  EXPECT_THAT(addresses_of("ads.work.example"), ElementsAre("0.0.0.0"));
  EXPECT_EQ(open_addresses(), 0);
}

TEST_F(Networks, APublicNameWithALocalAddressOpensNothingHereOrOnTheNextNetwork) {
  boot();
  commit();
  EXPECT_EQ(fetch(workstation, "router.work.example").code, 0);
  EXPECT_EQ(open_addresses(), 0);
  EXPECT_EQ(probe(workstation, router_address.v4, Transport::tcp, 853), Reach::refused);

  internet.ip("address add 192.168.88.1/24 dev lan0");
  workstation.ip(
      "address flush dev eth0\naddress add 192.168.88.2/24 dev eth0\nroute add default via 192.168.88.1");
  EXPECT_TRUE(eventually([&] { return probe(workstation, router_address.v4) == Reach::refused; }));
  // Now it is an allowed site's address like any other, and no answer from before may hide that.
  EXPECT_TRUE(eventually([&] { return fetch(workstation, "router.work.example").ok(); }));
}

TEST_F(Networks, AValidatingClientFindsItsKeys) {
  const SignedZones zones(internet, second_upstream);
  boot({{"resolver.upstreams", fmt::format("['{}']", second_upstream)}});
  commit();
  EXPECT_THAT(workstation.run({"delv", "-a", zones.anchor(), "api.work.example"}).output,
              HasSubstr("; fully validated"));
  EXPECT_THAT(dig(workstation, {"api.work.example"}).text, Not(HasSubstr("RRSIG")));
}

TEST_F(Networks, TheOnlyUpstreamMayBeLinkLocal) {
  internet.ip("address add fe80::1/64 dev lan0 nodad");
  workstation.ip("address add fe80::2/64 dev eth0 nodad");
  const Process server = dnsmasq_on(internet, {"--no-resolv", "--interface=lan0", "--except-interface=lo",
                                               fmt::format("--address=/{}/{}", work.name, work.address.v4)});
  workstation.set_resolv_conf("nameserver fe80::1%eth0\n");
  boot();
  commit();
  EXPECT_EQ(fetch(workstation, work.name, {"-4"}).code, 0);
  EXPECT_TRUE(is_denied(feed));
}

TEST_F(Networks, ALockedMachineFindsItsNeighboursRenewsItsLeaseAndReachesATimeServer) {
  boot();
  const Process dhcp = dnsmasq_on(internet, {"--port=0", "--interface=lan0", "--leasefile-ro", "--no-ping",
                                             "--dhcp-range=192.168.77.2,192.168.77.2"});
  const Process client = workstation.start({"busybox", "udhcpc", "-f", "-i", "eth0", "-s", "/bin/true"});
  const auto has_leases = [&](int count) {
    const std::string said = client.errors();
    for (size_t at = 0; (at = said.find("obtained", at + 1)) != std::string::npos;) --count;
    return count <= 0;
  };
  ASSERT_TRUE(eventually([&] { return has_leases(1); })) << client.errors();
  workstation.ip("neighbour flush all");
  internet.ip("neighbour flush all");
  client.signal(SIGUSR1);  // renews by unicast, through the table
  EXPECT_TRUE(eventually([&] { return has_leases(2); })) << client.errors();
  EXPECT_THAT(client.errors(), Not(HasSubstr("broadcasting renew")));
  EXPECT_EQ(paths_to(workstation, router_address), "open");
  EXPECT_EQ(probe(workstation, addresses_of("pool.ntp.org").at(0), Transport::udp, 123), Reach::open);
  EXPECT_EQ(paths(feed), "refused");
}

TEST_F(Networks, AContainerResolvesItsNeighboursAtItsBridgeAndTheRestByThePolicy) {
  const EchoServer login(workstation, {22});
  boot();
  commit();
  const Container container(workstation);
  const Process engine = dnsmasq_on(
      workstation, {fmt::format("--listen-address={}", bridge_address.v4), "--address=/db.dns.podman/172.17.0.3"});
  container.set_resolv_conf(fmt::format("nameserver {}\n", bridge_address.v4));
  EXPECT_TRUE(eventually(
      [&] { return dig(container, {"db.dns.podman"}).answers == std::vector<std::string>{"172.17.0.3"}; }));
  EXPECT_EQ(fetch(container, work.name).code, 0);
  EXPECT_EQ(dig(container, {feed.name}).status, "NXDOMAIN");
  EXPECT_EQ(paths_to(container, feed.address), "refused");
  EXPECT_EQ(paths_to(internet, workstation_address, 22), "open");
}

TEST_F(Networks, Ipv6ThatIsTurnedOnLaterIsJudged) {
  workstation.sysctl("net/ipv6/conf/all/disable_ipv6", "1");
  boot();
  commit();
  EXPECT_EQ(fetch(workstation, work.name).code, 0);
  workstation.sysctl("net/ipv6/conf/all/disable_ipv6", "0");
  unplug();
  plug_in();
  EXPECT_EQ(paths(feed), "refused");
  EXPECT_TRUE(eventually([&] { return loads(work); }));
  EXPECT_EQ(dig(workstation, {fmt::format("@{}", upstream_address.v6), feed.name}).status, "NXDOMAIN");
}

TEST_F(Networks, AnotherNetworksServerIsFollowedAndTheOldAnswersAreDropped) {
  const NameServer cafe(internet, second_upstream, answering(other_work_address));
  boot();
  commit();
  EXPECT_THAT(addresses_of(work.name), ElementsAre(work.address.v4));
  workstation.set_resolv_conf(fmt::format("nameserver {}\n", second_upstream));
  EXPECT_TRUE(comes_to_resolve(work.name, other_work_address));
  EXPECT_EQ(fetch(workstation, work.name).code, 0);
}

TEST_F(Networks, AnotherNetworkWithTheSameServerAddressGetsAskedAfresh) {
  std::optional<NameServer> router(std::in_place, internet, second_upstream, answering(work.address.v4));
  workstation.set_resolv_conf(fmt::format("nameserver {}\n", second_upstream));
  boot();
  commit();
  EXPECT_THAT(addresses_of(work.name), ElementsAre(work.address.v4));
  unplug();
  router.emplace(internet, second_upstream, answering(other_work_address));
  EXPECT_TRUE(eventually([&] { return rcode(work.name) != "NOERROR"; }));
  plug_in();
  EXPECT_TRUE(comes_to_resolve(work.name, other_work_address));
}

TEST_F(Networks, NetworkManagersDnsmasqGivesNoStaleVerdictAndNoLoop) {
  make_folder("/run/NetworkManager", 0755);
  replace_file("/run/NetworkManager/no-stub-resolv.conf", fmt::format("nameserver {}\n", upstream_address.v4),
               0644);
  const Process stub = dnsmasq_on(workstation, {"--no-resolv", "--listen-address=127.0.0.1",
                                                fmt::format("--server={}@eth0", upstream_address.v4)});
  workstation.set_resolv_conf("nameserver 127.0.0.1\n");
  ASSERT_TRUE(loads(docs));
  boot();
  commit();
  EXPECT_TRUE(loads(work));
  EXPECT_TRUE(is_denied(docs));
  must({"allow", docs.name, "for", "5m"});
  EXPECT_TRUE(loads(docs));
  EXPECT_THAT(status()["degraded"].items(), IsEmpty());
}

TEST_F(Networks, TrafficInsideATunnelIsFilteredAndItsEndpointCanBeAlwaysAllowed) {
  const auto tunnel_end = [](const Host& host, const char* transport, const char* address) {
    return host.start({"socat", transport, fmt::format("TUN:{}/24,tun-name=tun0,iff-no-pi,up", address)});
  };
  boot({{"policy.always_allow", "['udp:192.0.2.99:1194']"}});
  commit();
  const Process server = tunnel_end(internet, "UDP4-LISTEN:1194,bind=192.0.2.99", "10.8.0.1");
  ASSERT_TRUE(eventually([&] { return !internet.must({"ss", "-Huln", "sport", "1194"}).empty(); }));
  const Process client = tunnel_end(workstation, "UDP4:192.0.2.99:1194", "10.8.0.2");
  ASSERT_TRUE(eventually([&] {
    return workstation.run({"ip", "route", "add", "128.0.0.0/1", "dev", "tun0"}).ok();
  }));
  workstation.ip(fmt::format("route add 192.0.2.99 via {}", router_address.v4));
  ASSERT_THAT(workstation.must({"ip", "route", "get", work.address.v4}), HasSubstr("tun0"));

  EXPECT_TRUE(eventually([&] { return fetch(workstation, work.name, {"-4"}).ok(); }));
  EXPECT_TRUE(is_denied(feed));
  EXPECT_EQ(paths(feed), "refused");
  EXPECT_EQ(probe(workstation, "10.8.0.1"), Reach::refused);  // a tunnel's prefix is no local network
}

}  // namespace
}  // namespace antidrift::lab
