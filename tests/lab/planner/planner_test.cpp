#include <fmt/core.h>

#include <csignal>

#include "policyd/system/calendar.h"
#include "policyd/system/clock.h"
#include "policyd/system/file.h"
#include "tests/lab/appliance/fixture.h"

// The planner, bundles, lists and guarded sites, from the command line through to the kernel.
namespace antidrift::lab {
namespace {

struct Planner : ApplianceTest {
  std::string write(const std::string& name, std::string_view content) const {
    make_folder(appliance.config_folder() + "/bundles", 0755);
    replace_file(appliance.config_folder() + "/" + name, content, 0644);
    return appliance.config_folder() + "/" + name;
  }
};

TEST_F(Planner, ATaskBringsItsProjectAndTemplateAndGetsItsOutcome) {
  write("bundles/post.toml", "rules = ['mail.example']");
  boot();
  must({"project", "add", "Parser", "--allow", "work.example"});
  must({"template", "add", "letters", "--allow", "@post", "--for", "20", "min"});
  EXPECT_THAT(antidrift({"task", "add", "Ship it", "--project", "parsre"}).errors, HasSubstr("no project"));
  must({"task", "add", "Ship \x1b[2Jit", "--project", "parser", "--template", "letters"});
  EXPECT_THAT(must({"start", "--task", "1", "--preview"}), HasSubstr("mail.example"));
  EXPECT_EQ(state(), "locked");

  EXPECT_THAT(must({"start", "--task", "1"}), HasSubstr("Ship \\x1b[2Jit"));
  EXPECT_TRUE(loads(work) && loads(mail) && is_denied(docs));
  EXPECT_EQ(rows({"blocked"}).at(0)["site"].as_string(), docs.name);
  must({"finish"});
  EXPECT_THAT(must({"review", "--outcome", "partial"}), HasSubstr("start --task 1"));
  EXPECT_EQ(rows({"task"}).at(0)["last_outcome"].as_string(), "partial");

  appliance.kill();
  boot();
  must({"again", std::string(rows({"history", "list"}).at(0)["commitment"]["id"].as_string())});
  must({"finish"});
  must({"review", "--outcome", "completed"});
  EXPECT_THAT(rows({"task"}), IsEmpty());
  EXPECT_EQ(rows({"history", "--days", "2"}).size(), 2);
  EXPECT_THAT(must({"history", "export"}), HasSubstr(",Parser,letters,1,false,20.0,"));
  EXPECT_EQ(rows({"history", "export"}).size(), 2);
}

TEST_F(Planner, ATodoFileImportedTwiceMakesNoCopies) {
  boot();
  const std::string file = write("todo.txt", "\xef\xbb\xbf(A) Call the bank +home\r\nx 2027-01-01 Pay rent\r\n");
  EXPECT_THAT(must({"task", "import", file}), HasSubstr("Added 2 tasks"));
  EXPECT_THAT(must({"task", "import", file}), HasSubstr("Line 2 was skipped: it is task 2 already"));
  EXPECT_EQ(must({"task", "export"}), "(A) Call the bank +home\nx 2027-01-01 Pay rent\n");
  EXPECT_THAT(antidrift({"task", "import", write("latin.txt", "ok\ncaf\xe9\n")}).errors,
              HasSubstr("line 2 is not UTF-8"));
  EXPECT_EQ(rows({"task", "--state", "all"}).size(), 2);
}

TEST_F(Planner, AListFileHoldsAtEveryLevelAndItsBadLinesAreReported) {
  write("hosts", "127.0.0.1 localhost\r\n0.0.0.0 feed.example\r\ncom\r\n");
  boot({{"policy.never_allow", "['file:hosts']"}});
  commit({"--level", "observe"});
  EXPECT_TRUE(loads(docs) && is_denied(feed));
  EXPECT_THAT(must({"status"}), HasSubstr("hosts, line 3 was skipped"));
  EXPECT_THAT(must({"why", "www.feed.example"}), HasSubstr("feed.example (from file:hosts) is in never_allow"));
}

TEST_F(Planner, AGuardedSiteOpensOnlyAfterAReasonAndAWaitThatDoubles) {
  write("bundles/feeds.toml", "sites = [['feed.example', 'video.example']]");
  boot({{"policy.guarded", "['@feeds']"}, {"limits.guarded_wait", "'2s'"}});
  commit({"--level", "observe", "--allow", "@feeds"});
  EXPECT_TRUE(loads(docs) && is_denied(feed));
  EXPECT_THAT(antidrift({"allow", "feed.example for 5m"}).errors, HasSubstr("--reason"));

  const Stopwatch watch;
  must({"allow", "feed.example for 5m", "--reason", "a client posts there"});
  EXPECT_GE(watch.elapsed(), 2s);
  EXPECT_TRUE(loads(feed) && loads(video));
  must({"revoke"});
  must({"allow", "feed.example for 5m", "--reason", "once more"});
  EXPECT_EQ(events("wait_started").back()["payload"]["length_ms"].as_integer(), 4000);
}

TEST_F(Planner, CtrlCCancelsAWait) {
  boot({{"policy.guarded", "['feed.example']"}});
  const Process waiting =
      appliance.launch({"start", "Post", "--for", "5m", "--allow", feed.name, "--reason", "release day"});
  ASSERT_TRUE(eventually([&] { return waiting.errors().find("Ctrl-C cancels") != std::string::npos; }));
  waiting.signal(SIGINT);
  EXPECT_EQ(waiting.wait().code, 1);
  EXPECT_EQ(state(), "planning");
  EXPECT_FALSE(status().root().find("wait"));
  EXPECT_TRUE(is_denied(feed));
}

TEST_F(Planner, OpenHoursRunWheneverTheMachineWouldBeLocked) {
  const WallTime now = current_time().wall;
  const auto window = fmt::format("['{}-{}']", format_local(now - 3h, "%H:%M"), format_local(now + 6h, "%H:%M"));
  boot({{"policy.open_hours", window},
        {"policy.guarded", "['feed.example']"},
        {"policy.never_allow", "['video.example']"}});
  EXPECT_TRUE(loads(feed) && is_denied(video));
  commit();
  EXPECT_TRUE(is_denied(feed));
  EXPECT_EQ(paths(feed), "refused");
  must({"finish"});
  must({"review", "--outcome", "completed", "--lock"});
  EXPECT_TRUE(loads(feed));
  must({"lock"});
  EXPECT_EQ(state(), "locked");
  EXPECT_FALSE(status()["review_pending"].as_bool());
}

}  // namespace
}  // namespace antidrift::lab
