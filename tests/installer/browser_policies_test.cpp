#include "tools/installer/browser_policies.h"

#include "policyd/core/error.h"
#include "policyd/json/value.h"
#include "tests/core/refusal.h"

namespace antidrift::installer {
namespace {

TEST(FirefoxPolicy, GoesInBesideTheOthersAndComesOutAgain) {
  const std::string theirs = R"({"policies":{"Homepage":{"URL":"about:blank"},"DisablePocket":true}})";
  const std::string merged = with_firefox_policy("\xef\xbb\xbf" + theirs + "\r\n");
  EXPECT_FALSE(json::Document(merged)["policies"]["DNSOverHTTPS"]["Enabled"].as_bool());
  EXPECT_EQ(with_firefox_policy(merged), merged);
  EXPECT_EQ(json::Document(*without_firefox_policy(merged)).root().text(), theirs);
  EXPECT_EQ(without_firefox_policy(with_firefox_policy("")), std::nullopt);
}

TEST(FirefoxPolicy, OneThatWasThereIsNotOursToChange) {
  const std::string off = R"({"policies": {"DNSOverHTTPS": {"Enabled": false}}})";
  EXPECT_EQ(without_firefox_policy(with_firefox_policy(off)), off);
  EXPECT_REFUSED(with_firefox_policy(R"({"policies":{"DNSOverHTTPS":{"Enabled":true}}})"), "set Enabled to false");
  EXPECT_THROW(with_firefox_policy("{\"policies\": {,}}"), Error);
}

}  // namespace
}  // namespace antidrift::installer
