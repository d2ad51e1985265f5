#include "tools/installer/browser_policies.h"

#include <unistd.h>

#include <array>

#include "policyd/json/mapping.h"
#include "policyd/system/file.h"
#include "tools/installer/site.h"

namespace antidrift::installer {
namespace {

constexpr const char* firefox_path = "/etc/firefox/policies/policies.json";
constexpr std::array chromium_folders{"chromium", "chromium-browser", "opt/chrome", "opt/edge", "brave"};
constexpr std::string_view firefox_key = "DNSOverHTTPS";
// Beside "policies", where Firefox does not look. It tells our key from one that was there before.
constexpr std::string_view mark = "antidrift_added";

using Members = std::vector<std::pair<std::string, std::string>>;

Members members_but(std::optional<json::Value> object, std::string_view left_out) {
  Members members;
  if (!object) return members;
  for (const auto& [key, value] : object->members()) {
    if (key != left_out && key != mark) members.emplace_back(key, value.text());
  }
  return members;
}

std::string object_text(const Members& members, std::string_view indent) {
  std::vector<std::string> lines;
  for (const auto& [key, value] : members)
    lines.push_back(fmt::format("\n{}  {}: {}", indent, json::to_text(key), value));
  return fmt::format("{{{}\n{}}}", join(lines, ","), indent);
}

std::string file_text(Members others, const Members& policies) {
  others.emplace_back("policies", object_text(policies, "  "));
  return object_text(others, "") + "\n";
}

std::vector<std::string> edit_firefox_file(const auto& edit) try {
  const auto before = read_file_if_present(firefox_path);
  const std::optional<std::string> after = edit(before.value_or(""));
  if (after != before) after ? put_file(firefox_path, *after) : remove_path(firefox_path);
  return {};
} catch (const Error& error) {
  return {fmt::format("{} was left as it is: {}", firefox_path, error.what())};
}

}  // namespace

std::vector<std::string> browser_policy_paths() {
  std::vector<std::string> paths{firefox_path};
  for (const char* folder : chromium_folders)
    paths.push_back(fmt::format("/etc/{}/policies/managed/antidrift.json", folder));
  return paths;
}

std::string with_firefox_policy(std::string_view file) {
  const json::Document document(trim(file).empty() ? "{}" : trim(file));
  const auto held = document.root().find("policies");
  if (const auto theirs = held ? held->find(firefox_key) : std::nullopt) {
    const auto enabled = theirs->find("Enabled");
    if (enabled && enabled->text() == "true")
      refuse("it turns DNSOverHTTPS on; set Enabled to false, or Firefox loads nothing");
    return std::string(file);
  }
  Members policies = members_but(held, firefox_key);
  policies.emplace_back(firefox_key, R"({"Enabled":false,"Locked":true})");
  Members others = members_but(document.root(), "policies");
  others.emplace_back(mark, json::to_text(firefox_key));
  return file_text(std::move(others), policies);
}

std::optional<std::string> without_firefox_policy(std::string_view file) {
  if (file.empty()) return std::nullopt;
  if (file.find(mark) == std::string_view::npos) return std::string(file);
  const json::Document document(trim(file));
  const Members policies = members_but(document.root().find("policies"), firefox_key);
  const Members others = members_but(document.root(), "policies");
  if (policies.empty() && others.empty()) return std::nullopt;
  return file_text(others, policies);
}

std::vector<std::string> write_browser_policies() {
  for (const auto& path : browser_policy_paths()) {
    if (path != firefox_path) put_file(path, "{\"DnsOverHttpsMode\": \"off\"}\n");
  }
  return edit_firefox_file(with_firefox_policy);
}

std::vector<std::string> remove_browser_policies() {
  auto left = edit_firefox_file(without_firefox_policy);
  for (std::string path : browser_policy_paths()) {
    if (path != firefox_path) remove_path(path);
    do {
      path.resize(path.rfind('/'));
    } while (path != "/etc/opt" && ::rmdir(path.c_str()) == 0);
  }
  return left;
}

}  // namespace antidrift::installer
