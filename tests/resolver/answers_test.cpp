#include <fmt/core.h>

#include "policyd/system/file.h"
#include "tests/resolver/rig.h"

namespace antidrift::lab {
namespace {

using Answers = ResolverRig;

constexpr const char* zone = R"(
work.example A 198.51.100.10
work.example AAAA 2001:db8:1::10
api.work.example A 198.51.100.11
www.work.example CNAME lb.cdn.example.
lb.cdn.example CNAME edge.eu.cdn.example.
edge.eu.cdn.example A 198.51.100.99
other.cdn.example A 198.51.100.98
svc.work.example HTTPS 1 pool.cdn.example. alpn=h2 ipv4hint=198.51.100.7,198.51.100.8 ech=AAECAw== ipv6hint=2001:db8::7
pool.cdn.example A 198.51.100.9
ads.work.example A 0.0.0.0
odd.work.example TYPE65280 \# 4 c00c0102
nas A 192.168.77.9
nas.lan A 192.168.77.9
9.77.168.192.in-addr.arpa PTR nas.lan.
feed.example A 203.0.113.10
)";

TEST_F(Answers, ComeOverBothTransportsAndFamiliesFromTheAddressAsked) {
  const Nsd upstream(internet, zone);
  start();
  for (const char* server : {"@127.0.0.1", "@127.0.0.53", "@::1"}) {
    for (const char* transport : {"+notcp", "+tcp"}) {
      EXPECT_THAT(dig(workstation, {server, transport, "work.example"}).answers, ElementsAre("198.51.100.10"));
    }
  }
  EXPECT_THAT(ask({"work.example", "AAAA"}).answers, ElementsAre("2001:db8:1::10"));
  EXPECT_THAT(facts(), ElementsAre("work.example: 198.51.100.10", "work.example: 2001:db8:1::10"));
  EXPECT_THAT(logged(), ElementsAre("work.example commitment work.example 7"));
}

TEST_F(Answers, DenyByWholeLabelsWithAReasonAndNoUpstreamQuery) {
  const CountingServer upstream(internet, upstream_address.v4, "203.0.113.10");
  start();
  for (const char* name : {"notwork.example", "work.example.feed.example", "feed\\.work.example"}) {
    const DigReply reply = ask({name, "TXT"});
    EXPECT_EQ(reply.status, "NXDOMAIN") << name;
    EXPECT_THAT(reply.text, HasSubstr("EDE: 15 (Blocked): (AntiDrift: not allowed now)"));
    EXPECT_THAT(reply.text,
                testing::ContainsRegex("example\\.\\s+1\\s+IN\\s+SOA\\s+antidrift.invalid. . 1 1 1 1 1"));
  }
  EXPECT_EQ(upstream.asked, 0);
}

TEST_F(Answers, AnAliasIsAllowedWhileItsOriginIs) {
  const Nsd upstream(internet, zone);
  start();
  EXPECT_EQ(ask({"edge.eu.cdn.example"}).status, "NXDOMAIN");
  EXPECT_THAT(ask({"www.work.example"}).answers, Contains("198.51.100.99"));
  EXPECT_THAT(facts(), ElementsAre("www.work.example: 198.51.100.99 lb.cdn.example edge.eu.cdn.example"));
  EXPECT_THAT(ask({"edge.eu.cdn.example"}).answers, ElementsAre("198.51.100.99"));
  EXPECT_EQ(ask({"other.cdn.example"}).status, "NXDOMAIN");
  EXPECT_EQ(ask({"eu.cdn.example"}).status, "NOERROR") << "NXDOMAIN would deny the alias below it";

  process->set_policy(allowing({"docs.example"}));
  EXPECT_EQ(ask({"edge.eu.cdn.example"}).status, "NXDOMAIN");
  EXPECT_EQ(ask({"eu.cdn.example"}).status, "NXDOMAIN");
}

TEST_F(Answers, RecordsOffTheChainOpenNothingAndALoopFails) {
  const NameServer upstream(internet, upstream_address.v4, [](const NameQuestion& question) {
    if (question.name == "loop.work.example") {
      return NameReply{.answers = {"loop.work.example. CNAME b.example.", "b.example. CNAME loop.work.example."}};
    }
    return NameReply{.answers = {"EDGE.cdn.example. A 198.51.100.99", "feed.example. A 203.0.113.10",
                                 "work.example. A 203.0.113.11", "video.example. CNAME x.example.",
                                 "work.example. CNAME edge.CDN.example."},
                     .additional = {"edge.cdn.example. A 203.0.113.12"}};
  });
  start();
  EXPECT_EQ(ask({"work.example"}).status, "NOERROR");
  EXPECT_EQ(ask({"loop.work.example"}).status, "SERVFAIL");
  EXPECT_THAT(facts(), ElementsAre("work.example: 198.51.100.99 edge.cdn.example"));
}

TEST_F(Answers, ServiceHintsAndTargetsAreReportedAndOtherDataPassesWhole) {
  const Nsd upstream(internet, zone);
  start();
  EXPECT_THAT(ask({"svc.work.example", "HTTPS"}).answers, ElementsAre(HasSubstr("ech=AAECAw==")));
  EXPECT_THAT(ask({"odd.work.example", "TYPE65280"}).answers, ElementsAre("\\# 4 C00C0102"));
  EXPECT_THAT(ask({"ads.work.example"}).answers, ElementsAre("0.0.0.0"));
  EXPECT_THAT(facts(), ElementsAre("svc.work.example: 198.51.100.7 198.51.100.8 2001:db8::7 pool.cdn.example"));
  EXPECT_THAT(ask({"pool.cdn.example"}).answers, ElementsAre("198.51.100.9"));
}

TEST_F(Answers, FitEachClientAndAreCachedWhole) {
  std::string records;
  for (int i = 1; i <= 120; ++i) records += fmt::format("big.work.example A 198.18.0.{}\n", i);
  for (int i = 1; i <= 50; ++i) records += fmt::format("mid.work.example A 198.18.1.{}\n", i);
  const Nsd upstream(internet, records);
  start();
  for (int round = 0; round < 2; ++round) {
    for (const auto& [option, limit] : {std::pair("+noedns", 512U), {"+bufsize=4096", 1232U}}) {
      const DigReply reply = ask({"big.work.example", option});
      EXPECT_THAT(reply.flags, Contains("tc"));
      EXPECT_LE(reply.size, limit);
    }
    EXPECT_EQ(ask({"big.work.example", "+tcp"}).answers.size(), 120);
    EXPECT_EQ(ask({"mid.work.example"}).answers.size(), 50);
    EXPECT_THAT(ask({"mid.work.example", "+bufsize=700"}).flags, Contains("tc"));
  }
  EXPECT_EQ(facts().size(), 2);
}

TEST_F(Answers, EchoEachClientsOwnLetters) {
  const CountingServer upstream(internet, upstream_address.v4, "198.51.100.10");
  start();
  EXPECT_THAT(ask({"WoRk.eXample"}).text, HasSubstr(";WoRk.eXample."));
  EXPECT_THAT(ask({"wOrK.Example"}).text, HasSubstr(";wOrK.Example."));
  EXPECT_EQ(upstream.asked, 1);
}

TEST_F(Answers, NegativeOnesAreCachedByTheirSoa) {
  std::optional<Nsd> upstream(std::in_place, internet, zone);
  start();
  EXPECT_EQ(ask({"none.work.example"}).status, "NXDOMAIN");
  EXPECT_EQ(ask({"api.work.example", "AAAA"}).status, "NOERROR");
  upstream.reset();
  EXPECT_EQ(ask({"none.work.example"}).status, "NXDOMAIN");
  EXPECT_THAT(ask({"api.work.example", "AAAA"}).text, testing::ContainsRegex("\\s(60|[45][0-9])\\s+IN\\s+SOA"));
}

TEST_F(Answers, SpecialNamesNeverGoUpstream) {
  const CountingServer upstream(internet, upstream_address.v4, "203.0.113.10");
  start({upstream_address.v4}, allowing({}, 1h, Level::observe));
  EXPECT_EQ(ask({"use-application-dns.net"}).status, "NXDOMAIN");
  EXPECT_EQ(ask({"local", "SOA"}).status, "NXDOMAIN");
  EXPECT_EQ(ask({"a.invalid"}).status, "NXDOMAIN");
  EXPECT_EQ(ask({"a.onion"}).status, "NXDOMAIN");
  EXPECT_THAT(ask({"_dns.resolver.arpa", "SVCB"}).text,
              testing::AllOf(HasSubstr("NOERROR"), HasSubstr("ANSWER: 0")));
  EXPECT_THAT(ask({"app.localhost"}).answers, ElementsAre("127.0.0.1"));
  EXPECT_THAT(ask({"localhost", "AAAA"}).answers, ElementsAre("::1"));
  EXPECT_EQ(upstream.asked, 0);
  EXPECT_THAT(ask({"notlocalhost"}).answers, ElementsAre("203.0.113.10"));
}

TEST_F(Answers, LocalNamesResolveWhenLocked) {
  const Nsd upstream(internet, zone);
  start({upstream_address.v4}, allowing({}, 0ms));
  EXPECT_THAT(ask({"nas"}).answers, ElementsAre("192.168.77.9"));
  EXPECT_THAT(ask({"nas.lan"}).answers, ElementsAre("192.168.77.9"));
  EXPECT_THAT(ask({"-x", "192.168.77.9"}).answers, ElementsAre("nas.lan."));
}

TEST_F(Answers, TheParentOfAnAllowedNameIsEmptyButExists) {
  const Nsd upstream(internet, zone);
  start({upstream_address.v4}, allowing({"api.work.example"}));
  const DigReply reply = ask({"work.example"});
  EXPECT_EQ(reply.status, "NOERROR");
  EXPECT_THAT(reply.answers, IsEmpty());
  EXPECT_THAT(reply.text, HasSubstr("EDE: 15"));
}

TEST_F(Answers, ASearchGoesOnPastADenialAndAddsNoSecondSite) {
  const Nsd upstream(internet, "wiki.work.example A 198.51.100.12");
  const std::string conf = "nameserver 127.0.0.1\nsearch corp.example lan work.example\n";
  make_folder(root + "/etc", 0755);
  replace_file(root + "/etc/resolv.conf", conf);
  workstation.set_resolv_conf(conf);
  start();
  EXPECT_THAT(workstation.run({"getent", "ahostsv4", "wiki"}).output, HasSubstr("198.51.100.12"));
  EXPECT_FALSE(workstation.run({"getent", "ahostsv4", "feed.example"}).ok());
  EXPECT_THAT(logged(),
              UnorderedElementsAre("wiki.corp.example unlisted - 1", "wiki.lan baseline lan 1",
                                   "wiki.work.example commitment work.example 1", "feed.example unlisted - 1"));
}

TEST_F(Answers, LeaveOnlyOnceTheFirewallHasTheirAddresses) {
  const CountingServer upstream(internet, upstream_address.v4, "198.51.100.10");
  start();
  Asker client(workstation);
  {
    const std::lock_guard frozen(firewall);
    for (uint16_t id = 0; id < 20; ++id) client.send(query_for("work.example", Type::a, id));
    ASSERT_TRUE(eventually([&] { return batches == 1; }));
    for (int i = 0; i < 20; ++i) client.send(query_for(fmt::format("n{}.work.example", i)));
    ASSERT_TRUE(eventually([&] { return upstream.asked >= 21; }));
    EXPECT_EQ(client.receive(100ms), "");
  }
  for (int i = 0; i < 40; ++i) ASSERT_EQ(rcode_of(client.receive()), Rcode::ok);
  EXPECT_EQ(facts().size(), 21) << "identical queries are merged";
  EXPECT_LE(batches, 3);
}

TEST_F(Answers, FailWhenTheFirewallDoesOrIsFrozenWhileCachedOnesGoOn) {
  const CountingServer upstream(internet, upstream_address.v4, "198.51.100.10");
  start();
  Asker client(workstation);
  firewall_works = false;
  EXPECT_EQ(client.ask("work.example"), Rcode::servfail);
  firewall_works = true;
  EXPECT_EQ(client.ask("work.example"), Rcode::ok);
  EXPECT_EQ(facts().size(), 2) << "an answer that failed is not cached";
  {
    const std::lock_guard frozen(firewall);
    EXPECT_EQ(client.ask("new.work.example"), Rcode::servfail);
    EXPECT_EQ(client.ask("work.example"), Rcode::ok);
  }
  EXPECT_EQ(client.ask("new.work.example"), Rcode::ok);
}

TEST_F(Answers, AreJudgedBeforeTheCacheAndAgainAsTheyLeave) {
  const CountingServer upstream(internet, upstream_address.v4, "198.51.100.10");
  start();
  Asker client(workstation);
  EXPECT_EQ(client.ask("work.example"), Rcode::ok);
  {
    const std::lock_guard frozen(firewall);
    client.send(query_for("late.work.example"));
    ASSERT_TRUE(eventually([&] { return batches == 2; }));
    process->set_policy(allowing({"docs.example"}));
  }
  EXPECT_EQ(rcode_of(client.receive()), Rcode::nxdomain);
  EXPECT_EQ(client.ask("work.example"), Rcode::nxdomain);
}

TEST_F(Answers, EndAtTheDeadlineWithoutAWordFromPolicyd) {
  const CountingServer upstream(internet, upstream_address.v4, "198.51.100.10");
  start();
  Asker client(workstation);
  process->set_policy(allowing({"work.example"}, 1500ms));
  EXPECT_EQ(client.ask("work.example"), Rcode::ok);
  EXPECT_TRUE(eventually([&] { return client.ask("work.example") == Rcode::nxdomain; }));
}

TEST_F(Answers, GoToGuestsButNeverToTheLocalNetwork) {
  const Nsd upstream(internet, zone);
  const Host guest;
  link({workstation, "br0", {"172.17.0.1/16", "fd17::1/64"}}, {guest, "eth0", {"172.17.0.2/16", "fd17::2/64"}});
  start();
  process->set_guests({antidrift::Network::parse("172.17.0.0/16"), antidrift::Network::parse("fd17::/64")});
  for (const char* transport : {"+notcp", "+tcp"}) {
    EXPECT_EQ(dig(guest, {"@172.17.0.1", transport, "work.example"}).status, "NOERROR");
    EXPECT_EQ(dig(guest, {"@fd17::1", transport, "feed.example"}).status, "NXDOMAIN");
    EXPECT_EQ(dig(internet, {"@192.168.77.2", transport, "+timeout=1", "work.example"}).status, "");
  }
}

TEST_F(Answers, AFloodOfOneNameIsOneRowAndOfManyIsCountedAsDropped) {
  start();
  Asker client(workstation);
  const auto flood = [&](int count, const auto& name) {
    for (int sent = 0; sent < count; sent += 50) {
      for (int i = 0; i < 50; ++i) client.send(query_for(name(sent + i)));
      for (int i = 0; i < 50; ++i) ASSERT_EQ(rcode_of(client.receive()), Rcode::nxdomain);
    }
  };
  flood(10'000, [](int) { return "feed.example"; });
  EXPECT_THAT(logged(), ElementsAre("feed.example unlisted - 10000"));
  EXPECT_LT(counts.size(), 50);

  flood(10'000, [](int i) { return fmt::format("n{}.feed.example", i); });
  const size_t rows = logged().size() - 1;
  EXPECT_GT(dropped, 0);
  EXPECT_EQ(rows + dropped, 10'000);
}

}  // namespace
}  // namespace antidrift::lab
