#pragma once

#include <map>
#include <string>
#include <vector>

namespace antidrift::doctor {

// One Firefox profile's settings. Values are as written, without their quotes.
struct FirefoxProfile {
  std::string name;
  std::map<std::string, std::string, std::less<>> preferences;

  std::string operator[](std::string_view key) const;  // empty if it is not set
};
std::vector<FirefoxProfile> firefox_profiles(const std::string& home);

// Each browser that is set to look names up over HTTPS, with the fix. `etc` holds the browsers' policies.
std::vector<std::string> browsers_using_doh(const std::string& home, const std::string& etc);

}  // namespace antidrift::doctor
