#include "tests/core/world.h"

namespace antidrift {
namespace {

Verdict verdict_on(const World& world, const DomainName& name) {
  const Policy policy = world.policy();
  return policy.judge(name, policy.live_grants(world.around.now.boot));
}

TEST(Policy, MatchesWholeLabels) {
  World world;
  world.run(work_for(1h, {"work.example", "=exact.example"}));
  for (const char* name : {"work.example", "a.b.work.example", "exact.example"})
    EXPECT_TRUE(world.loads(name)) << name;
  for (const char* name : {"notwork.example", "work.example.other.example", "www.exact.example"})
    EXPECT_FALSE(world.loads(name)) << name;
  const DomainName dotted(*NameView::checked(std::string("\011feed.work\007example") + '\0'));
  EXPECT_EQ(dotted.text(), "feed\\046work.example");
  EXPECT_FALSE(verdict_on(world, dotted).allowed());
}

TEST(Policy, GuardingYouTubeSparesItsSignInHostAlone) {
  for (const bool is_named : {false, true}) {
    StandingRules::Builder builder;
    builder.add(List::guarded, Rule::parse("youtube.com"));
    if (is_named) builder.add(List::guarded, Rule::parse("accounts.youtube.com"));
    World world;
    world.ruling.standing = std::make_shared<StandingRules>(std::move(builder).build());
    world.ruling.bundles["sso"].rules = rules_of({"=accounts.youtube.com", "=www.youtube.com"});
    EXPECT_FALSE(world.loads("accounts.youtube.com"));
    world.run(work_for(1h, {"@sso"}));
    EXPECT_EQ(world.loads("accounts.youtube.com"), !is_named);
    EXPECT_FALSE(world.loads("www.youtube.com"));
  }
}

TEST(Policy, TheMostSpecificRuleWinsAndABlockWinsATie) {
  World world;
  auto start = work_for(1h, {"work.example", "docs.chat.work.example", "tie.example"});
  start.block = {"chat.work.example, tie.example"};
  world.run(start);
  EXPECT_TRUE(world.loads("www.work.example"));
  EXPECT_FALSE(world.loads("a.chat.work.example"));
  EXPECT_TRUE(world.loads("a.docs.chat.work.example"));
  EXPECT_FALSE(world.loads("tie.example"));
  EXPECT_REFUSED(world.run(command::Allow{"tie.example for 5m"}), "blocks tie.example by name");
}

TEST(Policy, EachStateLetsThroughItsOwnLists) {
  World world;
  const auto loading = [&] {
    std::string names;
    for (const char* name : {"backup", "wiki", "work", "other", "feed", "casino"}) {
      if (world.loads((std::string(name) + ".example").c_str())) names += std::string(name) + " ";
    }
    return names;
  };
  EXPECT_EQ(loading(), "backup ");
  world.run(command::Plan{});
  EXPECT_EQ(loading(), "backup wiki ");
  world.run(work_for(1h));
  EXPECT_EQ(loading(), "backup work ");
  world.run(command::Explore{{5min}, "research"});
  EXPECT_EQ(loading(), "backup wiki work other ");
  world.pass(5min);
  world.run(command::Pause{{5min}, "tea"});
  EXPECT_EQ(loading(), "backup work ");
  world.run(command::Finish{});
  EXPECT_EQ(loading(), "backup wiki ");
}

TEST(Policy, ADomainActionTakesThePlaceOfTheLevel) {
  for (const auto& [level, action, open] :
       {std::tuple(Level::observe, Level::block, false), std::tuple(Level::locked, Level::warn, true)}) {
    World world;
    auto start = work_for(1h);
    start.level = level;
    start.actions.domain = action;
    world.run(start);
    EXPECT_EQ(world.loads("other.example"), open);
  }
}

TEST(Policy, GrantsEndByThemselves) {
  World world;
  world.run(work_for(1h));
  world.run(command::Allow{"docs.rs for 20 min"});
  world.around.now = world.around.now + 20min;
  EXPECT_FALSE(world.loads("docs.rs"));
  EXPECT_TRUE(world.loads("work.example"));
  world.around.now = world.around.now + 40min;
  EXPECT_FALSE(world.loads("work.example"));
}

TEST(Policy, LocalNamesAndTimeServersResolveButOpenNothing) {
  const World world;
  for (const char* name : {"nas.lan", "printer.home.arpa", "1.0.168.192.in-addr.arpa", "2.debian.pool.ntp.org"}) {
    const Verdict verdict = verdict_on(world, DomainName::parse(name));
    EXPECT_TRUE(verdict.allowed()) << name;
    EXPECT_EQ(verdict.grants, 0) << name;
  }
}

TEST(Policy, AParentOfAnAllowedNameIsMarked) {
  World world;
  world.run(work_for(1h, {"api.work.example"}));
  EXPECT_TRUE(verdict_on(world, DomainName::parse("work.example")).above_allowed);
  EXPECT_FALSE(verdict_on(world, DomainName::parse("www.work.example")).above_allowed);
}

TEST(Policy, AnAliasIsAllowedWhileItsOriginIsUnlessItIsBlockedByName) {
  World world;
  world.run(work_for(1h));
  Aliases aliases;
  const auto origin = DomainName::parse("www.work.example");
  const auto edge = DomainName::parse("edge.cdn.example");
  const auto beyond = DomainName::parse("beyond.example");
  const auto guarded = DomainName::parse("feed.example");
  for (const auto& [from, to] : {std::pair(origin, edge), {edge, beyond}, {beyond, edge}, {origin, guarded}})
    aliases.add(from, to);
  const Policy policy = world.policy();
  EXPECT_EQ(policy.judge(beyond, every_grant, aliases).grants, policy.judge(origin, every_grant).grants);
  EXPECT_EQ(policy.judge(edge, every_grant, aliases).ground, Ground::alias);
  EXPECT_FALSE(policy.judge(DomainName::parse("a.edge.cdn.example"), every_grant, aliases).allowed());
  EXPECT_FALSE(policy.judge(guarded, every_grant, aliases).allowed());
  EXPECT_FALSE(policy.judge(edge, policy.live_grants(world.around.now.boot + 1h), aliases).allowed());
}

TEST(NameIndex, FindsEveryNameAfterGrowingAndFromACopyOfItsBytes) {
  NameIndex::Builder builder;
  const auto name = [](int i) { return DomainName::parse("n" + std::to_string(i) + ".example"); };
  for (int i = 0; i < 5000; ++i) builder.add(name(i), 1);
  builder.add(name(7), 4);
  const std::string bytes(std::move(builder).build().bytes());
  const NameIndex index(bytes, nullptr);
  for (int i = 0; i < 10000; ++i) ASSERT_EQ(index.find(name(i)), i == 7 ? 5 : i < 5000 ? 1 : 0) << i;
}

}  // namespace
}  // namespace antidrift
