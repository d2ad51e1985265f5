#include <fmt/core.h>
#include <poll.h>

#include <csignal>
#include <future>

#include "tests/lab/appliance/fixture.h"

namespace antidrift::lab {
namespace {

constexpr Site edge{"edge.cdn.example", {"203.0.113.50", "2001:db8:3::50"}};
constexpr Site neighbour{"other.cdn.example", {"203.0.113.51", "2001:db8:3::51"}};
constexpr Site pool{"pool.cdn.example", {"203.0.113.52", "2001:db8:3::52"}};
constexpr Site hinted{"hinted.work.example", {"203.0.113.53", "2001:db8:3::53"}};
constexpr const char* scripted_upstream = "192.0.2.54";
constexpr size_t many = 120;

std::string unusual_records() {
  std::string records = fmt::format(
      "www.work.example. CNAME hop.cdn.example.\n"
      "hop.cdn.example. CNAME edge.cdn.example.\n"
      "{}. HTTPS 1 . ipv4hint={} ech=AAECAwQFBgc= ipv6hint={}\n"
      "pooled.work.example. HTTPS 1 pool.cdn.example.\n"
      "_8443._api.work.example. SVCB 1 other.cdn.example. ipv4hint=203.0.113.54\n",
      hinted.name, hinted.address.v4, hinted.address.v6);
  for (const Site& site : {edge, neighbour, pool}) records += address_records(site.name, site.address);
  for (const char* name : {"notwork.example", R"(feed\.work.example)"})
    records += address_records(name, feed.address);
  for (size_t i = 1; i <= many; ++i) records += fmt::format("big.work.example. A 198.18.0.{}\n", i);
  return records;
}

struct Names : ApplianceTest {
  Names() : ApplianceTest(unusual_records()) {}

  void work_with(const Settings& settings = {}) {
    boot(settings);
    commit();
  }

  void expect_big_answer_fits_each_client() const {
    const auto expect_cut = [&](const char* edns, size_t limit) {
      const DigReply reply = dig(workstation, {"big.work.example", edns});
      EXPECT_EQ(reply.status, "NOERROR") << edns;
      EXPECT_THAT(reply.flags, Contains("tc")) << edns;
      EXPECT_LE(reply.size, limit) << edns;
    };
    expect_cut("+noedns", 512);
    expect_cut("+bufsize=4096", 1232);
    const DigReply whole = dig(workstation, {"big.work.example", "+tcp"});
    EXPECT_EQ(whole.answers.size(), many);
    EXPECT_THAT(whole.flags, Not(Contains("tc")));
  }

  // Asks for feed.example with a few queries in flight at a time, and returns how many were denied.
  int flood(int total) const {
    using namespace std::string_view_literals;
    constexpr auto query = "\0\1\1\0\0\1\0\0\0\0\0\0\4feed\7example\0\0\1\0\1"sv;
    constexpr int in_flight = 32;
    constexpr int no_such_name = 3;
    const SocketAddress server(upstream_address.v4, 53);
    const Descriptor socket = open_socket(workstation, Transport::udp, server);
    checked(::connect(socket.get(), server.get(), server.size), "connect");
    int denied = 0;
    for (int sent = 0, answered = 0; answered < total; ++answered) {
      for (; sent < std::min(total, answered + in_flight); ++sent) send_text(socket.get(), query);
      std::string reply;
      if (!ready(socket.get(), POLLIN, patience) || !read_more(socket.get(), reply)) break;
      denied += (reply.at(3) & 0xf) == no_such_name ? 1 : 0;
    }
    return denied;
  }

