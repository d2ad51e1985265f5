#include <fmt/core.h>

#include "tests/lab/appliance/fixture.h"

// Names and phrases as people type them, from the command line through to the kernel.
namespace antidrift::lab {
namespace {

constexpr Site books{"xn--bcher-kva.example", {"198.51.100.70", "2001:db8:1::70"}};

struct Typing : ApplianceTest {
  Typing() : ApplianceTest(address_records(books.name, books.address)) {
    boot({{"limits.free_expansions", "30"}, {"limits.max_expansion", "'2h'"}});
  }

  bool is_stored(const std::string& text) const {
    return run({"grep", "--recursive", "--fixed-strings", text, appliance.state_folder()}).ok();
  }
};

TEST_F(Typing, ASiteMayBeWrittenInManyWays) {
  commit();
  for (const char* typed :
       {"Docs.EXAMPLE", "docs.example.", "*.docs.example", "docs.example:443",
        "https://docs.example/private-path?x=1", "git@docs.example:private-path/b.git", "  docs.example "}) {
    SCOPED_TRACE(typed);
    ASSERT_EQ(rcode(docs.name), "NXDOMAIN");
    must({"allow", typed, "for", "5m"});
    EXPECT_EQ(status()["expansions"].items().at(0)["domains"].text(), R"(["docs.example"])");
    EXPECT_TRUE(loads(docs));
    must({"revoke"});
  }
  EXPECT_TRUE(is_stored("docs.example"));
  EXPECT_FALSE(is_stored("private-path"));
}

TEST_F(Typing, HelpIsAVerbAndWhyOffersOnlyARuleThatIsAccepted) {
  commit();
  EXPECT_EQ(must({"help", "allow"}), must({"allow", "--help"}));
  EXPECT_THAT(must({"why", "co.uk"}), HasSubstr("antidrift allow '=co.uk' for"));
  must({"allow", "=co.uk", "for", "20", "min"});
}

TEST_F(Typing, AnInternationalNameMatchesItsEncodedFormAndIsShownAsTyped) {
  commit({"--allow", "bücher.example"});
  EXPECT_TRUE(loads(books));
  EXPECT_THAT(must({"status"}), HasSubstr("bücher.example"));
}

TEST_F(Typing, APhraseIsUnderstoodAndEchoedWithItsEnd) {
  commit({}, "3h");
  const std::vector<std::pair<Command, Wait>> phrases{
      {{"allow", "docs.example", "for", "20", "min"}, 20min},
      {{"allow", "allow docs.example for 20 minutes"}, 20min},
      {{"allow", "docs.example", "20m"}, 20min},
      {{"allow", "docs.example for 30s"}, 30s},
      {{"allow", "docs.example,", "mail.example", "for", "1h30"}, 90min},
      {{"allow", "docs.example for 1.5 hours"}, 90min}};
  for (const auto& [command, length] : phrases) {
    SCOPED_TRACE(testing::PrintToString(command));
    const Stopwatch watch;
    EXPECT_THAT(must(command), testing::ContainsRegex("docs.example.* until [^(]*[0-9]:[0-9][0-9]"));
    const Wait left(status()["expansions"].items().at(0)["time_left_ms"].as_integer());
    EXPECT_LE(left, length);
    EXPECT_GE(left + watch.elapsed() + 10ms, length);
    EXPECT_EQ(rcode(mail.name), command[1].ends_with(',') ? "NOERROR" : "NXDOMAIN");
    must({"revoke"});
  }
}

TEST_F(Typing, TheEchoGivesTheTrueEnd) {
  commit({}, "10m");
  const Command allow{"allow", "docs.example for 20 min"};
  EXPECT_THAT(must(allow), testing::AllOf(HasSubstr("ends with the timebox"), Not(HasSubstr("20m left"))));
  EXPECT_LE(Wait(status()["expansions"].items().at(0)["time_left_ms"].as_integer()), 10min);
  must({"extend", "1h", "--reason", "nearly there"});
  must({"allow", "mail.example for 5 min"});
  EXPECT_THAT(must({"allow", "docs.example for 2 min"}), testing::StartsWith("Already open"));
  EXPECT_THAT(must({"allow", "docs.example for 30 min"}), testing::StartsWith("Allowed docs.example until"));
  EXPECT_GT(Wait(status()["expansions"].items().at(1)["time_left_ms"].as_integer()), 20min);
  EXPECT_EQ(status()["session"]["expansion_count"].as_integer(), 2);
}

TEST_F(Typing, AWholeSuffixIsTooBroadButAHostingDomainIsNot) {
  commit();
  for (const char* name : {"com", "co.uk", "*"}) {
    const Outcome outcome = antidrift({"allow", name, "for", "5m"});
    EXPECT_NE(outcome.code, 0) << name;
    EXPECT_THAT(outcome.errors, HasSubstr("too broad")) << name;
  }
  EXPECT_THAT(status()["expansions"].items(), IsEmpty());
  for (const char* name : {"github.io", "githubusercontent.com"}) {
    must({"allow", name, "for", "5m"});
    EXPECT_EQ(rows({"why", fmt::format("pages.{}", name)}).at(0)["verdict"].as_string(), "allowed");
  }
}

TEST_F(Typing, ATimeboxOfMonthsIsRefusedNamingTheLimit) {
  const Outcome outcome = antidrift({"start", "Fix the parser", "--for", "208 days", "--allow", work.name});
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.errors, testing::ContainsRegex("4 ?h"));
  EXPECT_EQ(state(), "locked");
  EXPECT_TRUE(is_denied(work));
}

TEST_F(Typing, WhatCannotBeUnderstoodIsNamedAndChangesNothing) {
  const std::vector<std::pair<Command, std::string>> mistakes{
      {{"start", "Fix it", "--for", "soon"}, "soon"},
      {{"start", "Fix it", "--for", "5m", "--allow", "work..example"}, "work..example"},
      {{"start", "Fix it", "--for", "5m", "--level", "strict"}, "strict"}};
  for (const auto& [command, culprit] : mistakes) {
    const Outcome outcome = antidrift(command);
    EXPECT_EQ(outcome.code, 64) << outcome;
    EXPECT_THAT(outcome.errors, HasSubstr(culprit));
    EXPECT_EQ(state(), "locked");
  }
}

TEST_F(Typing, WhyGivesACommandThatWorks) {
  commit();
  const json::Document why = rows({"why", "www.feed.example"}).at(0);
  EXPECT_EQ(why["verdict"].as_string(), "blocked");
  workstation.must({"sh", "-c", appliance.program(std::string(why["command"].as_string()))},
                   {.environment = appliance.environment(), .user = person});
  EXPECT_TRUE(loads({"www.feed.example"}));
}

TEST_F(Typing, WhyBlamesNoCommitmentForADnsPort) {
  EXPECT_THAT(must({"why", "203.0.113.7:853"}), HasSubstr("no commitment opens a DNS port"));
}

}  // namespace
}  // namespace antidrift::lab
