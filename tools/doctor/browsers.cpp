#include "tools/doctor/browsers.h"

#include <array>

#include "policyd/core/error.h"
#include "policyd/core/text.h"
#include "policyd/json/value.h"
#include "tools/doctor/home.h"

namespace antidrift::doctor {
namespace {

struct ChromiumKind {
  const char* name;
  const char* profiles;  // below the home folder
  const char* policies;  // below /etc
};

constexpr std::array<ChromiumKind, 5> chromium_kinds{{
    {"Chromium", "{.config/chromium,snap/chromium/common/chromium,.var/app/org.chromium.Chromium/config/chromium}",
     "{chromium,chromium-browser}"},
    {"Chrome", "{.config,.var/app/com.google.Chrome/config}/google-chrome*", "opt/chrome"},
    {"Brave", "{.config,.var/app/com.brave.Browser/config}/BraveSoftware/Brave-Browser*", "brave"},
    {"Edge", ".config/microsoft-edge*", "opt/edge"},
    {"Vivaldi", ".config/vivaldi*", "chromium"},
}};

// As JSON text; empty if the file or a key is not there.
std::string setting_in(const std::string& path, std::initializer_list<std::string_view> keys) {
  try {
    const json::Document document(trim(text_of_file(path)));
    json::Value value = document.root();
    for (const std::string_view key : keys) value = value[key];
    return value.text();
  } catch (const Error&) {
    return "";
  }
}

std::string_view unquoted(std::string_view text) {
  text = trim(text);
  return text.size() >= 2 && text.front() == '"' && text.back() == '"' ? text.substr(1, text.size() - 2) : text;
}

void add_chromiums(std::vector<std::string>& problems, const std::string& home, const std::string& etc) {
  for (const auto& [name, profiles, policies] : chromium_kinds) {
    bool managed = false;
    for (const auto& file : paths_matching(etc, fmt::format("{}/policies/managed/*.json", policies))) {
      const std::string mode = setting_in(file, {"DnsOverHttpsMode"});
      managed |= !mode.empty();
      if (mode != R"("secure")") continue;
      problems.push_back(fmt::format(
          R"({} is made to use strict DNS-over-HTTPS, so it loads no site. Set DnsOverHttpsMode to "off" in {}.)",
          name, file));
    }
    if (managed) continue;
    for (const auto& file : paths_matching(home, fmt::format("{}/Local State", profiles))) {
      if (setting_in(file, {"dns_over_https", "mode"}) != R"("secure")") continue;
      problems.push_back(fmt::format(
          R"({} is set to strict DNS-over-HTTPS, so it loads no site. Turn off "Use secure DNS" at chrome://settings/security.)",
          name));
    }
  }
}

// Left to itself, Firefox heeds the resolver's answer for use-application-dns.net.
void add_firefox(std::vector<std::string>& problems, const std::string& home, const std::string& etc) {
  const std::string file = etc + "/firefox/policies/policies.json";
  const auto policy = [&](std::string_view key) { return setting_in(file, {"policies", "DNSOverHTTPS", key}); };
  if (policy("Enabled") == "true") {
    problems.push_back(
        fmt::format("Firefox is made to use DNS-over-HTTPS, which goes round the resolver. Set "
                    "DNSOverHTTPS.Enabled to false in {}.",
                    file));
  }
  if (policy("Locked") == "true") return;
  for (const FirefoxProfile& profile : firefox_profiles(home)) {
    const std::string mode = profile["network.trr.mode"];
    if (mode != "2" && mode != "3") continue;
    problems.push_back(fmt::format(
        R"(Firefox's profile {} is set to {}. Choose "Off" under DNS over HTTPS at about:preferences#privacy.)",
        profile.name,
        mode == "3" ? "strict DNS-over-HTTPS, so it loads no site"
                    : "prefer DNS-over-HTTPS, so allowed sites fail whenever its provider can be reached"));
  }
}

}  // namespace

std::string FirefoxProfile::operator[](std::string_view key) const {
  const auto found = preferences.find(key);
  return found == preferences.end() ? "" : found->second;
}

std::vector<FirefoxProfile> firefox_profiles(const std::string& home) {
  constexpr std::string_view call = "user_pref(";
  std::vector<FirefoxProfile> profiles;
  for (const std::string& folder : paths_matching(home,
                                                  "{.mozilla,.config/mozilla,snap/firefox/common/.mozilla,.var/app/"
                                                  "org.mozilla.firefox/.mozilla}/firefox/*")) {
    FirefoxProfile profile{folder.substr(folder.rfind('/') + 1)};
    for_each_line(text_of_file(folder + "/prefs.js") + "\n" + text_of_file(folder + "/user.js"),
                  [&](std::string_view line) {
                    line = trim(line);
                    const size_t comma = line.find(',');
                    const size_t end = line.find(");");
                    if (!line.starts_with(call) || end == std::string_view::npos || comma > end) return;
                    profile.preferences[std::string(unquoted(line.substr(call.size(), comma - call.size())))] =
                        unquoted(line.substr(comma + 1, end - comma - 1));
                  });
    if (!profile.preferences.empty()) profiles.push_back(std::move(profile));
  }
  return profiles;
}

std::vector<std::string> browsers_using_doh(const std::string& home, const std::string& etc) {
  std::vector<std::string> problems;
  add_chromiums(problems, home, etc);
  add_firefox(problems, home, etc);
  return problems;
}

}  // namespace antidrift::doctor