  void expect_flood_to_be_one_counted_row(int total) {
    work_with();
    auto denied = std::async(std::launch::async, [&] { return flood(total); });
    EXPECT_TRUE(loads(work));
    ASSERT_EQ(denied.get(), total);
    EXPECT_TRUE(eventually([&] { return queries_of(feed.name, "blocked") == total; }));
    EXPECT_EQ(rows({"queries", "--blocked"}).size(), 1U);
  }
};

TEST_F(Names, MatchByWholeLabels) {
  const std::array lookalikes{"notwork.example", "work.example.feed.example", R"(feed\.work.example)"};
  for (const char* name : lookalikes) ASSERT_EQ(rcode(name), "NOERROR") << name;
  work_with();
  EXPECT_EQ(rcode(work.name), "NOERROR");
  for (const char* name : lookalikes) EXPECT_EQ(rcode(name), "NXDOMAIN") << name;
}

TEST_F(Names, ADenialSaysWhyAndIsNotRememberedForLong) {
  work_with();
  for (const char* type : {"A", "AAAA", "TXT", "HTTPS"}) {
    const DigReply reply = dig(workstation, {feed.name, type});
    EXPECT_EQ(reply.status, "NXDOMAIN");
    EXPECT_THAT(reply.text, HasSubstr("EDE: 15"));
    EXPECT_THAT(reply.text, testing::ContainsRegex("[ \t]1[ \t]+IN[ \t]+SOA"));
  }
}

TEST_F(Names, AnAliasBringsItsChainAndNothingElse) {
  work_with();
  EXPECT_TRUE(loads({"www.work.example"}));
  EXPECT_TRUE(loads(edge));
  EXPECT_EQ(rcode(neighbour.name), "NXDOMAIN");
  EXPECT_EQ(paths(neighbour), "refused");
  must({"finish"});
  EXPECT_EQ(rcode(edge.name), "NXDOMAIN");
  EXPECT_EQ(paths(edge), "refused");
}

TEST_F(Names, RecordsOffTheChainOpenNothing) {
  const NameServer padding(internet, scripted_upstream, [](const NameQuestion& question) {
    NameReply reply = *demo_answer(question);
    reply.answers.push_back(fmt::format("feed.example. 300 A {}", feed.address.v4));
    reply.answers.emplace_back("stray.example. 300 CNAME video.example.");
    reply.additional.push_back(fmt::format("other.work.example. 300 AAAA {}", feed.address.v6));
    return reply;
  });
  work_with({{"resolver.upstreams", fmt::format("['{}']", scripted_upstream)}});
  EXPECT_TRUE(loads(work));
  EXPECT_EQ(paths(feed), "refused");
  EXPECT_EQ(rcode(video.name), "NXDOMAIN");
}

TEST_F(Names, AServiceRecordOpensItsHintsAndItsTarget) {
  const auto original = dig(workstation, {hinted.name, "HTTPS"}).answers;
  ASSERT_THAT(original, ElementsAre(HasSubstr("ech=AAECAwQFBgc=")));
  work_with();
  ASSERT_EQ(paths(hinted), "refused");
  EXPECT_EQ(dig(workstation, {hinted.name, "HTTPS"}).answers, original);
  EXPECT_EQ(paths(hinted), "open");

  ASSERT_EQ(rcode(pool.name), "NXDOMAIN");
  ASSERT_EQ(dig(workstation, {"pooled.work.example", "HTTPS"}).answers.size(), 1U);
  EXPECT_TRUE(loads(pool));

  ASSERT_EQ(probe(workstation, "203.0.113.54"), Reach::refused);
  ASSERT_EQ(dig(workstation, {"_8443._api.work.example", "SVCB"}).answers.size(), 1U);
  EXPECT_EQ(probe(workstation, "203.0.113.54"), Reach::open);
  EXPECT_TRUE(loads(neighbour));
}

TEST_F(Names, ALargeAnswerFitsEachClientAndIsCachedWhole) {
  work_with();
  expect_big_answer_fits_each_client();
  for (const char* address : {"198.18.0.1", "198.18.0.120"}) EXPECT_EQ(probe(workstation, address), Reach::open);
  upstream.process().signal(SIGTERM);
  upstream.process().wait();
  expect_big_answer_fits_each_client();
}

TEST_F(Names, TheCaseOfAQuestionIsEchoedAndChangesNothing) {
  work_with();
  for (const std::string name : {"WoRk.ExAmPlE", "wOrK.eXaMpLe", "FeEd.ExAmPlE"}) {
    const DigReply reply = dig(workstation, {name});
    EXPECT_EQ(reply.status, name.starts_with('F') ? "NXDOMAIN" : "NOERROR");
    EXPECT_THAT(reply.text, HasSubstr("QUESTION SECTION:\n;" + name + "."));
  }
}

TEST_F(Names, TheParentOfAnAllowedNameExistsButHasNoData) {
  boot();
  must({"start", "Call the API", "--for", "10m", "--allow", "api.work.example"});
  const DigReply parent = dig(workstation, {work.name});
  EXPECT_EQ(parent.status, "NOERROR");
  EXPECT_THAT(parent.answers, IsEmpty());
  EXPECT_EQ(paths(work), "refused");
  EXPECT_EQ(rcode("other.work.example"), "NXDOMAIN");
  EXPECT_TRUE(loads({"api.work.example"}));
}

TEST_F(Names, AFloodOfOneDeniedNameIsOneCountedRow) {
  expect_flood_to_be_one_counted_row(20'000);
}

using LongNames = Names;
TEST_F(LongNames, AMillionDenialsOfOneNameAreOneCountedRow) {
  expect_flood_to_be_one_counted_row(1'000'000);
}

struct BadUpstream : Names, testing::WithParamInterface<std::string> {
  BadUpstream() {
    if (GetParam() == "dead") return;
    server.emplace(internet, scripted_upstream,
                   [refuses = GetParam() == "refusing"](const NameQuestion& /*asked*/) {
                     return refuses ? std::optional(NameReply{.code = NameReply::Code::refused}) : std::nullopt;
                   });
  }

  std::optional<NameServer> server;
};
INSTANTIATE_TEST_SUITE_P(Names, BadUpstream, testing::Values("dead", "silent", "refusing"),
                         [](const auto& kind) { return kind.param; });

TEST_P(BadUpstream, GivesWayToTheNextOne) {
  work_with({{"resolver.upstreams", fmt::format("['{}', '{}']", scripted_upstream, upstream_address.v6)}});
  EXPECT_THAT(dig(workstation, {work.name, "+timeout=2"}).answers, ElementsAre(work.address.v4));
}

TEST_P(BadUpstream, AloneIsAServerFailure) {
  work_with({{"resolver.upstreams", fmt::format("['{}']", scripted_upstream)}});
  EXPECT_EQ(rcode(work.name), "SERVFAIL");
  EXPECT_EQ(rcode(feed.name), "NXDOMAIN");
}

}  // namespace
}  // namespace antidrift::lab
