#pragma once

#include <optional>
#include <string>
#include <vector>

// A browser's own DNS over HTTPS goes round the resolver, and so loads nothing. These policies turn it off.
namespace antidrift::installer {

std::vector<std::string> browser_policy_paths();

// Both return what they had to leave as it was.
std::vector<std::string> write_browser_policies();
std::vector<std::string> remove_browser_policies();

// Firefox has one file for everyone's policies. These keep all else in it, and throw if it is not JSON.
std::string with_firefox_policy(std::string_view file);
std::optional<std::string> without_firefox_policy(std::string_view file);  // nothing if nothing is left

}  // namespace antidrift::installer
