#include "policyd/settings/loosenings.h"

#include "tests/core/refusal.h"
#include "tests/core/temp_folder.h"

namespace antidrift {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

struct Loosenings : ::testing::Test {
  Configuration of(const std::string& text) const { return read_configuration(folder.write("a.toml", text)); }
  TempFolder folder;
};

TEST_F(Loosenings, EachChangeLoosensInOneDirectionOnly) {
  for (const auto& [tight, loose] : std::vector<std::pair<std::string, std::string>>{
           {"", "daemon.users = ['bob']"},
           {"", "policy.exempt_users = ['bob']"},
           {"policy.always_allow = ['=a.example']", "policy.always_allow = ['a.example']"},
           {"policy.always_allow = ['tcp:10.0.0.0/16:22']", "policy.always_allow = ['10.0.0.0/8']"},
           {"policy.references = ['a.example']", "policy.always_allow = ['a.example']"},
           {"policy.never_allow = ['a.example']", "policy.never_allow = ['www.a.example']"},
           {"policy.never_allow = ['@social', '@video', '@news']\npolicy.guarded = []", ""},
           {"", "policy.guarded = ['@social', '@video']"},
           {"policy.required_monitors = ['agent']", ""},
           {"policy.open_hours = ['sun 23:00-01:00']", "policy.open_hours = ['sun', 'mon 00:00-02:00']"},
           {"limits.admin_delay = '1h'", ""},
           {"", "limits.max_timebox = '5h'"},
           {"limits.on_expiry = 'locked'", ""},
           {"", "retention.events = '1d'"}}) {
    EXPECT_THAT(loosenings(of(loose), of(tight)), IsEmpty()) << loose;
    EXPECT_THAT(loosenings(of(tight), of(loose)), ::testing::Not(IsEmpty())) << loose;
  }
  EXPECT_THAT(loosenings(of(""), of("# a note\r\nlimits.admin_delay = '600 seconds'\r\nweb.port = 8000")),
              IsEmpty());
  EXPECT_REFUSED(of("limits.admin_delay = '100h'"), "over the limit of a day");
}

TEST_F(Loosenings, BundlesCountAndTheAcceptedCopyKeepsThem) {
  const AcceptedCopy copy(folder / "state");
  folder.write("bundles/mine.toml", "rules = ['a.example']");
  folder.write("list.txt", "b.example\n");
  copy.replace(of("policy.never_allow = ['file:list.txt']"));
  folder.write("bundles/mine.toml", "rules = ['a.example', 'c.example']");
  folder.write("bundles/all.toml", "rules = ['10.0.0.0/8']");
  folder.write("list.txt", "d.example\n");
  EXPECT_THAT(loosenings(*copy.read(), read_configuration(folder / "a.toml")),
              ElementsAre("never_allow loses b.example", "@mine gains c.example", HasSubstr("@all gains")));
  folder.write("state/accepted/manifest.json", R"({"format":2})");
  EXPECT_REFUSED(copy.read(), "has format 2");
}

}  // namespace
}  // namespace antidrift
